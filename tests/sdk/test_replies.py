"""An SDK bot's reply means the same early in its life and late, when it writes with orjson."""

import json
import subprocess
import sys

import pytest

from tests.support import ROOT

BOT = """
import collections, sys
from arena.sdk import Bot

class Price(float):
    pass

class Mine(Bot):
    def decide(self, prompt):
        self.note = str("orjson" in sys.modules)
        return {"type": "say", "value": %s}

Mine.run()
"""
START = {"type": "start", "id": 1, "game": "g", "seat": 0, "players": 2, "bot_seed": 1}
PROMPT = {"type": "turn", "id": 2, "decision": "say", "state": {}, "events": [], "legal": [{}]}


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        ("(1, 2.5, True, None)", [1, 2.5, True, None]),
        ("'é\\n\\U0001f600'", "é\n\U0001f600"),
        ("'\\ud83d'", "\ud83d"),
        ("2**70", 2**70),
        ("{1: 2}", {"1": 2}),
        ("collections.namedtuple('Cell', 'x y')(3, 4)", [3, 4]),
        ("Price(1.5)", 1.5),
        ("float('inf')", float("inf")),
    ],
)
def test_a_value_is_written_alike_throughout(value, meant):
    messages = [START | {"rules": {}, "setup": {}}, *[PROMPT | {"time_ms": 1000}] * 300]
    output = subprocess.check_output(
        [sys.executable, "-c", BOT % value],
        input="".join(json.dumps(message) + "\n" for message in messages).encode(),
        cwd=ROOT,
    )
    _, first, *_, last = map(json.loads, output.splitlines())
    assert (first["note"], last["note"]) == ("False", "True")
    assert first["action"]["value"] == last["action"]["value"] == meant
