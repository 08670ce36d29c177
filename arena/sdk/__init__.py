"""Write a bot in Python: subclass `Bot`, add an `on_<decision>` method or two, call `run()`.

    class Buyer(Bot):
        def on_buy(self, prompt):
            return prompt.find("buy")

    if __name__ == "__main__":
        Buyer.run()

It needs only the standard library, and little of that, because every game waits for a bot's start.
"""

from __future__ import annotations

import json
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from random import Random
    from typing import Any, TypeAlias

    Json: TypeAlias = dict[str, Any]
else:
    Json = dict

__all__ = ["Bot", "Json", "Prompt"]

_LINES_BEFORE_ORJSON = 200
"""orjson is faster, but its import costs as much as several hundred messages."""
_HURRIED = range(500)
"""The values of `time_ms` that leave no time to spare for that import."""
_MAX_METRICS, _MAX_METRIC_NAME = 16, 64
_compact_json = json.JSONEncoder(separators=(",", ":")).encode


class Prompt:
    """A `turn`, `auction` or `trade` message. `message` is the whole message, as a dict."""

    def __init__(self, message: Json) -> None:
        self.message = message
        self.decision: str = message["decision"]
        self.state: Json = message["state"]
        self.events: list[Json] = message["events"]
        self.legal: list[Json] = message["legal"]
        self.open: Json = message.get("open", {})
        self.time_ms: int | None = message.get("time_ms")
        self.fault: Json | None = message.get("fault")

    def find_all(self, kind: str, /, **fields: object) -> list[Json]:
        """The legal actions of this type that have these fields."""
        wanted = fields.items()
        return [each for each in self.legal if each["type"] == kind and wanted <= each.items()]

    def find(self, kind: str, /, **fields: object) -> Json | None:
        """The first legal action of this type that has these fields, or None."""
        return next(iter(self.find_all(kind, **fields)), None)


class Bot:
    """One seat in one game. Every game gets a new instance."""

    reuse = True
    """Set it to False if globals or class attributes carry anything from game to game."""

    metrics: dict[str, float]
    """Assign a dict while deciding, and its numbers go with that reply.

    This class never sets it, so a bot that has another use for the name is not disturbed.
    """

    __assigns_metrics = False
    __metrics_is_code = False
    """Whether the class has a property or a method called `metrics`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.__metrics_is_code = hasattr(getattr(cls, "metrics", None), "__get__")

    def __init__(self, start: Json) -> None:
        self.game: str = start["game"]
        self.seat: int = start["seat"]
        self.players: int = start["players"]
        self.rules: Json = start["rules"]
        self.setup: Json = start["setup"]
        self.clock: Json | None = start.get("clock")
        self.bot_seed: int = start["bot_seed"]
        self.note: str | None = None
        """Text set here while deciding is shown beside that reply in the log and the replay."""
        self._rng: Random | None = None
        self.start()

    @property
    def rng(self) -> Random:
        """Randomness that repeats when the game's seed does."""
        if self._rng is None:
            from random import Random

            self._rng = Random(self.bot_seed)
        return self._rng

    def start(self) -> None:
        """Called once before the first prompt, within the start-up time limit."""

    def decide(self, prompt: Prompt) -> Json | None:
        """The action to play; None is the default. Calls `on_<decision>` if there is one."""
        method = getattr(self, f"on_{prompt.decision}", None)
        return method(prompt) if method else None

    def end(self, message: Json) -> None:
        """Called with the `end` message."""

    def answer(self, message: Json) -> Json:
        """The whole reply to a prompt."""
        self.note = None
        earlier = None if self.__metrics_is_code else getattr(self, "metrics", None)
        action = self.decide(Prompt(message))
        reply = {"id": message["id"], "action": message["legal"][0] if action is None else action}
        if self.note is not None:
            reply["note"] = self.note
        metrics = None if self.__metrics_is_code else getattr(self, "metrics", None)
        if isinstance(metrics, dict):
            # A dict from `start` is kept up to date. One from an earlier decision is stale.
            self.__assigns_metrics |= metrics is not earlier
            stale = self.__assigns_metrics and metrics is earlier
            if not stale and (numbers := _finite_numbers(metrics)):
                reply["metrics"] = numbers
        return reply

    @classmethod
    def run(cls) -> None:
        """Play until stdin closes. From here on `print` goes to stderr, and so to the log."""
        replies, sys.stdout = sys.stdout.buffer, sys.stderr
        decode: Callable[[bytes], Any] = _decode
        encode: Callable[[Json], bytes] = _encode
        bot, lines_to_go = None, _LINES_BEFORE_ORJSON
        for line in sys.stdin.buffer:
            message = decode(line)
            if decode is _decode:
                lines_to_go -= 1
                if lines_to_go < 0 and message.get("time_ms", 0) not in _HURRIED:
                    decode, encode = _quickest_json()
            if message["type"] == "start":
                bot = cls(message)
                reply = {"id": message["id"], "reuse": cls.reuse}
            elif bot and "legal" in message:
                reply = bot.answer(message)
            elif "id" in message:
                reply = {"id": message["id"]}
            else:
                if bot and message["type"] == "end":
                    bot.end(message)
                continue
            replies.write(encode(reply))
            replies.flush()


def _decode(line: bytes) -> Any:
    return json.loads(line.decode())


def _encode(reply: Json) -> bytes:
    return _compact_json(reply).encode() + b"\n"


def _quickest_json() -> tuple[Callable[[bytes], Any], Callable[[Json], bytes]]:
    """A decoder and an encoder: orjson's, if it can be imported."""
    try:
        orjson = __import__("orjson")
        loads, dumps = orjson.loads, orjson.dumps
        options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_PASSTHROUGH_DATACLASS
    except (ImportError, AttributeError):
        return json.loads, _encode

    def encode(reply: Json) -> bytes:
        try:
            line: bytes = dumps(reply, None, options)
        except TypeError:  # such as a named tuple, or a key that is a number
            return _encode(reply)
        return _encode(reply) if b"null" in line else line  # orjson writes NaN as null

    return loads, encode


def _finite_numbers(metrics: dict[Any, Any]) -> dict[str, float]:
    """The entries that the referee would keep. NumPy's numbers count, and become Python's."""
    numbers: dict[str, float] = {}
    for name, value in metrics.items():
        if len(numbers) == _MAX_METRICS:
            break
        if not isinstance(name, str) or len(name) > _MAX_METRIC_NAME:
            continue
        try:
            if not isinstance(value, (bool, str, bytes)) and abs(float(value)) < float("inf"):
                numbers[name] = value if type(value) is int else float(value)
        except (TypeError, ValueError, OverflowError):
            pass
    return numbers
