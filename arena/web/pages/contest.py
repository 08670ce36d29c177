"""A tournament's pages: its bracket and standings, a page for each bot, and its games."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock, Thread
from time import monotonic

import orjson

from arena.contest.tournament.report import read_tournament
from arena.contest.tournament.store import TournamentStore
from arena.errors import ArenaError
from arena.games import Json
from arena.results.bracket import figure_text
from arena.results.database import is_being_written
from arena.results.explanations import how_places_go, how_ties_go, ranked_by, tie_of
from arena.results.number_text import points_format
from arena.web.pages.bracket import draw_bracket
from arena.web.pages.figures import Scale
from arena.web.pages.game_lists import GameLists
from arena.web.pages.manual import PROTOCOL_PAGE, rules_page
from arena.web.pages.names import split_names
from arena.web.pages.page import FRONT, JSON, Masthead, Page, game_title, render
from arena.web.pages.replay import Replay
from arena.web.pages.site import Audience, Found, Routes, Site, follow

CROSS_TABLE = 32
"""The bots in a cross-table, from the top. Each bot's page has all its own rivals."""
FRESH_SECONDS = 2
READING_PAUSE = 5
"""The least that a reading of a running tournament lasts, in multiples of the time that it took."""
PATIENCE_SECONDS = 1
"""A page waits for a new reading only if the last one took less than this."""

_PRIVATE = ("seed", "results", "left_out")
_FORMATS = {"swiss": "Swiss", "last-standing": "last bot standing"}


class Contest:
    """The pages of one report, under `prefix`. Each of its `results` says if it `has_log`.

    `is_stopped` says that it is unfinished, and that nothing is playing it.
    """

    def __init__(
        self,
        report: Json,
        title: str,
        masthead: Masthead,
        audience: Audience,
        replay: Callable[[str, int], Replay | None],
        prefix: str = "",
        is_stopped: bool = False,
    ) -> None:
        self.report = report
        self._is_stopped = is_stopped
        self._title, self._masthead, self._prefix = title, masthead, prefix
        self._audience, self._replay = audience, replay
        self._paths = {r["bot"]: f"{prefix}bots/{r['seeding']}.html" for r in report["standings"]}
        self._lists = GameLists(report, title, masthead, audience, prefix, self._paths)
        self._read_at = monotonic()
        self._by_points = report["score"] == "points"
        points = (row["points"] for row in report["standings"])
        self._points_text = points_format(points) if self._by_points else None
        self._rivals: dict[str, list[Json]] = defaultdict(list)
        places = {row["bot"]: row["place"] for row in report["standings"]}
        for pair in sorted(report["head_to_head"], key=lambda pair: places[pair["rival"]]):
            self._rivals[pair["bot"]].append(pair)

    @property
    def is_stale(self) -> bool:
        """An export is written from one reading, so that its pages agree with each other."""
        changing = self._audience.live and not self.report["finished"]
        return changing and monotonic() - self._read_at > FRESH_SECONDS

    def page(self, path: str) -> Found:
        routes: Routes = {
            FRONT: self._front,
            "standings.json": self._standings,
            "bots/#.html": self._bot,
            **self._lists.routes,
            "games/#.html": self._replay,
        }
        return follow({self._prefix + pattern: make for pattern, make in routes.items()}, path)

    def _front(self, path: str) -> Page:
        report = self.report
        crossed = report["standings"][:CROSS_TABLE]
        names = {row["bot"] for row in crossed}
        pairs = [pair for name in names for pair in self._rivals[name] if pair["rival"] in names]
        pair_points = [pair["points"] for pair in pairs if "points" in pair]
        bracket = draw_bracket(report)
        running = bracket.running_scores if bracket else {}
        return render(
            "contest.html",
            path,
            self._masthead,
            title=self._title,
            report=report,
            prefix=self._prefix,
            paths=self._paths,
            rows=[
                row
                | {"path": self._paths[row["bot"]], "so_far": running.get(row["bot"])}
                | {"tie": tie_of(row)}
                for row in report["standings"]
            ],
            names=split_names(self._paths),
            ranked_by=ranked_by(report),
            how_places_go=how_places_go(report),
            how_ties_go=how_ties_go(report),
            figure_text=figure_text,
            stopped=self._is_stopped,
            scale=(Scale.of_points if self._by_points else Scale.of)(report["standings"]),
            points_text=self._points_text,
            bracket=bracket,
            lists=self._lists if report["results"] else None,
            crossed=crossed,
            pairs={(pair["bot"], pair["rival"]): pair for pair in pairs},
            pair_scale=Scale.around(pair_points),
            pair_text=points_format(pair_points),
            live=self._audience.live and not report["finished"],
            private=not self._audience.public,
        )

    def _standings(self, path: str) -> Page:
        public = {key: value for key, value in self.report.items() if key not in _PRIVATE}
        return Page(orjson.dumps(public), JSON)

    def _bot(self, path: str, seeding: int) -> Page | None:
        bot = next((row for row in self.report["standings"] if row["seeding"] == seeding), None)
        if not bot:
            return None
        name = bot["bot"]
        return render(
            "bot.html",
            path,
            self._masthead,
            bot=bot,
            honour="champion" if name == self.report["champion"] else None,
            contest=(self._title, self._prefix + FRONT),
            rivals=[self._rival(pair) for pair in self._rivals[name]],
            points_text=self._points_text,
            **self._lists.latest_of(name),
        )

    def _rival(self, pair: Json) -> Json:
        """Only the pairs of the cross-table have lists, or an export would have one for each."""
        crossed = {row["bot"] for row in self.report["standings"][:CROSS_TABLE]}
        listed = self.report["results"] and {pair["bot"], pair["rival"]} <= crossed
        games = self._lists.path_of_pair(pair["bot"], pair["rival"]) if listed else None
        return pair | {"path": self._paths[pair["rival"]], "games": games}


class TournamentSite(Site):
    def __init__(self, folder: Path, audience: Audience) -> None:
        self._folder, self._audience = folder, audience
        self._reading = Lock()
        self._read()
        self.game_name = self._contest.report["game"]

    def page(self, path: str) -> Found:
        if self._contest.is_stale:
            self._refresh()
        report = self._contest.report
        if path == "rules.html":
            with closing(TournamentStore(self._folder)) as store:
                text = store.terms.get("rules_page")
            return rules_page(path, self.masthead, report["game"], report["rules"], text=text)
        return self._contest.page(path)

    def _refresh(self) -> None:
        """A large field takes seconds to rate, so its pages show the last reading meanwhile."""
        if self._took < PATIENCE_SECONDS:
            self._read()
        elif monotonic() > self._read_again_at and self._reading.acquire(blocking=False):
            Thread(target=self._read_if_changed, daemon=True).start()

    def _read_if_changed(self) -> None:
        try:
            with suppress(ArenaError), closing(TournamentStore(self._folder)) as store:
                played_on = store.count(range(1 << 62)) != self._contest.report["games"]
                if (
                    store.finished
                    or played_on
                    or is_being_written(self._folder) == self._is_stopped
                ):
                    self._read()
        finally:
            self._reading.release()

    def _read(self) -> None:
        began = monotonic()
        running = is_being_written(self._folder)
        report = read_tournament(self._folder, with_games=True)
        withheld = _still_playing(report) if self._audience.public else set()
        for game in report["results"]:
            kept = game["log"] and (self._folder / game["log"]).is_file()
            game["has_log"] = bool(kept) and game["number"] not in withheld
        self._logs = {game["number"]: game["log"] for game in report["results"] if game["has_log"]}
        form = _FORMATS.get(report["format"], report["format"].replace("-", " "))
        title = f"{game_title(report['game'])}: {form}"
        menu = [("Standings", FRONT), ("Games", "games/page-1.html"), ("Rules", "rules.html")]
        self.masthead = Masthead(title, [*menu, ("Protocol", PROTOCOL_PAGE)])
        self._is_stopped = stopped = not (running or report["finished"])
        self._contest = Contest(
            report, title, self.masthead, self._audience, self._replay, is_stopped=stopped
        )
        self._took = monotonic() - began
        self._read_again_at = monotonic() + READING_PAUSE * self._took

    def _replay(self, path: str, game: int) -> Replay | None:
        if not (log := self._logs.get(game)):
            return None
        public = self._audience.public
        return Replay(path, self.masthead, f"Game {game:,}", self._folder / log, public)


def _still_playing(report: Json) -> set[int]:
    """The games at unfinished tables. Their logs would foretell the dice of those to come."""
    tables = (table for played in report["rounds"] for table in played["tables"])
    return {
        number
        for table in tables
        if table["played"] < table["games"]
        for number in range(table["first_game"], table["first_game"] + table["games"])
    }
