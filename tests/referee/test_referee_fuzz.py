"""Whatever a referee program prints, its game is played or is void with a clear cause."""

import json
import os
from collections import Counter
from pathlib import Path
from random import Random

from arena.bots.resolve import resolve_bots
from arena.catalog import find_game
from arena.games import Refused
from arena.games.chance import derive
from arena.logs.reader import read_log
from arena.referee.rules_program.answers import BadAnswer, read_verdict
from arena.referee.rules_program.build import built_referee
from arena.text import printable
from tests.logs.test_fuzz import spoil_bytes, spoil_value

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
REFEREE = """
import json, sys
by_seed = json.load(open("answers.json"))
for line in sys.stdin:
    if (message := json.loads(line))["type"] == "begin":
        answers = iter(by_seed[message["seed"]])
    sys.stdout.buffer.write(bytes.fromhex(next(answers)) + b"\\n")
    sys.stdout.flush()
"""
ASK = {"seat": 0, "decision": "go", "legal": [{"type": "a"}, {"type": "b"}], "prompt": "turn"}
SECRET = {"seats": [1], "event": {"type": "deal", "card": 3}, "public": {"type": "deal"}}
FIRST = {
    "setup": {"size": 2},
    "state": {"round": 0},
    "events": [{"type": "hello"}, SECRET],
    "scores": [0, 0],
    "secrets": {"card": 3},
    "asks": [ASK, ASK | {"seat": 1, "state": {"mine": 3}, "open": {"b": {"min": 1}}}],
}
LAST = {"state": {}, "scores": [1.5, 0], "ranks": [1, 2], "reason": "finished", "asks": []}


def spoiled(answer, rng):
    answer = json.loads(json.dumps(answer))
    if rng.random() < 0.25:
        return spoil_bytes(json.dumps(answer).encode(), rng).replace(b"\n", b"").strip() or b"?"
    spoil_value(answer, rng)
    return json.dumps(answer).encode()


def test_any_answer_is_played_or_voids_the_game_and_blames_no_bot(played, tmp_path):
    rng, by_seed = Random(1), {}
    for number in range(ROUNDS):
        lines = [json.dumps(FIRST).encode(), json.dumps(LAST).encode()]
        place = rng.random() < 0.3
        lines[place] = spoiled((FIRST, LAST)[place], rng)
        by_seed[derive("referee", f"seed-{number}").hex()] = [line.hex() for line in lines]
    (tmp_path / "answers.json").write_text(json.dumps(by_seed))
    (tmp_path / "referee.py").write_text(REFEREE)
    (tmp_path / "game.toml").write_text(
        'name = "odd"\nrun = "python3 -S referee.py"\nseats = [2, 2, 2]'
    )
    game = find_game(str(tmp_path))
    bots = resolve_bots(["default", "default"], game)
    outcomes = played(str(tmp_path), bots, games=ROUNDS, referee=built_referee(game))
    for outcome in outcomes:
        assert not any(seat.faults for seat in outcome.seats), outcome
        assert [*read_log(Path(outcome.log))][-1]["type"] == "result"
        if error := outcome.error:
            assert "gave a bad answer to" in error and "Traceback" not in error, error
            assert printable(error, keep="\n") == error and len(error) < 600
    reasons = Counter(outcome.reason for outcome in outcomes)
    assert min(reasons["void"], reasons["finished"]) > ROUNDS / 10


def test_any_answer_to_admit_is_an_action_a_refusal_or_a_bad_answer():
    rng, seen = Random(1), Counter()
    for _ in range(10 * ROUNDS):
        answer = rng.choice([{"action": {"type": "b", "n": 2}}, {"refused": "too many"}])
        try:
            assert isinstance(read_verdict(spoiled(answer, rng))["type"], str)
            seen["action"] += 1
        except (Refused, BadAnswer) as error:
            seen[type(error).__name__] += 1
    assert set(seen) == {"action", "Refused", "BadAnswer"}
