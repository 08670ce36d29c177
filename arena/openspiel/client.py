"""Calls OpenSpiel in this process's one child, which is started when it is first needed."""

import atexit
import os
import pickle
import re
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, cast

from arena.errors import UsageError
from arena.openspiel.engine import CALL_SECONDS
from arena.openspiel.messages import (
    ChanceNode,
    Facts,
    History,
    Move,
    PlayerNode,
    Registration,
    Setting,
)
from arena.system import processes
from arena.system.extras import how_to_install
from arena.text import printable, shorten


class OpenSpielFailed(Exception):
    """OpenSpiel raised an error, crashed or hung. The next call does not suffer from it."""


@cache
def registrations() -> dict[str, Registration]:
    return cast(dict[str, Registration], _call("registrations"))


@lru_cache(maxsize=64)
def facts(setting: Setting) -> Facts:
    return cast(Facts, _call("facts", setting))


@dataclass(frozen=True)
class EnginePosition:
    """A position of a game, with what OpenSpiel says of it."""

    setting: Setting
    history: History
    node: ChanceNode | PlayerNode
    key: int
    """What the engine keeps the position under."""

    @classmethod
    def at(cls, setting: Setting, history: History) -> "EnginePosition":
        key = next(_keys)
        return cls(setting, history, _call("node_at", setting, history, key), key)

    def after(self, move: Move) -> "EnginePosition":
        history, key = (*self.history, move), next(_keys)
        if node := _call("node_after", self.key, move, key):
            return EnginePosition(self.setting, history, node, key)
        return EnginePosition.at(self.setting, history)

    def redealt(self, player: int, seed: int) -> "EnginePosition":
        """Another position that `player` cannot tell from this one, if one is found."""
        history = _call("redeal", self.setting, self.history, player, seed)
        return self if history == self.history else EnginePosition.at(self.setting, history)


class _Engine:
    def __init__(self) -> None:
        self._stderr = TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "arena.openspiel.engine"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            start_new_session=True,  # Ctrl-C is for the arena to handle
        )
        processes.spared.add(self.process.pid)

    def ask(self, call: str, arguments: tuple[object, ...]) -> tuple[str, Any]:
        """The engine's answer; or `killed`, or `crashed` with the cause."""
        assert self.process.stdin
        assert self.process.stdout
        printed = os.fstat(self._stderr.fileno()).st_size
        try:
            pickle.dump((call, arguments), self.process.stdin)
            self.process.stdin.flush()
            return cast(tuple[str, Any], pickle.load(self.process.stdout))
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            status = self.process.wait()  # it is 0 if other code has reaped the process
        if status in (0, -signal.SIGKILL):
            return "killed", "its process was killed"
        if status == -signal.SIGPROF:
            return "crashed", f"it did not answer in {CALL_SECONDS} s of CPU time"
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        said = os.pread(self._stderr.fileno(), 4096, printed).decode(errors="replace").strip()
        return "crashed", f"it crashed ({how})" + (f", saying: {said}" if said else "")

    def close(self) -> None:
        processes.spared.discard(self.process.pid)
        self.process.kill()
        with suppress(BrokenPipeError), self._stderr, self.process:
            pass


_engine: _Engine | None = None
_lock = Lock()
_keys = count()


def _call(call: str, *arguments: object) -> Any:
    with _lock:
        kind, value = _ask(call, arguments)
        if kind == "killed":  # not for anything that this call did
            kind, value = _ask(call, arguments)
    if kind == "missing":
        raise UsageError(
            f"OpenSpiel's games need an extra ({value}). {how_to_install('openspiel')}"
        )
    if kind != "result":
        without_folders = re.sub(r"\S*/(\w+\.(?:cc|h):\d+)", r"\1", value)
        raise OpenSpielFailed(shorten(printable(" ".join(without_folders.split())), 300))
    return value


def _ask(call: str, arguments: tuple[object, ...]) -> tuple[str, Any]:
    global _engine
    _engine = _engine or _Engine()
    try:
        answer = _engine.ask(call, arguments)
    except BaseException:
        _stop()  # its answer would be taken for the next call's
        raise
    if answer[0] in ("killed", "crashed"):
        _stop()
    return answer


@atexit.register
def _stop() -> None:
    global _engine
    if _engine:
        _engine.close()
        _engine = None
