"""A tournament's rounds as both drawings need them: who sat where, and what became of each bot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from arena.games import Json
from arena.results.explanations import FIGURE_NAMES
from arena.results.number_text import POINTS_DIGITS, wins_text
from arena.text import figure

Fate = Literal["champion", "through", "beaten", "out", "filler", ""]
"""`beaten` is a first loss in a double elimination. It is empty where a table decides nothing."""

MOST_AT_ONE_TABLE = 16
MARKS = {"champion": "★", "through": "▸", "beaten": "↓", "out": "×", "filler": "·"}  # noqa: RUF001
SCORE_FIGURES = {"wins": "wins", "rank": "mean_rank", "points": "points"}
"""By a tournament's score, the figure of a row that it stands for."""


@dataclass(frozen=True)
class BracketRow:
    bot: str
    games: int
    wins: float
    mean_rank: float
    """0 if the bot has no games."""
    fate: Fate
    points: float | None = None
    """The mean, in a contest for points."""
    mean_score: float = 0
    faults: int = 0
    so_far: float | None = None
    """In a Swiss, the score over this round and those before: wins, rank or points, a game."""


@dataclass(frozen=True)
class CloseCut:
    """A cut that a tie-break made, or that luck could have made."""

    above: str
    below: str
    tie_break: str | None
    """A sentence that says what broke the tie, if there was one."""


@dataclass(frozen=True)
class BracketTable:
    rows: Sequence[BracketRow]
    """The entrants, best first, and then the fillers."""
    side: str | None
    bye: bool
    first_game: int
    games: int
    played: int
    close_cut: CloseCut | None = None

    def feeds(self, later: "BracketTable") -> bool:
        """Whether a bot goes on from this table to the later one without a loss."""
        going = {row.bot for row in self.rows if row.fate in ("through", "")}
        return any(row.bot in going for row in later.rows)


@dataclass(frozen=True)
class BracketRound:
    number: int
    finished: bool
    tables: Sequence[BracketTable]
    pooled: Sequence[BracketRow] = ()
    """In last-standing, each entrant's figures over all the round's tables, best first."""
    close_cut: CloseCut | None = None

    def title(self, final: bool) -> str:
        title = "Final" if final else f"Round {self.number}"
        return title if self.finished else f"{title}, unfinished"


def bracket_rounds(report: Json) -> list[BracketRound]:
    """The rounds of a tournament's report. A round robin has no bracket, so it gives none.

    Nor does a large field at one table, whose bracket would only repeat the standings.
    """
    first_tables = [table for played in report["rounds"][:1] for table in played["tables"]]
    one_large = len(first_tables) == 1 and len(first_tables[0]["entrants"]) > MOST_AT_ONE_TABLE
    if report["format"] == "round-robin" or (one_large and report["format"] != "last-standing"):
        return []
    rounds = [_round(report, played) for played in report["rounds"]]
    return _with_running_scores(rounds, report["score"]) if report["format"] == "swiss" else rounds


def _round(report: Json, played: Json) -> BracketRound:
    champion = report["champion"] if played is report["rounds"][-1] else None
    out = set(played["out"])

    def fate(entrant: Json) -> Fate:
        if entrant["bot"] == champion:
            return "champion"
        if entrant["bot"] in out:
            return "out"
        if entrant["through"] is None:
            return ""
        if entrant["through"]:
            return "through"
        return "beaten" if report["format"] == "double-elimination" else "out"

    def table(given: Json) -> BracketTable:
        rows = [_row(bot, fate(bot)) for bot in given["entrants"]]
        going = sum(bool(bot["through"]) for bot in given["entrants"])
        return BracketTable(
            rows + [_row(bot, "filler") for bot in given["fillers"]],
            **{key: given[key] for key in ("side", "bye", "first_game", "games", "played")},
            close_cut=_close_cut(given, rows[going - 1 : going + 1], report["score"]),
        )

    tables = [*map(table, played["tables"])]
    pooled = _pooled(tables, report) if report["format"] == "last-standing" else []
    close_cut = _close_cut(played, pooled[-2:], report["score"])
    return BracketRound(played["round"], played["finished"], tables, pooled, close_cut)


def _row(bot: Json, fate: Fate) -> BracketRow:
    figures = {key: bot.get(key) or 0 for key in ("mean_rank", "mean_score", "faults")}
    return BracketRow(
        bot["bot"], bot["games"], bot["wins"], fate=fate, points=bot.get("points"), **figures
    )


def _close_cut(cut: Json, pair: Sequence[BracketRow], score: str) -> CloseCut | None:
    """`cut` is a report's table or round, and `pair` the rows on either side of its cut."""
    if not cut.get("within_noise"):
        return None
    above, below = pair
    tied = f"Tied on {FIGURE_NAMES[SCORE_FIGURES[score]]}."
    match cut["decided_by"]:
        case "score":
            words = None
        case "lot":
            words = "Tied throughout. Decided by lot."
        case key:
            figures = _told_apart(getattr(above, key), getattr(below, key))
            words = f"{tied} Decided by {FIGURE_NAMES[key]}, {figures}."
    return CloseCut(above.bot, below.bot, words)


def _told_apart(one: float, other: float) -> str:
    digits = next((n for n in range(3, 15) if figure(one, n) != figure(other, n)), 3)
    return f"{figure(one, digits)} to {figure(other, digits)}"


def _summed(rows: Sequence[BracketRow]) -> BracketRow:
    """One bot's rows as one."""
    games = sum(row.games for row in rows)

    def mean(key: str) -> float:
        total: float = sum(row.games * (getattr(row, key) or 0) for row in rows)
        return total / (games or 1)

    return replace(
        rows[0],
        games=games,
        wins=sum(row.wins for row in rows),
        mean_rank=mean("mean_rank"),
        points=mean("points") if any(row.points is not None for row in rows) else None,
        mean_score=mean("mean_score"),
        faults=sum(row.faults for row in rows),
    )


def _entrants(tables: Iterable[BracketTable]) -> list[tuple[BracketRow, int]]:
    """Each entrant's row, with the number of seats at its table."""
    return [(row, len(it.rows)) for it in tables for row in it.rows if row.fate != "filler"]


def _pooled(tables: Sequence[BracketTable], report: Json) -> list[BracketRow]:
    def demerit(row: BracketRow) -> tuple[float, ...]:
        figures = (round(-row.wins / (row.games or 1), 9), round(row.mean_rank, 9))
        sign = 1 if report.get("lowest_wins") else -1
        ordered = figures[::-1] if report["score"] == "rank" else figures
        points = (row.points or 0) * sign
        return row.fate == "out", points, *ordered, row.mean_score * sign, row.faults

    by_bot: dict[str, list[BracketRow]] = {}
    for row, _ in _entrants(tables):
        by_bot.setdefault(row.bot, []).append(row)
    return sorted(map(_summed, by_bot.values()), key=demerit)


def _with_running_scores(rounds: Sequence[BracketRound], score: str) -> list[BracketRound]:
    """Results at a smaller table are scaled to a full one, which orders bots as `Totals` does."""
    full = max((len(table.rows) for played in rounds for table in played.tables), default=2)
    earlier: dict[str, list[BracketRow]] = {}

    def running(row: BracketRow) -> BracketRow:
        if row.fate == "filler" or row.bot not in earlier:
            return row
        sums = _summed(earlier[row.bot])
        so_far = {"wins": sums.wins / sums.games, "rank": sums.mean_rank, "points": sums.points}
        return replace(row, so_far=so_far[score])

    scored = []
    for played in rounds:
        for row, seats in _entrants(played.tables):
            if row.games:
                rank = 1 + (row.mean_rank - 1) * (full - 1) / (seats - 1)
                scaled = replace(row, wins=row.wins * seats / full, mean_rank=rank)
                earlier.setdefault(row.bot, []).append(scaled)
        tables = [replace(table, rows=[*map(running, table.rows)]) for table in played.tables]
        scored.append(replace(played, tables=tables))
    return scored


def figure_text(row: BracketRow, key: str, score: str) -> str:
    """A row's `wins`, `won` (its share of wins), `mean_rank`, `points` or `so_far`."""
    value = row.wins / (row.games or 1) if key == "won" else getattr(row, key)
    if value is None or not (row.games or key == "so_far"):
        return ""
    if key == "so_far":
        key = "won" if score == "wins" else SCORE_FIGURES[score]
    if key == "points":
        return figure(value, POINTS_DIGITS)
    return {"wins": wins_text(value), "won": f"{value:.1%}", "mean_rank": f"{value:.2f}"}[key]


def in_drawing_order(rounds: Sequence[BracketRound]) -> list[list[BracketTable]]:
    """Each round's tables, sorted by the tables that they feed so that few lines cross."""
    columns = [list(rounds[-1].tables)]

    def fed(table: BracketTable) -> list[int]:
        return [index for index, later in enumerate(columns[0]) if table.feeds(later)]

    for played in reversed(rounds[:-1]):
        columns.insert(0, sorted(played.tables, key=fed))
    return columns
