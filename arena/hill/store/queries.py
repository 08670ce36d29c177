"""A hill as plain data, for its API, its pages and an export. docs/hill-api.md gives the shapes.

Reading changes nothing, works while the hill is served, and may be done from any thread.
All of it is public, except what is given to a `viewer`: the id of an author who has signed in.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from sqlite3 import Connection, Row

import orjson

from arena.games import Json
from arena.hill.settings import HillSettings
from arena.hill.store.bots import BEST_FIRST
from arena.hill.store.challenges import challenge_points
from arena.hill.store.hill_store import HillStore
from arena.hill.store.ratings import means_against, points_figure
from arena.hill.store.schema import SEASON, log_path, reading
from arena.hill.store.seasons import fitted_scoring
from arena.logs.reader import read_log
from arena.results.totals import Totals

PAGE = 50
CHALLENGES_PAGE = 10

_VERSIONS = """SELECT versions.*, bots.name, bots.status, authors.name AS author,
        submissions.created AS uploaded, submissions.remote,
        (SELECT score FROM seasons WHERE id = versions.season AND ended IS NOT NULL) AS past_score
    FROM versions JOIN bots ON versions.bot = bots.id LEFT JOIN authors ON bots.author = authors.id
    LEFT JOIN submissions ON submission = submissions.id
"""
_TALLY = """sum(me.rank < other.rank) AS ahead, sum(me.rank = other.rank) AS tied,
    sum(me.rank > other.rank) AS behind
    FROM seats me JOIN games ON me.game = games.id
    JOIN seats other ON other.game = me.game AND other.seat != me.seat"""
_OVER = """SELECT games.*, season, challenge FROM games JOIN tables ON at_table = tables.id
    WHERE NOT open"""


@dataclass(frozen=True)
class StoredLog:
    """A game's whole log, which only the host may see as it is: serve its public copy."""

    path: Path
    own: tuple[int, ...]
    """The viewer's seats."""


@dataclass(frozen=True)
class Records:
    store: HillStore
    settings: HillSettings
    public: bool = False
    """Whether it is for the public, from whom `show_authors` may keep the authors' names."""

    @classmethod
    def of(cls, folder: Path, *, public: bool = False) -> "Records":
        store = HillStore(folder)
        return cls(store.resolved(), store.settings(), public)

    @property
    def shows_authors(self) -> bool:
        return self.settings.live.show_authors or not self.public

    def leaderboard(self, season: int | None = None) -> Json:
        """The current season's, or else that of a season that exists, as it ended."""
        with reading(self.store.folder) as sql:
            query = f"SELECT * FROM hill, seasons WHERE id = coalesce(?, {SEASON})"
            hill = sql.execute(query, (season,)).fetchone()
            field = "bots.status = 'playing' AND bots.version = versions.id"
            if hill["ended"]:
                field = "versions.id IN (SELECT value FROM json_each(:field))"
            playing = sql.execute(
                f"{_VERSIONS} WHERE {field} ORDER BY {BEST_FIRST}",
                {"field": hill["versions"]},
            ).fetchall()
            reigns = [row | {"author": self._author(row)} for row in _reigns(sql, hill["id"])]
        scoring = (hill["ended"] and fitted_scoring(hill)) or self.settings.scoring
        king = reigns[0]["bot"] if reigns and reigns[0]["ending"] in (None, "season") else None
        return {
            "game": hill["game"],
            "format": "hill",
            "title": self.settings.title,
            "season": hill["id"],
            "finished": bool(hill["ended"]),
            "king": king,
            "champion": king,
            "games": hill["games"],
            "repeats": hill["repeats"],
            **vars(scoring),
            "revision": hill["revision"],
            "standings": [
                {"bot": row["name"], "place": place, "id": row["bot"], "author": self._author(row)}
                | self._version(row, scoring.by_points)
                for place, row in enumerate(playing, 1)
            ],
            "reigns": reigns,
        }

    def seasons(self) -> list[Json]:
        """Latest first. A `king` is the last of its season."""
        query = """SELECT name FROM reigns JOIN versions ON reigns.version = versions.id
            JOIN bots ON bot = bots.id WHERE season = ? AND coalesce(ending = 'season', 1)"""
        with reading(self.store.folder) as sql:
            return [
                {key: getattr(season, key) for key in ("id", "game", "began", "ended", "games")}
                | {"rules": self.settings.rules if season.rules is None else season.rules}
                | {"king": next((row[0] for row in sql.execute(query, (season.id,))), None)}
                for season in self.store.seasons.all()
            ]

    def bots(self) -> list[Json]:
        """Every bot that has had a version, those that have left included."""
        query = f"{_VERSIONS} WHERE bots.version = versions.id ORDER BY bots.id"
        with reading(self.store.folder) as sql:
            return [self._bot(row) for row in sql.execute(query)]

    def own_bots(self, viewer: int) -> Json:
        """An author's `bots`, and their versions that are on trial, as `trials`."""
        query = f"{_VERSIONS} WHERE bots.author = ? AND versions.id = bots.{{}} ORDER BY bots.id"
        with reading(self.store.folder) as sql:
            return {
                key: [
                    self._bot(row) | {"author": row["author"]}
                    for row in sql.execute(query.format(column), (viewer,))
                ]
                for key, column in (("bots", "version"), ("trials", "on_trial"))
            }

    def bot(self, bot: int) -> Json | None:
        with reading(self.store.folder) as sql:
            query = f"{_VERSIONS} WHERE bots.id = ? AND NOT versions.trial ORDER BY number DESC"
            if not (versions := sql.execute(query, (bot,)).fetchall()):
                return None
            return self._bot(versions[0]) | {
                "versions": [self._version(row, self._has_points(row)) for row in versions],
                "history": [
                    point
                    for row in versions[::-1]
                    for point in _history(sql, row, self._has_points(row))
                ],
                "head_to_head": _head_to_head(
                    sql, versions[0]["id"], self._has_points(versions[0])
                ),
            }

    def head_to_head(self) -> list[Json]:
        """The tally between each pair of the versions that are playing, both ways round."""
        with reading(self.store.folder) as sql:
            rows = sql.execute(
                f"""SELECT mine.name AS bot, theirs.name AS rival, me.version, theirs.id, {_TALLY}
                JOIN bots mine ON mine.version = me.version AND mine.status = 'playing'
                JOIN bots theirs ON theirs.version = other.version AND theirs.status = 'playing'
                WHERE rated AND reason != 'void' GROUP BY mine.id, theirs.id"""
            )
            pairs = [dict(row) for row in rows]
            against = cache(partial(means_against, sql))
            for pair in pairs:
                version, rival = pair.pop("version"), pair.pop("id")
                if self.settings.scoring.by_points:
                    pair["points"] = against(version).get(rival)
            return pairs

    def games(
        self,
        bot: int | None = None,
        *,
        before: int | None = None,
        limit: int = PAGE,
        faults: bool = False,
        season: int | None = None,
        viewer: int | None = None,
    ) -> list[Json]:
        """The latest games whose rotations are over; with `faults`, only those that had one.
        A challenge's games are listed only with their challenge.
        """
        terms = ["games.id < :before", "challenge IS NULL"]
        if season is not None:
            terms.append("games.id >= (SELECT min(first_game) FROM tables WHERE season = :season)")
            terms.append("season = :season")
        own = "version IN (SELECT id FROM versions WHERE bot = :bot)" if bot is not None else "1"
        if bot is not None or faults:
            faulty = "faults IS NOT NULL" if faults else "1"
            terms.append(f"games.id IN (SELECT game FROM seats WHERE {own} AND {faulty})")
        query = f"{_OVER} AND {' AND '.join(terms)} ORDER BY games.id DESC LIMIT :limit"
        values = {"bot": bot, "before": 2**62 if before is None else before, "limit": limit}
        values["season"] = season
        with reading(self.store.folder) as sql:
            return [self._game(sql, row, viewer) for row in sql.execute(query, values).fetchall()]

    def game_counts(self, bot: int) -> Json:
        """How many `games` are listed for a bot, how many are `faulty`, and its faults' `kinds`."""
        own = """FROM seats JOIN games ON game = games.id JOIN tables ON at_table = tables.id {}
            WHERE NOT open AND challenge IS NULL
            AND version IN (SELECT id FROM versions WHERE bot = ?)"""
        with reading(self.store.folder) as sql:
            query = f"SELECT count(*) AS games, count(faults) AS faulty {own.format('')}"
            counts = dict(sql.execute(query, (bot,)).fetchone())
            query = f"""SELECT json_extract(value, '$.kind'), count(*)
                {own.format("CROSS JOIN json_each(faults)")} GROUP BY 1"""
            return counts | {"kinds": dict(sql.execute(query, (bot,)).fetchall())}

    def game(self, game: int, viewer: int | None = None) -> Json | None:
        with reading(self.store.folder) as sql:
            row = sql.execute(f"{_OVER} AND games.id = ?", (game,)).fetchone()
            return None if row is None else self._game(sql, row, viewer)

    def log(self, game: int, viewer: int | None = None) -> StoredLog | None:
        """A game's log, or None if its seed is still being played or the log is not kept."""
        found = self.game(game, viewer)
        if not (found and found["has_log"]):
            return None
        own = tuple(number for number, seat in enumerate(found["seats"]) if seat["yours"])
        return StoredLog(self.store.folder / log_path(game), own)

    def cups(self) -> list[Json]:
        return self.store.cups.listed()

    def cup(self, cup: int) -> Json | None:
        return self.store.cups.report(cup, self.shows_authors)

    def cup_log(self, cup: int, game: int, viewer: int | None = None) -> StoredLog | None:
        """The log of a cup's game, or None until the cup is over."""
        path = self.store.cups.folder_of(cup) / log_path(game)
        if not (any(it["id"] == cup and it["ended"] for it in self.cups()) and path.is_file()):
            return None
        own = set() if viewer is None else self.store.cups.names_of(cup, viewer)
        names: Sequence[str] = read_log(path).names if own else ()
        return StoredLog(path, tuple(seat for seat, name in enumerate(names) if name in own))

    def submissions(self, viewer: int, submission: int | None = None) -> list[Json]:
        """An author's latest submissions, or the one that is asked for if it is theirs."""
        with reading(self.store.folder) as sql:
            rows = sql.execute(
                """SELECT submissions.*, name, number, submissions.trial AND promoted IS NULL
                    AND coalesce(versions.trial, 1) AS on_trial FROM submissions
                JOIN bots ON submissions.bot = bots.id
                LEFT JOIN versions ON submissions.version = versions.id
                WHERE author = :viewer AND coalesce(submissions.id = :one, 1)
                ORDER BY submissions.id DESC LIMIT :limit""",
                {"viewer": viewer, "one": submission, "limit": PAGE},
            )
            return [
                {key: row[key] for key in ("id", "status", "created", "language", "report")}
                | {"bot": row["name"], "bot_id": row["bot"], "version": row["number"]}
                | {"uploaded": row["created"], "trial": bool(row["on_trial"])}
                | {"carried": bool(row["carried"])}
                | {"hash": row["digest"], "causes": orjson.loads(row["causes"])}
                for row in rows
            ]

    def challenges(self, viewer: int, challenge: int | None = None) -> list[Json]:
        """An author's latest challenges, or the one that is asked for if it is theirs."""
        query = """SELECT * FROM challenges WHERE author = ? AND coalesce(id = ?, 1)
            ORDER BY id DESC LIMIT ?"""
        with reading(self.store.folder) as sql:
            rows = sql.execute(query, (viewer, challenge, CHALLENGES_PAGE)).fetchall()
            return [self._challenge(sql, row, viewer) for row in rows]

    def _challenge(self, sql: Connection, row: Row, viewer: int) -> Json:
        query = """SELECT name AS bot, bots.id, number AS version FROM json_each(?) seats
            JOIN versions ON value = versions.id JOIN bots ON bot = bots.id ORDER BY seats.key"""
        challenger, *rivals = map(dict, sql.execute(query, (row["versions"],)))
        games = sql.execute(
            f"""{_OVER} AND challenge = ?
            AND games.id BETWEEN first_game AND first_game + tables.games ORDER BY games.id""",
            (row["id"],),
        )
        scoring, points = self.settings.scoring, {}
        if scoring.by_points:
            points["points"] = challenge_points(sql, row, scoring)
        return {
            **{key: row[key] for key in ("id", "created", "status", "reason")},
            **points,
            "bot": challenger["bot"],
            "bot_id": challenger["id"],
            "version": challenger["version"],
            "rivals": rivals,
            "asked": row["games"],
            "games": [self._game(sql, game, viewer) for game in games.fetchall()],
        }

    def _author(self, row: Row | Json) -> str | None:
        return row["author"] if self.shows_authors else None

    def _bot(self, row: Row) -> Json:
        names = {"bot": row["name"], "id": row["bot"], "author": self._author(row)}
        return names | {"status": row["status"]} | self._version(row, self._has_points(row))

    def _has_points(self, version: Row) -> bool:
        """Whether the version's season is for points."""
        return bool((version["past_score"] or self.settings.scoring.score) == "points")

    def _version(self, row: Row, with_points: bool) -> Json:
        totals = Totals(row["games"], row["points"], double_ranks=row["double_ranks"])
        return {
            "version": row["number"],
            **{key: row[key] for key in ("rating", "low", "high", "games", "faults", "forfeits")},
            "wins": int(totals.wins) if totals.wins.is_integer() else totals.wins,
            "mean_rank": totals.mean_rank and round(totals.mean_rank, 3),
            "provisional": row["games"] < self.settings.min_games,
            "sample": row["submission"] is None,
            "remote": bool(row["remote"]),
            **{key: row[key] for key in ("language", "created", "uploaded", "season")},
            "url": None if row["status"] == "banned" else row["url"],
            "hash": row["digest"],
            **(points_figure(row) if with_points else {}),
        }

    def _game(self, sql: Connection, game: Row, viewer: int | None) -> Json:
        seats = sql.execute(
            """SELECT seats.*, bot, number, trial, name, author FROM seats
            JOIN versions ON seats.version = versions.id JOIN bots ON bot = bots.id
            WHERE game = ? ORDER BY seat""",
            (game["id"],),
        )
        return {
            **{key: game[key] for key in ("id", "seed", "reason", "prompts", "ended")},
            **{key: game[key] for key in ("season", "challenge")},
            "has_log": _is_kept(sql, self.store.folder, log_path(game["id"])),
            "seats": [_seat(row, viewer is not None and row["author"] == viewer) for row in seats],
        }


def _is_kept(sql: Connection, folder: Path, log: str) -> bool:
    """A log must be listed too: after a restore from backup, the file may be another game's."""
    listed = sql.execute("SELECT 1 FROM logs WHERE path = ?", (log,)).fetchone()
    return bool(listed) and (folder / log).is_file()


def _seat(row: Row, yours: bool) -> Json:
    faults = orjson.loads(row["faults"] or "[]")
    return {
        "bot": row["name"],
        "id": row["bot"],
        "version": row["number"],
        "trial": bool(row["trial"]),
        "rank": row["rank"],
        "score": row["score"],
        "forfeit": bool(row["forfeit"]),
        "faults": faults if yours else [{"id": f["id"], "kind": f["kind"]} for f in faults],
        "yours": yours,
    }


def _reigns(sql: Connection, season: int) -> list[Json]:
    rows = sql.execute(
        """SELECT bots.name AS bot, bots.id, number AS version, authors.name AS author,
            began, ended, ending
        FROM reigns JOIN versions ON reigns.version = versions.id
        JOIN bots ON versions.bot = bots.id LEFT JOIN authors ON bots.author = authors.id
        WHERE season = ? ORDER BY reigns.id DESC""",
        (season,),
    )
    return [dict(row) for row in rows]


def _history(sql: Connection, version: Row, with_points: bool) -> list[Json]:
    rows = sql.execute("SELECT * FROM history WHERE version = ? ORDER BY games", (version["id"],))
    return [
        {"version": version["number"]}
        | {key: row[key] for key in ("games", "time", "rating", "low", "high")}
        | (points_figure(row) if with_points else {})
        for row in rows
    ]


def _head_to_head(sql: Connection, version: int, with_points: bool) -> list[Json]:
    """This version against each other bot, all of whose versions are taken together."""
    rows = sql.execute(
        f"""SELECT name AS rival, bots.id, {_TALLY}
        JOIN versions ON other.version = versions.id JOIN bots ON versions.bot = bots.id
        WHERE me.version = ? AND rated AND reason != 'void'
        GROUP BY bots.id ORDER BY count(*) DESC, bots.id""",
        (version,),
    )
    if not with_points:
        return [dict(row) for row in rows]
    against = means_against(sql, version)
    return [dict(row) | {"points": against.get(row["id"])} for row in rows]
