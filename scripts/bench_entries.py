"""What the drivers of entries cost, through `arena play` and `arena tournament` with defaults.

The cost of a call comes from a game's log: from its first prompt to its first `end`.
`--no-pairs` leaves out the tournament, which takes minutes.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from harness import ARENA, Verdicts, play, seconds_in_play

REPEATS = 9
GAME = """
from arena.games import Decision, Game, Seats

ANSWERS = [{"type": "answer", "value": value} for value in "cd"]

class Turns(Game):
    name, seats = "turns", Seats(2, 2, 2)
    schemas = {"rules": {"properties": {"rounds": {"default": 200}}}}

    def begin(self):
        self.turn, self.said = 0, [[], []]
        return []

    def decision(self):
        over = self.turn == 2 * self.rules["rounds"]
        return None if over else Decision(self.turn % 2, "say", ANSWERS)

    def apply(self, action):
        self.said[self.turn % 2].append(action["value"])
        self.turn += 1
        return []

    def view(self, seat):
        return {"mine": self.said[seat or 0][-50:], "theirs": self.said[1 - (seat or 0)][-50:]}

    def scores(self):
        return [said.count("c") for said in reversed(self.said)]
"""
SDK_BOT = "from arena.sdk import Bot\nBot.run()\n"
FUNCTION = "def copy(mine, theirs):\n    return theirs[-{}] if len(theirs) > 30 else 'c'\n"
PROGRAM = '#include <stdio.h>\nint main(void) { puts("c"); }\n'


def write(folder: Path, files: dict[str, str]) -> Path:
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def game(folder: Path, form: str) -> Path:
    manifest = f'game = "turns.py"\n[entries]\nform = "{form}"\narguments = ["mine", "theirs"]\n'
    return write(folder / form, {"turns.py": GAME, "game.toml": manifest})


def prompt_seconds(game: Path, bot: Path, rounds: int) -> float:
    out = Path(mkdtemp(dir=game.parent))
    [result] = play(game, bot, bot, "--rule", f"rounds={rounds}", out=out)
    assert not any(seat["faults"] for seat in result["seats"])
    return seconds_in_play(result) / (2 * rounds)


def start_seconds(program: Path) -> float:
    began = time.perf_counter()
    for _ in range(1000):
        subprocess.run([program, "[]", "[]"], stdout=subprocess.PIPE, check=True)
    return (time.perf_counter() - began) / 1000


def all_pairs(functions: Path, field: Path, report: Verdicts) -> None:
    began = time.perf_counter()
    options = ["--format", "round-robin", "--score", "points", "--games", "2", "--sandbox"]
    tournament = [*ARENA, "tournament", str(functions), *map(str, field.iterdir()), *options]
    subprocess.run([*tournament, "--out", field.parent / "pairs"], check=True, capture_output=True)
    seconds = time.perf_counter() - began
    report(f"all pairs of 30 confined functions, both ways round, 200 rounds: {seconds:.0f} s")


def main(folder: Path) -> bool:
    report = Verdicts()
    functions, programs = game(folder, "function"), game(folder, "per_move")
    field = write(folder / "field", {f"f{n}.py": FUNCTION.format(n) for n in range(1, 31)})
    manifest = 'name = "sdk"\nrun = "main.py"\nform = "json"\n'
    sdk_bot = write(folder / "sdk", {"main.py": SDK_BOT, "bot.toml": manifest})
    source = write(folder / "c", {"entry.c": PROGRAM}) / "entry.c"
    subprocess.run(["cc", "-O2", "-o", folder / "program", source], check=True)

    if "--no-pairs" not in sys.argv:
        all_pairs(functions, field, report)

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    rounds = [
        (
            prompt_seconds(functions, field / "f1.py", 5000),
            prompt_seconds(functions, sdk_bot, 5000),
            prompt_seconds(programs, source, 500),
            start_seconds(folder / "program"),
        )
        for _ in range(REPEATS)
    ]
    call, prompt, move, start = map(min, zip(*rounds, strict=True))
    for what, ours, other, against, most in (
        ("a call of a Python function", call, prompt, "a prompt to an SDK bot", 1.25),
        ("a move of a once-a-move C entry", move, start, "a bare start", 1.5),
    ):
        figure = f"{ours / other:.2f} times {against} ({ours * 1e6:.0f} µs to {other * 1e6:.0f} µs)"
        report(f"{what} costs {figure}", f"{most} at most", ours / other <= most)
    return report.missed


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
