"""A driver's side of the protocol, and how values are written for an entry and read from it."""

from __future__ import annotations

import json
import os
import signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, NoReturn

    from arena.sdk import Json

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().raw_decode
_ANSWER = '{"id":%d,"action":{"type":"answer","value":%s}}'


def take_standard_streams() -> tuple[int, int]:
    """Descriptors for messages and replies. The entry gets no stdin, and its stdout is stderr."""
    streams = os.dup(0), os.dup(1)
    os.dup2(nothing := os.open(os.devnull, os.O_RDONLY), 0)
    os.close(nothing)
    os.dup2(2, 1)
    return streams


def as_word(value: Any) -> str:
    """Text as it is, and all else as JSON."""
    return value if isinstance(value, str) else _encode(value)


def listed_value(text: str, legal: Sequence[Json]) -> Any:
    """The listed value that is written as `text`, or else the text itself."""
    values = [one["value"] for one in legal if one["type"] == "answer" and "value" in one]
    if text in values:
        return text
    return next((value for value in values if as_word(value) == text), text)


def exit_like(wait_status: int) -> NoReturn:
    """End as a child did, so that the referee reports the entry's own exit code or signal."""
    if os.WIFSIGNALED(wait_status):
        if (number := os.WTERMSIG(wait_status)) != signal.SIGKILL:
            signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)
    os._exit(os.WEXITSTATUS(wait_status))


def fail(reason: str, status: int = 1) -> NoReturn:
    os.write(2, f"{reason}\n".encode(errors="replace"))
    os._exit(status)


class DriverConversation:
    def __init__(self, messages: int, replies: int, arguments: Sequence[str]) -> None:
        self._messages, self._replies = messages, replies
        self._arguments = arguments
        self.unread = b""
        """What has come after the last message, such as the next game's `start`."""

    def receive(self) -> Json:
        """The next message. The process ends when its input does."""
        pieces = [self.unread]
        while b"\n" not in pieces[-1]:
            pieces.append(os.read(self._messages, 1 << 16))
            if not pieces[-1]:
                os._exit(0)
        line, _, self.unread = b"".join(pieces).partition(b"\n")
        message: Json = _decode(line.decode())[0]
        return message

    def reply(self, reply: Json) -> None:
        self._write(_encode(reply))

    def _write(self, text: str) -> None:
        line = (text + "\n").encode(errors="replace")
        while line:
            line = line[os.write(self._replies, line) :]

    def play(self, answer: Callable[[list[Any]], Any]) -> None:
        """Answer each prompt until the game ends. `answer` gets the values of the arguments."""
        while "legal" in (prompt := self.receive()):
            state = prompt["state"]
            value = answer([state[key] for key in self._arguments])
            if isinstance(value, str):
                value = listed_value(value, prompt["legal"])
            self._write(_ANSWER % (prompt["id"], _encode(value)))
