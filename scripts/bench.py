"""The referee's speed and memory, as ratios taken side by side on one core (Linux).

Every figure is of the shipped command with its default options: rules, clocks and logs are on.
Each side is timed several times in turn, and the fastest of each are compared.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from harness import ARENA, ROOT, Verdicts, instant_bot, play_command, unpack_release

from arena.bots.resolve import resolve_bot
from arena.catalog import find_game
from arena.system.processes import descendants

CORES = os.sched_getaffinity(0)
REPEATS = 7
ROUND_TRIPS = 200_000
# game: seats, games in a timed run, and the most round trips that a prompt may cost
GAMES = {"dots": (2, 800, 4.5), "monopoly": (4, 80, 6), "acquire": (4, 300, 0), "catan": (4, 20, 0)}

TYPER_PROGRAM = """
import typer

def main(name: str):
    "A bare program."

typer.run(main)
"""
CONNECTX = """
import sys, time
sys.path.insert(0, sys.argv[1])
from kaggle_environments import make

env, decisions, began = make("connectx"), 0, time.perf_counter()
for _ in range(30):
    decisions += len(env.run(["random", "random"])) - 1
print((time.perf_counter() - began) / decisions)
"""


def fastest(measure: Callable[[], float]) -> Callable[[], float]:
    """A timer that measures once more, and gives the least so far."""
    times = []

    def timer() -> float:
        times.append(measure())
        return min(times)

    return timer


def in_turn(*timers: Callable[[], float], repeats: int = REPEATS) -> list[float]:
    """What each timer gives after they have all been called in turn, again and again."""
    return [[timer() for timer in timers] for _ in range(repeats)][-1]


def seconds(command: list[str], stdin: bytes = b"", **options: Any) -> float:
    began = time.perf_counter()
    subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, check=True, **options)
    return time.perf_counter() - began


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.bot = instant_bot(folder)
        self.report = Verdicts()

    def round_trip(self) -> float:
        """Seconds for a bare write of 300 bytes to the bot, and the read of its reply."""
        prompt = b'{"type":"turn","id":1,"legal":[{"type":"draw","line":0}],"pad":"'
        prompt = prompt.ljust(297, b"x") + b'"}\n'
        with subprocess.Popen(self.bot, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
            assert bot.stdin and bot.stdout
            to_bot, from_bot = bot.stdin.fileno(), bot.stdout.fileno()
            began = time.perf_counter()
            for _ in range(ROUND_TRIPS):
                os.write(to_bot, prompt)
                os.read(from_bot, 4096)
            return (time.perf_counter() - began) / ROUND_TRIPS

    def command(self, game: str, games: int, bot: object = None) -> list[str]:
        bots = [bot or self.bot] * GAMES[game][0]
        out = Path(mkdtemp(dir=self.folder))
        return play_command(game, *bots, "--games", games, "--seed", "bench", out=out)

    def prompt(self, game: str, bot: object = None) -> Callable[[], float]:
        """A timer of the seconds that a prompt costs, from the fastest runs so far.

        That is a long series less a single game, so that the arena's own start is left out.
        """
        best = dict.fromkeys((1, GAMES[game][1]), (inf, 0))

        def timer() -> float:
            for games in best:
                best[games] = min(best[games], self.series(game, games, bot))
            (start, few), (whole, many) = best.values()
            return (whole - start) / (many - few)

        return timer

    def series(self, game: str, games: int, bot: object) -> tuple[float, int]:
        """The seconds that it takes, and its prompts."""
        began = time.perf_counter()
        output = subprocess.check_output(self.command(game, games, bot))
        spent = time.perf_counter() - began
        results = [json.loads(line) for line in output.splitlines()]
        assert not any(seat["faults"] for result in results for seat in result["seats"])
        return spent, sum(result["prompts"] for result in results)

    def prompts(self) -> None:
        for game, (_, _, most) in GAMES.items():
            bare, ours = in_turn(fastest(self.round_trip), self.prompt(game))
            self.report(
                f"{game}: a prompt costs {ours / bare:.1f} round trips "
                f"({ours * 1e6:.1f} µs against {bare * 1e6:.1f} µs)",
                f"{most} at most" if most else "",
                not most or ours / bare <= most,
            )

    def python(self) -> None:
        bare, ours = in_turn(fastest(self.round_trip), self.prompt("monopoly", "default"))
        figure = f"monopoly with a Python SDK bot: a prompt costs {ours / bare:.1f} round trips"
        self.report(figure, "9 at most", ours / bare <= 9)

    def game(self) -> None:
        bare, as_json, as_table = in_turn(
            fastest(partial(seconds, [sys.executable, "-c", "import trio, orjson, typer"])),
            fastest(lambda: seconds(self.command("dots", 1))),
            fastest(lambda: seconds([w for w in self.command("dots", 1) if w != "--json"])),
            repeats=20,
        )
        for form, ours in (("JSON", as_json), ("a table", as_table)):
            figure = f"{ours / bare:.2f} times importing trio, orjson and typer ({ours:.2f} s)"
            self.report(f"one game of dots, as {form}: {figure}", "2 at most", ours / bare <= 2)

    def tournament(self) -> None:
        """The README's tournament, on every core. The fastest runs of each seed are added up."""

        def run(tree: Path, seed: int) -> float:
            command = [*ARENA, "tournament", "monopoly", "--seed", str(seed)]
            return seconds(
                command,
                env=os.environ | {"PYTHONPATH": str(tree)},
                cwd=mkdtemp(dir=self.folder),
                preexec_fn=partial(os.sched_setaffinity, 0, CORES),
            )

        trees = unpack_release(self.folder / "release"), ROOT
        timers = [fastest(partial(run, tree, seed)) for seed in range(1, 6) for tree in trees]
        times = in_turn(*timers, repeats=3)
        theirs, ours = fmean(times[::2]), fmean(times[1::2])
        figure = f"{theirs / ours:.2f} times as fast as the first release ({ours:.1f} s)"
        self.report(f"the README's tournament is {figure}", "1.5 at least", theirs / ours >= 1.5)

    def tcp(self) -> None:
        def serve() -> None:
            with suppress(OSError):
                while True:
                    with listener.accept()[0] as connection:
                        subprocess.Popen(
                            self.bot, stdin=connection.fileno(), stdout=connection.fileno()
                        )

        with socket.create_server(("127.0.0.1", 0)) as listener:
            threading.Thread(target=serve, daemon=True).start()
            address = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
            pipe, tcp = in_turn(self.prompt("dots"), self.prompt("dots", address))
        figure = f"{tcp / pipe:.2f} times one over a pipe ({tcp * 1e6:.0f} µs to {pipe * 1e6:.0f})"
        self.report(f"a prompt over TCP costs {figure}", "1.5 at most", tcp / pipe <= 1.5)

    def kaggle(self) -> None:
        library = self.folder / "kaggle"
        install = [sys.executable, "-m", "pip", "-qq", "install", "--target", str(library)]
        subprocess.run([*install, "--no-deps", "kaggle-environments"], check=True)
        subprocess.run([*install, "requests"], check=True)

        def connectx() -> float:
            output = subprocess.check_output([sys.executable, "-c", CONNECTX, library])
            return float(output.split()[-1])

        timers = (fastest(connectx), self.prompt("dots"), self.prompt("dots", "random"))
        theirs, ours, in_python = in_turn(*timers)
        self.report(
            f"dots makes {theirs / ours:.0f} times the decisions a second of kaggle-environments' "
            f"connectx, a different game ({1 / ours:,.0f} against {1 / theirs:,.0f})"
        )
        self.report(f"  with two Python bots instead of C: {theirs / in_python:.0f} times")

    def starts(self) -> None:
        bare, ours = in_turn(
            fastest(partial(seconds, [sys.executable, "-c", TYPER_PROGRAM, "--help"])),
            fastest(partial(seconds, [*ARENA, "--help"])),
            repeats=15,
        )
        figure = f"{ours / bare:.2f} times a bare Typer program's ({ours * 1000:.0f} ms)"
        self.report(f"arena --help: {figure}", "1.5 at most", ours / bare <= 1.5)

        bot = resolve_bot("default", find_game("dots"))
        start = b'{"type":"start","id":1,"game":"dots","seat":0,"players":2,"rules":{},"setup":{},"bot_seed":1}\n'  # noqa: E501
        bare, ours = in_turn(
            fastest(partial(seconds, [sys.executable, "-c", "import json"])),
            fastest(
                partial(seconds, list(bot.run), start, env={**os.environ, **bot.env}, cwd=bot.cwd)
            ),
            repeats=30,
        )
        figure = f"{ours / bare:.2f} times `import json` ({ours * 1000:.0f} ms)"
        self.report(f"an SDK bot's start: {figure}", "2 at most", ours / bare <= 2)

    def memory(self) -> None:
        small, large = (self.peak_memory(games) for games in (1000, 10_000))
        self.report(
            f"memory of the arena and its worker together: {small:.0f} MB over 1,000 games, "
            f"{large:.0f} MB over 10,000",
            "under 100 MB, and flat",
            large < 100 and large < 1.1 * small,
        )

    def peak_memory(self, games: int) -> float:
        """The greatest sum of the resident memory of the arena, its keeper and its worker, in MB.

        Their other children are left out: until it has begun its program, one shares their pages.
        """
        peak = 0
        with subprocess.Popen(self.command("dots", games), stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                pages = 0
                for pid in [run.pid, *descendants(run.pid)[:2]]:
                    with suppress(OSError):
                        pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
                peak = max(peak, pages)
                time.sleep(0.1)
        return peak * os.sysconf("SC_PAGE_SIZE") / 1e6


def main() -> int:
    parts = ["prompts", "python", "game", "tournament", "tcp", "kaggle", "starts", "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    args = parser.parse_args()
    os.sched_setaffinity(0, {max(CORES)})
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for part in args.only or parts:
            getattr(bench, part)()
    return bench.report.missed


if __name__ == "__main__":
    sys.exit(main())
