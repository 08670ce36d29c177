"""A hill's pages: the leaderboard, its bots, games and cups, and how to enter."""

import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import orjson

from arena.bots.languages import languages
from arena.catalog import GAME_MANIFEST, is_openspiel
from arena.contest.formats import FORMATS
from arena.games import Json
from arena.hill.game_changes import game_change
from arena.hill.limits import describe_terms
from arena.hill.software import software_of
from arena.hill.store.queries import Records
from arena.results.number_text import points_format
from arena.web.pages.contest import Contest
from arena.web.pages.figures import Scale, history_of_points, history_of_ratings
from arena.web.pages.game_lists import GAMES_A_PAGE, RECENT_GAMES
from arena.web.pages.manual import PROTOCOL_PAGE, rules_page
from arena.web.pages.page import FRONT, JSON, Masthead, Page, render
from arena.web.pages.replay import Replay
from arena.web.pages.shared_files import SharedFiles
from arena.web.pages.site import Audience, Found, Routes, Site, follow
from arena.web.pages.starter_zips import starter_paths, starter_zip

LATEST_GAMES = 5
LATEST_REIGNS = 6
LATEST_CUPS = 3

_CUP = re.compile(r"cups/([1-9][0-9]{0,14})/")
_MENU = [
    ("Leaderboard", FRONT),
    ("Games", "games/index.html"),
    ("History", "history.html"),
    ("Rules", "rules.html"),
    ("Protocol", PROTOCOL_PAGE),
    ("Enter a bot", "enter.html"),
]


class HillSite(Site):
    """`live_terms` comes from a running hill. Without it the site has no form and no API."""

    def __init__(
        self, records: Records, audience: Audience, live_terms: Callable[[], Json] | None = None
    ) -> None:
        self.records, self._audience = records, audience
        self._terms = live_terms or cache(partial(_terms_at_rest, records))
        self._live = live_terms is not None
        closes = self._terms()["closes"]
        self.masthead = Masthead(records.settings.title, _MENU, signs_in=self._live, closes=closes)
        self._latest = max((game["id"] for game in records.games(limit=1)), default=0)
        self._last_cup: dict[tuple[int, str], Contest] = {}
        self.game_name = records.settings.game.name
        self.draw_with(records.settings.game)
        self._shared = SharedFiles(records.settings.game)

    def get(self, path: str) -> Found:
        self._update_warnings()
        return super().get(path)

    def page(self, path: str) -> Found:
        if found := _CUP.match(path):
            cup = self._cup(int(found[1]))
            return cup.page(path) if cup else None
        routes: Routes = {
            FRONT: lambda _: self.front(self.records.leaderboard()),
            "standings.json": lambda _: Page(orjson.dumps(self.records.leaderboard()), JSON),
            "history.html": self._history,
            "rules.html": self._rules,
            "enter.html": self._enter,
            "bots/#.html": self._bot,
            "bots/#/games.html": self._bot_games,
            "bots/#/games-before-#.html": self._bot_games,
            "bots/#/faults.html": partial(self._bot_games, faults=True),
            "bots/#/faults-before-#.html": partial(self._bot_games, faults=True),
            "games/index.html": self._games,
            "games/before-#.html": self._games,
            "games/#.html": self._replay,
            "seasons/#.html": self._season,
        }
        if self._live:
            routes = {**routes, "account.html": self._account, "admin.html": self._admin}
        found_page = follow(routes, path) or self._shared.page(path)
        return found_page or starter_zip(self.records.settings.game, path)

    def front(self, board: Json) -> Page:
        self._update_warnings()
        return render(
            "hill.html",
            FRONT,
            self.masthead,
            **self._table(board),
            reigns=board["reigns"][:LATEST_REIGNS],
            cups=self._cups(board["season"])[:LATEST_CUPS],
            terms=self._terms(),
            live=self._live,
        )

    def _update_warnings(self) -> None:
        terms = self._terms()
        warnings = tuple(filter(None, (terms["trouble"], terms["changed"])))
        if warnings != self.masthead.warnings:
            self.masthead, self._last_cup = replace(self.masthead, warnings=warnings), {}

    def _history(self, path: str) -> Page:
        return render(
            "history.html",
            path,
            self.masthead,
            reigns=self.records.leaderboard()["reigns"],
            cups=self._cups(self.records.settings.season),
            seasons=self.records.seasons()[1:],
            gone=[bot for bot in self.records.bots() if bot["status"] != "playing"],
            terms=self._terms(),
        )

    def _season(self, path: str, number: int) -> Page | None:
        if not (
            season := next((it for it in self.records.seasons()[1:] if it["id"] == number), None)
        ):
            return None
        board = self.records.leaderboard(number)
        return render(
            "season.html",
            path,
            self.masthead,
            season=season,
            cups=self._cups(number),
            **self._table(board),
        )

    def _table(self, board: Json) -> Json:
        """What the front page and a past season's page both show."""
        rows = [row | {"path": _bot_path(row)} for row in board["standings"]]
        by_points = board["score"] == "points"
        return {
            "board": board,
            "rows": rows,
            "king": next((row for row in rows if row["bot"] == board["king"]), None),
            "scale": (Scale.of_points if by_points else Scale.of)(rows),
            "points_text": points_format(row["points"] for row in rows) if by_points else None,
            "games": self._rows(self.records.games(limit=LATEST_GAMES, season=board["season"])),
        }

    def _cups(self, season: int) -> list[Json]:
        return [cup for cup in self.records.cups() if cup["season"] == season]

    def _account(self, path: str) -> Page:
        return render("account.html", path, self.masthead, terms=self._terms())

    def _admin(self, path: str) -> Page:
        """It shows the troubles itself, as they come and go."""
        return render("admin.html", path, replace(self.masthead, warnings=()), formats=FORMATS)

    def _rules(self, path: str) -> Page:
        game, rules = self.records.settings.game, self.records.settings.rules
        return rules_page(
            path, self.masthead, game.name, rules, game, game.rules_text, self._shared.files
        )

    def _enter(self, path: str) -> Page:
        terms, game = self._terms(), self.records.settings.game
        named = game.built_in or is_openspiel(game.source)
        return render(
            "enter.html",
            path,
            self.masthead,
            terms=terms,
            game=f"./{game.name}" if game.folder else game.name if named else f"{game.name}.py",
            needs="folder" if game.folder else None if named else "file",
            downloadable=GAME_MANIFEST in self._shared.files,
            options=shlex.join(terms["options"]),
            starters=starter_paths(game),
            extensions=sorted(languages()),
            live=self._live,
        )

    def _bot(self, path: str, number: int) -> Page | None:
        if not (bot := self.records.bot(number)):
            return None
        board = self.records.leaderboard()
        standing: Json = next((row for row in board["standings"] if row["id"] == number), {})
        comparable = {it["version"] for it in bot["versions"] if it["season"] == bot["season"]}
        bot["history"] = [point for point in bot["history"] if point["version"] in comparable]
        by_points, column = "points" in bot, (it.get("points") for it in [bot, *board["standings"]])
        games = partial(self.records.games, number, limit=RECENT_GAMES)
        return render(
            "bot.html",
            path,
            self.masthead,
            bot=standing | bot,
            honour="king" if bot["bot"] == board["king"] else None,
            history=history_of_points(bot["history"]) if by_points else history_of_ratings(bot),
            points_text=points_format(column) if by_points else None,
            terms=self._terms(),
            rivals=[pair | {"path": _bot_path(pair)} for pair in bot["head_to_head"]],
            games=self._rows(games()),
            faulty=self._rows(games(faults=True)),
            counts=self.records.game_counts(number),
            all_games=f"bots/{number}/games.html",
            all_faulty=f"bots/{number}/faults.html",
        )

    def _bot_games(
        self, path: str, number: int, before: int | None = None, faults: bool = False
    ) -> Page | None:
        if not (bot := next((it for it in self.records.bots() if it["id"] == number), None)):
            return None
        games = self.records.games(number, before=before, limit=GAMES_A_PAGE + 1, faults=faults)
        stem = f"bots/{number}/{'faults' if faults else 'games'}"
        title = f"Games {'with faults by' if faults else 'of'} {bot['bot']}"
        latest = f"{stem}.html" if before else None
        return self._game_list(path, title, games, latest, f"{stem}-before-", bot=bot)

    def _games(self, path: str, before: int | None = None) -> Page:
        games = self.records.games(before=before, limit=GAMES_A_PAGE + 1)
        latest = "games/index.html" if before else None
        return self._game_list(path, "Games", games, latest, "games/before-")

    def _game_list(
        self, path: str, title: str, games: list[Json], latest: str | None, stem: str, **also: Json
    ) -> Page:
        """`games` has one more than fits if there are earlier ones, whose path starts `stem`."""
        rows = self._rows(games[:GAMES_A_PAGE])
        more = {"Latest": latest} if latest else {}
        if len(games) > len(rows):
            more["Earlier"] = f"{stem}{rows[-1]['id']}.html"
        values: Json = {"title": title, "games": rows, "more": more, **also}
        return render("games.html", path, self.masthead, **values)

    def _replay(self, path: str, game: int) -> Found:
        title = f"Game {game:,}"
        if log := self.records.log(game):
            api = f"api/games/{game}/log" if self._live else None
            return Replay(path, self.masthead, title, log.path, self._audience.public, api)
        if self.records.game(game):
            return self.message(path, title, "This game's log is no longer kept.")
        return None

    def _cup(self, cup: int) -> Contest | None:
        key = cup, self.records.store.people_mark()  # a bot may be renamed or banned
        if (contest := self._last_cup.get(key)) and not contest.is_stale:
            return contest
        if not (report := self.records.cup(cup)):
            return None
        report["finished"] = bool(report["ended"])  # only then are its games listed
        replay, prefix = partial(self._cup_replay, cup), f"cups/{cup}/"
        contest = Contest(report, f"Cup {cup}", self.masthead, self._audience, replay, prefix)
        self._last_cup = {key: contest}
        return contest

    def _cup_replay(self, cup: int, path: str, game: int) -> Replay | None:
        if not (log := self.records.cup_log(cup, game)):
            return None
        api = f"api/cups/{cup}/games/{game}/log" if self._live else None
        title = f"Cup {cup}, game {game:,}"
        return Replay(path, self.masthead, title, log.path, self._audience.public, api)

    def _rows(self, games: list[Json]) -> list[Json]:
        return [self._row(game) for game in games]

    def _row(self, game: Json) -> Json:
        number = game["id"]
        shown = game["has_log"] and self._audience.sees_replay(number, self._latest)
        seats = [
            seat
            | {"path": _bot_path(seat), "faults": len(seat["faults"])}
            | {"kinds": sorted({fault["kind"] for fault in seat["faults"]})}
            for seat in game["seats"]
        ]
        path = f"games/{number}.html" if shown else None
        return game | {"number": number, "path": path, "seats": seats}


def _terms_at_rest(records: Records) -> Json:
    changed = game_change(records.store, records.settings)
    software = software_of(records.store, records.settings.packages)
    return software.added_to(describe_terms(records.settings)) | {
        "trouble": None,
        "changed": changed,
    }


def _bot_path(row: Json) -> str:
    return f"bots/{row['id']}.html"
