"""What `arena play` prints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from arena.bots.bot import Bot
from arena.cli.output.console import command, console, print_json, say, short_path, table, warn
from arena.referee.outcome import Outcome
from arena.results.number_text import points_format, reach, wins_text
from arena.results.scoring import VOIDED, Scoring
from arena.results.totals import Totals
from arena.runner.job import Fixture
from arena.text import counted, figure, printable

if TYPE_CHECKING:
    from arena.results.points import PointsEstimate

ENDINGS = {
    "finished": "finished",
    "round_limit": "stopped at the round limit",
    "forfeit": "won by forfeit",
    "void": "void",
}


def _interrupted(played: int, games: int) -> str:
    return f"The series was interrupted: it was cut short after {played:,} of {games:,} games."


class JsonReport:
    """A line for each game, in the games' order, whatever order they finish in."""

    def __init__(self, first: int, games: int) -> None:
        self._games = games
        self._played = 0
        self._next = first
        self._early: dict[int, Outcome] = {}

    def add(self, fixture: Fixture, outcome: Outcome) -> None:
        self._played += 1
        self._early[fixture.number] = outcome
        while self._next in self._early:
            print_json(self._early.pop(self._next).to_json())
            self._next += 1

    def finish(self, folder: Path) -> None:
        for number in sorted(self._early):
            print_json(self._early.pop(number).to_json())
        if 0 < self._played < self._games:
            warn(_interrupted(self._played, self._games))


class SeriesReport:
    """The result of a single game, or the totals of a series, and what to do next."""

    def __init__(
        self, bots: Sequence[Bot], seed: str, scoring: Scoring, games: int, *, in_place: bool
    ) -> None:
        """With `in_place`, each bot keeps its seat throughout."""
        self._in_place = in_place
        self._games = games
        self._seed = seed
        self._scoring = scoring
        self._ledger = None
        if scoring.by_points and games > 1:
            from arena.results.points import PointsLedger  # numpy is slow to import

            self._ledger = PointsLedger(scoring)
        self._numbers = {bot.name: number for number, bot in enumerate(bots)}
        self._totals = {bot.name: Totals() for bot in bots}
        self._endings: Counter[str] = Counter()
        # The earliest game of all, and the earliest with a fault, each behind its number.
        self._first: tuple[int, Outcome] | None = None
        self._faulty: tuple[int, Outcome] | None = None

    def add(self, fixture: Fixture, outcome: Outcome) -> None:
        self._endings[outcome.reason] += 1
        for seat, got in zip(outcome.seats, self._scoring.seat_totals(outcome), strict=True):
            self._totals[seat.bot] = self._totals[seat.bot].plus(got)
        if self._ledger:
            points = self._scoring.points_in(outcome)
            self._ledger.add(0, fixture.seed, {self._numbers[bot]: points[bot] for bot in points})
        if not self._first or fixture.number < self._first[0]:
            self._first = fixture.number, outcome
        if outcome.has_faults and (not self._faulty or fixture.number < self._faulty[0]):
            self._faulty = fixture.number, outcome

    def finish(self, folder: Path) -> None:
        if not self._first:
            return
        first = self._first[1]
        single = self._games == 1
        if single:
            self._print_game(first)
        else:
            self._print_totals(first.game)
        if (played := self._endings.total()) < self._games:
            say(f"\n{_interrupted(played, self._games)}", "bold yellow")
        if self._faulty:
            say()
            self._print_faults(*self._faulty, heading=not single)
        say()
        say(f"Results: {short_path(folder)}", "dim")
        if self._faulty and (log := self._faulty[1].log):
            say(f"Faults:  {command('log', Path(log), '--faults')}")
        if first.log:
            say(f"Replay:  {command('view', Path(first.log))}")

    def _print_game(self, outcome: Outcome) -> None:
        ending, prompts = ENDINGS[outcome.reason], counted(outcome.prompts, "prompt")
        say(f"{outcome.game}, seed {outcome.seed}: {ending} after {prompts}\n", "bold")
        rows = table(">rank", "bot", ">seat", ">score", ">faults", "")
        points = self._scoring.points_in(outcome) if self._scoring.by_points else {}
        for number, seat in sorted(enumerate(outcome.seats), key=lambda pair: pair[1].rank):
            cells = (seat.rank, seat.bot, number, figure(seat.score), len(seat.faults))
            remark = "forfeit" if seat.forfeit else ""
            if points.get(seat.bot) == VOIDED:
                remark = "voided the game"
            elif seat.forfeit and seat.bot in points:
                remark += f": counts as {figure(points[seat.bot])}"
            won = seat.rank == 1 and outcome.reason != "void"
            rows.add_row(
                *(printable(str(cell)) for cell in cells),
                remark,
                style="green" if won else "red" if seat.forfeit else None,
            )
        console().print(rows)

    def _print_totals(self, game: str) -> None:
        endings = (f"{n:,} {ENDINGS[reason]}" for reason, n in sorted(self._endings.items()))
        games = counted(self._endings.total(), "game")
        say(f"{game}, seed {self._seed}: {games} ({', '.join(endings)})\n", "bold")
        totals, headings = self._totals, [">mean score"]
        scores = {name: [f"{bot.mean_score or 0:,.1f}"] for name, bot in totals.items()}
        if self._ledger:
            headings = [">points", ">95%"]
            totals, scores = self._with_points(self._ledger.estimates())
        headings = [">wins", ">share", ">mean rank", *headings, ">faults", ">forfeits"]
        rows, scoring = table("bot", *[">seat"] * self._in_place, *headings), self._scoring
        for name, bot in sorted(
            totals.items(),
            key=lambda row: row[1].merit(scoring.score, scoring.lowest_wins),
            reverse=True,
        ):
            rows.add_row(
                printable(name),
                *[str(self._numbers[name])] * self._in_place,
                wins_text(bot.wins),
                f"{bot.wins / (bot.games or 1):.1%}",
                f"{bot.mean_rank:.2f}" if bot.games else "-",
                *scores[name],
                f"{bot.faults:,}",
                f"{bot.forfeits:,}",
            )
        console().print(rows)

    def _with_points(
        self, estimates: Mapping[int, "PointsEstimate"]
    ) -> tuple[dict[str, Totals], dict[str, list[str]]]:
        """By bot, its totals with points as their score, and its cells of points."""
        totals, cells = dict(self._totals), {name: ["-", ""] for name in self._totals}
        show = points_format(estimate.points for estimate in estimates.values())
        for name, number in self._numbers.items():
            if estimate := estimates.get(number):
                points, low, high = estimate
                totals[name] = totals[name]._replace(score=points * totals[name].games)
                cells[name] = [show(points), f"±{show(reach(points, low, high))}"]
        return totals, cells

    def _print_faults(self, number: int, outcome: Outcome, *, heading: bool) -> None:
        if heading:
            say(f"The first game with a fault was number {number}:")
        if outcome.error:
            say(outcome.error, "red")
        for seat in outcome.seats:
            for fault in seat.faults[:3]:
                message = fault.message.replace("\n", "\n    ")
                say(f"{seat.bot}, id {fault.id}, {fault.kind}: {message}", "yellow")
