"""What the measuring scripts share: running the arena as a user would, and reporting."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.logs.reader import read_log

ROOT = Path(__file__).resolve().parent.parent
ARENA = [sys.executable, "-P", "-m", "arena"]
RELEASE = "72f0ee0"
"""The first release, against which speed is measured."""


def unpack_release(into: Path) -> Path:
    into.mkdir(exist_ok=True)
    parts = ["arena", "protocol", "sample_bots"]
    tar = subprocess.check_output(["git", "archive", RELEASE, *parts], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=tar, cwd=into, check=True)
    return into


def play_command(*args: object, out: Path) -> list[str]:
    return [*ARENA, "play", *map(str, args), "--out", str(out), "--json"]


def play(*args: object, out: Path) -> Iterator[dict[str, Any]]:
    """The result of each game of `arena play`, as it comes."""
    with subprocess.Popen(play_command(*args, out=out), stdout=subprocess.PIPE) as run:
        assert run.stdout
        yield from map(json.loads, run.stdout)
    if run.returncode:
        sys.exit(f"arena play ended with status {run.returncode}")


def seconds_in_play(result: dict[str, Any]) -> float:
    """From a game's first prompt to its first `end`, by its log."""
    sent: list[int] = [r["t"] for r in read_log(Path(result["log"])) if r["type"] == "sent"]
    seats = len(result["seats"])
    return (sent[-seats] - sent[seats]) / 1e6


def instant_bot(folder: Path) -> Path:
    program = folder / "instant"
    subprocess.run(["cc", "-O2", "-o", program, ROOT / "scripts/instant_bot.c"], check=True)
    return program


def runs(pid: int, program: Path) -> bool:
    """Whether that process runs that program."""
    try:
        return program.samefile(f"/proc/{pid}/exe")
    except OSError:
        return False


class Verdicts:
    """Prints each figure beside its target, and remembers whether any was missed."""

    def __init__(self) -> None:
        self.missed = False

    def __call__(self, figure: str, target: str = "", met: bool = True) -> None:
        self.missed |= not met
        verdict = f"  [{'ok' if met else 'MISSED'}: {target}]" if target else ""
        print(figure + verdict, flush=True)
