"""Where a command's games are played: on this machine, or on the cluster that it was given."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from arena.bots.bot import Bot
from arena.cli.options import MAX_JOBS
from arena.cli.output.console import warn, warn_before_play
from arena.errors import UsageError
from arena.referee.outcome import FaultKind, Outcome
from arena.referee.terms import Terms
from arena.runner.job import Fixture, Job
from arena.runner.pool import LocalPool, OnResult, Pool, default_workers
from arena.system import host_trouble, processes

CROWDED = 125
"""A load, in percent of the cores, that the arena's own games do not explain."""
MOST_BOTS_RUNNING = 512
"""Unless --jobs says otherwise, large tables are played few at a time, so that memory lasts."""
MANY_GAMES = 1000
FILES_A_BOT, FILES_A_SANDBOX, FILES_A_WORKER = 3, 2, 20


class _WatchedPool(LocalPool):
    """A machine that was quiet at the start of a long run may not stay so."""

    _warned = False

    async def play(self, job: Job, on_result: OnResult) -> None:
        def watch(job: Job, fixture: Fixture, outcome: Outcome) -> None:
            on_result(job, fixture, outcome)
            late = [s.bot for s in outcome.seats for f in s.faults if f.kind is FaultKind.TIMEOUT]
            if late and not self._warned and (load := processes.load_percent()) > CROWDED:
                self._warned = True
                warn(
                    f"{late[0]} timed out in game {fixture.number} while this machine was busy "
                    f"(load {load}% of its cores), so the clock may be unfair. Try fewer --jobs "
                    "or a longer --move-time."
                )

        await super().play(job, watch)


@contextmanager
def choose_pool(
    jobs: int | None,
    cluster: str | None,
    terms: Terms,
    bots: Sequence[Bot],
    most: int = MAX_JOBS,
    on_trace: Callable[[bytes], None] | None = None,
    *,
    seats: int = 2,
) -> Iterator[Pool]:
    """A pool for `--jobs` or `--cluster`, after warning of anything that may spoil games.

    `most` is the number of games that could be played at once on this machine, and `seats` is the
    size of the largest table.
    """
    if terms.stand_in and terms.stand_in.failure:
        warn(f"the stand-in {terms.stand_in.name} cannot be started: {terms.stand_in.failure}")
    if cluster is None:
        require_open_files(min(seats, len(bots)), any(bot.confined for bot in bots))
        workers = min(most, jobs or min(default_workers(), max(1, MOST_BOTS_RUNNING // seats)))
        warn_before_play(bots, workers, clock=terms.clock is not None)
        with closing(_WatchedPool(workers, on_trace)) as local:
            if most < MANY_GAMES:  # a long series hardly gains by it, and a fork holds more memory
                local.start_now()
            yield local
        return
    if on_trace:
        raise UsageError("--trace shows games on this machine: leave out --cluster")
    from arena.runner.cluster import open_cluster

    if jobs:
        warn("--jobs has no effect with --cluster, which plays a game on each of its workers.")
    with open_cluster(cluster, terms, bots) as pool:
        for bot in bots:
            if bot.failure:
                warn(f"{bot.name} forfeits unless the workers can start it. Here: {bot.failure}")
        if not pool.workers:
            warn(f"the scheduler at {cluster} has no workers yet. Waiting for one.")
        yield pool


def require_open_files(seats: int, confined: bool) -> None:
    needed = FILES_A_WORKER + seats * (FILES_A_BOT + FILES_A_SANDBOX * confined)
    if (limit := host_trouble.raise_file_limit()) < needed:
        raise UsageError(
            f"a table of {seats:,} seats needs {needed:,} open files, and the limit here cannot be "
            f"raised above {limit:,}. Raise the hard limit (`ulimit -Hn`), or seat fewer bots."
        )
