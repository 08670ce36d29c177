"""A job: a batch of games between the same bots on different seeds."""

import os
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal

from arena.bots.bot import Bot
from arena.logs.writer import LogWriter
from arena.referee.idle_samples import IdleSamples
from arena.referee.lineup import Lineup
from arena.referee.referee import Referee
from arena.referee.terms import Terms
from arena.referee.watchdog import watchdog
from arena.runner.seat_orders import Seating
from arena.system.worker import SendReport

KeepLogs = Literal["all", "faults", "none"]

_IDLE_SAMPLES = IdleSamples()


@dataclass(frozen=True)
class Fixture:
    """A game to be played."""

    number: int
    """Unique among the games of its folder, and the name of its log."""
    seed: str
    seating: Seating = ()
    """Empty if the job's bots sit in the order listed."""

    @property
    def log_name(self) -> str:
        return f"{self.number:04d}.jsonl.gz"


@dataclass(frozen=True)
class Job:
    terms: Terms
    bots: tuple[Bot, ...]
    fixtures: tuple[Fixture, ...]
    """No two share a seed: a reused process would know the dice."""
    logs: str
    """The absolute path of a folder that exists."""
    keep_logs: KeepLogs = "all"
    trace: bool = False
    """Report each line of each log as it is written."""

    def seated(self, fixture: Fixture) -> tuple[Bot, ...]:
        """The bots of that game, by seat."""
        return tuple(self.bots[index] for index in fixture.seating) or self.bots


async def play_job(report: SendReport, job: Job) -> None:
    """A worker's task: report `(fixture, outcome)` as each game ends."""
    with Lineup(job.terms, job.bots, _IDLE_SAMPLES) as lineup, watchdog():
        for fixture in job.fixtures:
            lineup.reseat(fixture.seating)
            lineup.last_game = fixture is job.fixtures[-1]
            path = None if job.keep_logs == "none" else f"{job.logs}/{fixture.log_name}"
            with closing(LogWriter(path, report if job.trace else None)) as log:
                try:
                    outcome = await Referee(lineup, fixture.seed, log).run()
                except BaseException:
                    lineup.close()  # while the log can still take the bots' last words
                    raise
            lineup.end_strays()
            if path and job.keep_logs == "faults" and not outcome.has_faults:
                os.unlink(path)
                outcome = replace(outcome, log=None)
            report((fixture, outcome))
        lineup.release_samples()
