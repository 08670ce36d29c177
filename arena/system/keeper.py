"""The program behind a `Worker`. It forks: the child works, and the parent cleans up after it.

The parent, the keeper, holds one end of `owner_pipe`. The other end closes when the worker's owner
is done or dies, even by SIGKILL. Then, or when the worker itself dies, the keeper kills every
descendant. The keeper has its own session, so no signal meant for the owner's group reaches it.
"""

import os
import select
import signal
import sys

from arena.system import processes

GRACE_SECONDS = 0.5
"""The time that the worker gets to close its log before it is killed."""


def split(requests: int, answers: int, owner_pipe: int) -> int:
    """Fork the worker. Returns, in the keeper alone, a pipe that closes when the worker is gone."""
    processes.adopt_orphans()
    try:
        worker_gone, worker_alive = os.pipe()
        child = os.fork()
    except OSError as error:
        print(f"arena: cannot start a worker process: {error.strerror}", file=sys.stderr)
        os._exit(1)
    if child == 0:
        from arena.system.worker_loop import serve

        processes.adopt_orphans()
        serve(requests, answers, owner_pipe)
    for descriptor in (requests, answers, worker_alive):
        os.close(descriptor)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    return worker_gone


def any_closes(*pipes: int, seconds: float | None = None) -> bool:
    """Wait until the other end of one of the pipes is closed. False if `seconds` pass first."""
    watch = select.poll()
    for pipe in pipes:
        watch.register(pipe, select.POLLIN)
    return bool(watch.poll(seconds and seconds * 1000))


def keep(worker_gone: int, owner_pipe: int) -> None:
    any_closes(worker_gone, owner_pipe)
    any_closes(worker_gone, seconds=GRACE_SECONDS)
    processes.end_descendants()
    os._exit(0)


if __name__ == "__main__":
    *pipes, owners = map(int, sys.argv[1:])
    # A keeper that was forked has its worker already, and is given only that worker's pipe.
    keep(pipes[0] if len(pipes) == 1 else split(pipes[0], pipes[1], owners), owners)
