"""Plays jobs on a Dask cluster. Each task runs the same worker process as a local game does."""

import logging
import pickle
import secrets
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import trio

from arena.bots.bot import Bot
from arena.catalog import find_game
from arena.errors import ArenaError, HostTrouble, UsageError
from arena.referee.terms import Terms
from arena.runner.job import Job
from arena.runner.pool import OnResult, Pool
from arena.runner.remote import cast_of, pack_game, play_remotely
from arena.runner.shipping import pack
from arena.system.extras import how_to_install
from arena.text import shorten

CONNECT_SECONDS = 15
LEAST_IN_FLIGHT = 256
"""Jobs handed to the scheduler at a time, so that workers who join late find some waiting."""
MOST_DEATHS = 12
"""Workers that may die while they hold one job, before the run gives up."""

_TLS_HINT = (
    "For tls://, set DASK_DISTRIBUTED__COMM__TLS__CA_FILE, …__TLS__CLIENT__CERT and "
    "…__TLS__CLIENT__KEY to PEM files."
)


class SchedulerLost(HostTrouble):
    """The scheduler has gone, and the jobs that it held with it."""


class ClusterPool(Pool):
    """`payloads` holds each bot's archive under its digest, and a game's files under its path."""

    def __init__(self, client: Any, payloads: dict[str, bytes]) -> None:
        self.workers = sum(client.nthreads().values())
        self.size = max(LEAST_IN_FLIGHT, 2 * self.workers)
        self._client = client
        self._run = secrets.token_hex(8)
        self._version = version("koth-arena")
        self._payloads = payloads
        self._sent = {name: self._send(data) for name, data in payloads.items()}

    def holds(self, name: str) -> bool:
        return name in self._payloads

    def supply(self, name: str, data: bytes) -> None:
        with _explained(self._client):
            self._sent[name] = self._send(data)
        self._payloads[name] = data

    def withdraw(self, name: str) -> None:
        """Dask deletes a payload once nothing refers to it."""
        self._payloads.pop(name, None)
        self._sent.pop(name, None)

    async def play(self, job: Job, on_result: OnResult) -> None:
        with _explained(self._client):
            played = await self._play_despite_deaths(job)
        for fixture, outcome, log in played:
            path = Path(job.logs, fixture.log_name)
            if log is not None:
                _write(path, log)
            on_result(job, fixture, replace(outcome, log=None if log is None else str(path)))

    async def _play_despite_deaths(self, job: Job) -> Any:
        """Dask gives a task up once a few workers have died with it, even if it was only queued."""
        from distributed import KilledWorker

        needed = [job.terms.game, *(bot.digest for bot in cast_of(job))]
        order = pickle.dumps(job)  # so that Dask does not look inside, nor the scheduler load it
        deaths = 0
        while deaths < MOST_DEATHS:
            payloads = {name: self._payload(name) for name in needed if name in self._payloads}
            future = self._client.submit(
                play_remotely, self._version, self._run, order, payloads, pure=False
            )
            try:
                return await _result(future)
            except KilledWorker as killed:
                deaths += killed.allowed_failures + 1
        names = ", ".join(dict.fromkeys(bot.name for bot in cast_of(job)))
        raise HostTrouble(
            f"{deaths} of the cluster's workers died over the job with game "
            f"{job.fixtures[0].number} ({names}). Are they out of memory, or does a bot kill them? "
            "See their logs. Finished games are kept."
        )

    def _payload(self, name: str) -> Any:
        if self._sent[name].status in ("error", "cancelled"):  # Dask has given it up too
            self._sent[name] = self._send(self._payloads[name])
        return self._sent[name]

    def _send(self, data: bytes) -> Any:
        """A task is run again if its worker dies, whereas scattered data would die with it."""
        with warnings.catch_warnings(action="ignore"):  # Dask frowns on large arguments
            return self._client.submit(bytes, data, key=f"payload-{secrets.token_hex(16)}")


@contextmanager
def open_cluster(address: str, terms: Terms, bots: Iterable[Bot]) -> Iterator[ClusterPool]:
    """A pool for games under these terms between these bots. It works in any event loop."""
    distinct = {bot.digest: bot for bot in (*bots, terms.stand_in) if bot and not bot.address}
    payloads = {digest: pack(bot) for digest, bot in distinct.items()}
    if packed := pack_game(find_game(terms.game)):
        payloads[terms.game] = packed
    with connect(address) as client:
        with _explained(client):
            pool = ClusterPool(client, payloads)
        yield pool


def check_address(address: str) -> Any:
    """Refuse what could never connect. Returns Dask's security settings for the address."""
    try:
        import distributed
    except ImportError:
        raise UsageError(f"--cluster needs Dask. {how_to_install('cluster')}") from None
    for name in ("distributed", "distributed.client"):  # their errors reach us as exceptions
        logging.getLogger(name).setLevel(logging.CRITICAL)
    scheme, _, place = address.rpartition("://")
    host, _, port = place.rpartition(":")
    if scheme not in ("", "tcp", "tls") or not (host and port.isdecimal() and int(port) < 1 << 16):
        raise UsageError(
            f"--cluster takes tcp://HOST:PORT or tls://HOST:PORT, not {shorten(address, 80)!r}"
        )
    return _security(distributed, scheme == "tls")


def connect(address: str) -> Any:
    security = check_address(address)
    dask: Any = import_module("distributed")
    try:
        return dask.Client(
            address, timeout=CONNECT_SECONDS, set_as_default=False, security=security
        )
    except OSError as error:
        cause = shorten(str(error.__cause__ or error).rpartition(">: ")[2].rstrip("."), 200)
        tls = address.startswith("tls://")
        hint = "Does it trust your certificate?" if tls else "Does it need tls://?"
        raise ArenaError(
            f"cannot reach the scheduler at {address}: {cause}. Is it running? {hint}"
        ) from None


def _security(dask: Any, tls: bool) -> Any:
    """Check the TLS settings first: a client with bad ones takes long to shut down."""
    try:
        security = dask.Security()
        context = security.get_connection_args("client")["ssl_context"]
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot load Dask's certificates: {error}. {_TLS_HINT}") from None
    if tls and not context:
        raise UsageError(_TLS_HINT)
    if security.require_encryption and not tls:
        raise UsageError("Dask is set to require encryption, so --cluster needs a tls:// address")
    return security


async def _result(future: Any) -> Any:
    done, token = trio.Event(), trio.lowlevel.current_trio_token()

    def wake(_: object) -> None:
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(done.set)

    future.add_done_callback(wake)
    while not done.is_set():
        # Dask does not cancel a job that was sent just as the connection fell.
        if future.client.status != "running":
            raise CancelledError("the connection to the scheduler was lost")
        with trio.move_on_after(1):
            await done.wait()
    return await trio.to_thread.run_sync(future.result, abandon_on_cancel=True)


def _write(path: Path, log: bytes) -> None:
    try:
        path.write_bytes(log)
    except OSError as error:
        why = f"cannot write {path}: {error.strerror}. Finished games are kept."
        raise HostTrouble(why) from error


@contextmanager
def _explained(client: Any) -> Iterator[None]:
    """Whatever goes wrong on other machines is a line for the host, not a traceback."""
    try:
        yield
    except ArenaError:
        raise
    except Exception as error:
        from distributed.comm.core import CommClosedError

        lost = isinstance(error, CancelledError | CommClosedError) or client.status != "running"
        cause = getattr(error, "reason", None) or f"{type(error).__name__}: {error}"
        cause = shorten(" ".join(str(cause).split()).rstrip("."), 400)
        kind = SchedulerLost if lost else HostTrouble
        raise kind(f"the cluster failed: {cause}. Finished games are kept.") from error
