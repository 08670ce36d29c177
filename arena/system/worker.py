"""A child process that runs tasks, and that nothing started by a task can outlive.

A task is a module-level `async def task(report, *args)`. It runs under trio in the worker, and
each `report(item)` reaches the owner's `on_report` soon after the task next yields to trio.
Arguments, reports and results are pickled.
The worker shares its owner's stdin and stderr; what it prints on stdout goes to stderr.
"""

import gc
import os
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Self, TypeVar

import trio

from arena.errors import HostTrouble
from arena.system import host_trouble, keeper
from arena.system.worker_loop import PicklePipe
from arena.system.worker_loop import SendReport as SendReport
from arena.system.worker_loop import WorkerDied as WorkerDied

T = TypeVar("T")

SHORT_RUN_SECONDS = 1
"""How long a forked keeper waits before it starts a fresh Python, to give back its memory."""


class Worker:
    """A process that runs one task at a time until `close`. No event loop or thread owns it."""

    def __init__(self, *, forked: bool = False) -> None:
        """A `forked` one is ready at once, with all that is imported here: see `can_fork`."""
        host_trouble.raise_file_limit()
        ends: list[int] = []
        try:
            for _ in range(3):
                ends += os.pipe()
            requests, ours_out, ours_in, answers, owner_pipe, self._owner_pipe = ends
            theirs = (requests, answers, owner_pipe)
            self._wait = (_fork_keeper if forked else _spawn_keeper)(*theirs)
        except OSError as error:
            for descriptor in ends:
                os.close(descriptor)
            host_trouble.raise_if_trouble(error, "start a worker process")
            raise HostTrouble(f"cannot start a worker process: {error.strerror}") from error
        for descriptor in theirs:
            os.close(descriptor)
        self._pipe = PicklePipe(ours_in, ours_out)
        self._open = True

    async def run(
        self, task: Callable[..., Awaitable[T]], *args: object, on_report: SendReport | None = None
    ) -> T:
        """Run a task to its end. If this is cancelled or `on_report` raises, close the worker."""
        self._pipe.send((task, args))
        while True:
            kind, value = await self._pipe.receive()
            if kind == "result":
                result: T = value
                return result
            if kind == "error":
                raise value
            if on_report:
                on_report(value)

    def close(self) -> None:
        """End the worker and all that it started. They are gone when this returns."""
        if self._open:
            self._open = False
            self._close_pipes()
            self._wait()

    def _close_pipes(self) -> None:
        for descriptor in (self._owner_pipe, self._pipe.incoming, self._pipe.outgoing):
            os.close(descriptor)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def can_fork() -> bool:
    """Whether a copy of this process would be sound: it has no other thread, no event loop, and no
    child that the copy might try to talk to. macOS's own libraries are never safe to fork.
    """
    alone = sys.platform == "linux" and threading.active_count() == 1
    return alone and not trio.lowlevel.in_trio_run() and not _has_children()


def _has_children() -> bool:
    with suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return False


def _keeper_command(*descriptors: int) -> list[str]:
    return [sys.executable, "-P", "-m", "arena.system.keeper", *map(str, descriptors)]


def _spawn_keeper(*pipes: int) -> Callable[[], object]:
    """Returns a function that waits for the keeper's end."""
    command = _keeper_command(*pipes)
    return subprocess.Popen(command, stdout=2, pass_fds=pipes, start_new_session=True).wait


def _fork_keeper(requests: int, answers: int, owner_pipe: int) -> Callable[[], object]:
    """As `_spawn_keeper`. If the worker lasts, its keeper becomes a small program."""
    sys.stdout.flush()
    with warnings.catch_warnings(action="ignore"):  # numpy's idle threads are safe to fork
        if pid := os.fork():
            return partial(os.waitpid, pid, 0)
    try:
        gc.freeze()  # or a dead file object could close a descriptor that has been used again
        os.setsid()
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        kept = [2, *sorted((requests, answers, owner_pipe)), os.sysconf("SC_OPEN_MAX")]
        for low, high in pairwise(kept):
            os.closerange(low + 1, high)
        pipes = keeper.split(requests, answers, owner_pipe), owner_pipe
        if not keeper.any_closes(*pipes, seconds=SHORT_RUN_SECONDS):
            for descriptor in pipes:
                os.set_inheritable(descriptor, True)
            with suppress(OSError):
                os.execv(sys.executable, _keeper_command(*pipes))
        keeper.keep(*pipes)
    finally:
        os._exit(1)


def run_task(
    task: Callable[..., Awaitable[T]], *args: object, on_report: SendReport | None = None
) -> T:
    """Run one task in a worker of its own, for a caller that has no event loop."""
    with Worker(forked=can_fork()) as worker, host_trouble.trying_to("run a worker process"):
        return trio.run(lambda: worker.run(task, *args, on_report=on_report))
