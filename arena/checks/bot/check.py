"""Does a bot keep the protocol, and if not, why?"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from arena.bots.bot import Bot
from arena.catalog import find_game
from arena.checks.bot.find_decisions import find_decisions
from arena.checks.bot.report import CheckReport, Item
from arena.checks.bot.trial import CheckedProgram, TrialLimit, TrialResult, play_trial
from arena.errors import ArenaError, UsageError
from arena.referee.outcome import FaultKind
from arena.referee.players.channel import MS
from arena.referee.players.program import EXIT_ALLOWANCE
from arena.referee.stepping import Position
from arena.referee.terms import Terms
from arena.system import worker
from arena.text import duration, shorten

FIRST_GAME = TrialLimit(prompts=500, seconds=3)
SECOND_GAME = TrialLimit(prompts=30, seconds=1)
RARE_DECISION = TrialLimit(prompts=4, seconds=1)


def check_bot(bot: Bot, terms: Terms, seed: str = "check") -> CheckReport:
    """Check a bot in a worker of its own. This blocks, and must not be called under trio."""
    return worker.run_task(check_task, bot, terms, seed)


async def check_task(
    report: worker.SendReport, bot: Bot, terms: Terms, seed: str = "check"
) -> CheckReport:
    """`check_bot` as a worker's task. Raises ArenaError if the game itself is broken."""
    if bot.human:
        raise UsageError("only a program can be checked, not `human`")
    with closing(CheckedProgram(bot)) as program:
        check = _BotCheck(program, replace(terms, chance={}), seed)
        await check.run()
        await check.explain_lingering()
    return check.report()


class _BotCheck:
    def __init__(self, program: CheckedProgram, terms: Terms, seed: str) -> None:
        self.program = program
        self.terms = terms
        self.seed = seed
        self.info = find_game(terms.game)
        self.trials: list[TrialResult] = []
        self.positions: dict[str, tuple[Position, int]] = {}
        self.remembers = False
        """Whether earlier games were seen to change the bot's play."""
        self.held_by_end = False
        """Whether the bot is slow to exit only after an `end` message."""

    @property
    def stopped(self) -> bool:
        return any(trial.fatal for trial in self.trials)

    async def run(self) -> None:
        await self._play(Position(f"{self.seed}-1"), 0, FIRST_GAME)
        if self.stopped:
            return
        second = Position(f"{self.seed}-2"), self.info.seats_under(self.terms.rules).usual - 1
        as_reused = await self._play(*second, SECOND_GAME)
        self.positions = {} if self.stopped else self._find_decisions()
        for name, place in self.positions.items():
            if not (self.stopped or self._times(name)):
                await self._play(*place, RARE_DECISION)
        if not self.stopped and (as_reused.reused or self.program.running):
            self.program.close()
            await self._compare_with_new_process(*second, as_reused)

    async def explain_lingering(self) -> None:
        if self.program.lingered:
            startup = max(self._times("start")) * 1000
            self.held_by_end = await self.program.exits_without_end(startup)

    async def _play(
        self, position: Position, seat: int, limit: TrialLimit, *, last: bool = False
    ) -> TrialResult:
        trial = await play_trial(self.program, self.terms, position, seat, limit, last=last)
        self.trials.append(trial)
        return trial

    def _find_decisions(self) -> dict[str, tuple[Position, int]]:
        try:
            return find_decisions(self.info, self.terms.rules)
        except Exception as error:
            raise ArenaError(
                f"the game raised {type(error).__name__}: {error}. "
                "That is no fault of the bot's: try `arena check-game`."
            ) from error

    async def _compare_with_new_process(
        self, position: Position, seat: int, as_reused: TrialResult
    ) -> None:
        new = await self._play(position, seat, SECOND_GAME, last=True)
        if as_reused.reused and not self.stopped and not _alike(new, as_reused):
            # A bot with randomness of its own never plays alike, and may.
            self.remembers = _alike(new, await self._play(position, seat, SECOND_GAME, last=True))

    def report(self) -> CheckReport:
        faulty = next((trial for trial in self.trials if trial.faults), None)
        report = CheckReport(self.program.bot.name, self.info.name, self.seed, tuple(self._items()))
        if faulty and faulty.faults[0][1].kind is not FaultKind.LAUNCH:
            timed_out = any(fault.kind is FaultKind.TIMEOUT for _, fault in faulty.faults)
            return replace(report, log=faulty.log, seat=faulty.seat, timed_out=timed_out)
        return report

    def _items(self) -> Iterator[Item]:
        first = self.trials[0]
        if first.faults and (fault := first.faults[0][1]).kind is FaultKind.LAUNCH:
            yield Item("fail", "launch", fault.message, fault.cause or fault.kind.value)
            return
        yield Item("ok", "launch")
        met = (name for trial in self.trials for name, _ in (*trial.times, *trial.faults))
        for name in dict.fromkeys(["start", *met, *self.positions]):
            yield from self._decision_items(name)
        if self.stopped:
            yield Item("skip", "the rest", "not tried until that is fixed")
            return
        yield self._reuse()
        if not self.program.bot.address:
            yield self._end_of_input()
        if chatter := next((trial.chatter for trial in self.trials if trial.chatter), None):
            detail = f"it prints other text, such as `{shorten(chatter, 60)}`: use stderr for that"
            yield Item("warn", "stdout", detail)

    def _times(self, name: str) -> tuple[int, ...]:
        return tuple(us for trial in self.trials for asked, us in trial.times if asked == name)

    def _decision_items(self, name: str) -> Iterator[Item]:
        times, clock = self._times(name), self.terms.clock
        failures: dict[str, Item] = {}
        for trial in self.trials:
            for fault in (fault for asked, fault in trial.faults if asked == name):
                cause = fault.cause or fault.kind.value
                again = " (in a process reused after `end`)" if trial.reused else ""
                detail = f"{fault.kind} at id {fault.id}{again}: {fault.message}"
                failures.setdefault(cause, Item("fail", name, detail, cause, times))
        limit = clock and (clock.startup_ms if name == "start" else clock.move_ms)
        if failures:
            yield from failures.values()
        elif not times:
            yield Item("skip", name, "not reached")
        elif limit and max(times) > limit * 1000 / 2:
            detail = f"that is over half of the {duration(limit)} allowed"
            yield Item("warn", name, detail, times_us=times)
        else:
            yield Item("ok", name, times_us=times)

    def _reuse(self) -> Item:
        if any(trial.restarted for trial in self.trials):
            detail = "it asks for reuse, but exits after `end`: go on reading, for the next `start`"
            return Item("warn", "reuse", detail)
        if self.remembers:
            detail = "it asks for reuse, but earlier games change its play: reset all at `start`"
            return Item("warn", "reuse", detail)
        if any(trial.reused for trial in self.trials):
            return Item("ok", "reuse", "it plays game after game without a new start")
        if any(trial.faults for trial in self.trials):
            return Item("skip", "reuse", "a process that makes a fault is not reused")
        if self.program.bot.entry:
            return Item("skip", "reuse", "an entry starts afresh in each game")
        return Item(
            "skip", "reuse", 'not asked for: "reuse": true at `start` saves a launch a game'
        )

    def _end_of_input(self) -> Item:
        topic = "end of input"
        watched = duration(CheckedProgram.exit_allowance / MS)
        if self.program.lingered and not self.held_by_end:
            detail = (
                f"it does not exit within {watched} when stdin closes: "
                "leave the loop when a read gives nothing, and do little after it"
            )
            return Item("fail", topic, detail, "no_exit")
        if self.held_by_end or self.program.slowest_exit > EXIT_ALLOWANCE:
            took = duration(round(self.program.slowest_exit / MS, -1))
            detail = (
                f"it takes {f'over {watched}' if self.held_by_end else took} to exit after `end`, "
                f"and in a game it will be ended after {duration(EXIT_ALLOWANCE / MS)}: "
                "do less there"
            )
            return Item("warn", topic, detail)
        for status, stderr in self.program.exits:
            if status:
                last = "".join(stderr.strip().splitlines()[-1:])
                said = f"; stderr ends: {shorten(last, 200)}" if last else ""
                detail = f"it exits with status {status} at `end` (which has no `id`) or after it"
                return Item("warn", topic, detail + said)
        return Item("ok", topic, "it exits")


def _alike(one: TrialResult, other: TrialResult) -> bool:
    """Compares the actions that both trials have: time may have ended one of them sooner."""
    return all(a == b for a, b in zip(one.actions, other.actions, strict=False))
