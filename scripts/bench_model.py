"""The forward model's speed, as ratios of CPU time in one run.

    .venv/bin/python scripts/bench_model.py [--rounds 15] [--release DIR] [--no-peer]

The two sides of a ratio take turns, and the median over the rounds is reported. A *step* is a
`decision`, a uniform choice and an `apply`. Copies and samples are made halfway through random
games. The first release comes out of git, unless --release names a copy of it. catanatron is
installed as for bench_catan.py. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from bench_catan import install_peer
from harness import RELEASE, ROOT, Verdicts, unpack_release

from arena.catalog import find_game
from arena.games import Chance, Game, Json
from arena.games.game import seen_by
from arena.sdk.model import Model

GAMES: dict[str, tuple[str, Json]] = {
    "Dots and Boxes": ("dots", {}),
    "Acquire": ("acquire", {}),
    "Catan": ("catan", {}),
    "Monopoly": ("monopoly", {}),
    "Monopoly, classic": ("monopoly", {"edition": "classic"}),
}
PLAYOUTS = {"dots": 100, "acquire": 20, "catan": 4, "monopoly": 3}
COPIES = 300

# Each of these programs reads a game's name, its rules and some seeds on a line. It answers with
# the CPU seconds of a whole playout, of one step and of one copy.
ARENA_PROGRAM = f"""
import json, sys
from random import Random
from time import process_time
from arena.catalog import find_game
from arena.games import Chance

def play(seed, limit):
    game, choose = info.cls(info.seats.usual, rules, Chance(str(seed))), Random(seed).choice
    game.begin()
    for step in range(limit):
        if not (decision := game.decision()):
            return game, step
        game.apply(choose(decision.legal))
    return game, limit

for name, given, seeds in map(json.loads, sys.stdin):
    info = find_game(name)
    rules, started = info.rules(given), process_time()
    lengths = [play(seed, 10**9)[1] for seed in seeds]
    playing = process_time() - started
    game, _ = play(seeds[0], lengths[0] // 2)
    game.chance.take_drawn()
    started = process_time()
    for _ in range({COPIES}):
        game.copy()
    copy = (process_time() - started) / {COPIES}
    print(json.dumps([playing / len(seeds), playing / sum(lengths), copy]), flush=True)
"""
PEER_PROGRAM = f"""
import json, sys
from time import process_time
from catanatron import Color, Game, RandomPlayer

def new(seed):
    return Game([RandomPlayer(colour) for colour in Color], seed=seed)

for _, _, seeds in map(json.loads, sys.stdin):
    lengths, started = [], process_time()
    for game in map(new, seeds):
        game.play()
        lengths.append(len(game.state.actions))
    playing = process_time() - started
    game = new(seeds[0])
    while len(game.state.actions) < lengths[0] // 2 and game.winning_color() is None:
        game.play_tick()
    started = process_time()
    for _ in range({COPIES}):
        game.copy()
    copy = (process_time() - started) / {COPIES}
    print(json.dumps([playing / len(seeds), playing / sum(lengths), copy]), flush=True)
"""
PLAYOUT, STEP, COPY = range(3)


class Child:
    """A process that answers a line of JSON with a line of JSON."""

    def __init__(self, stack: ExitStack, *command: str | Path, cwd: Path = ROOT) -> None:
        pipe = subprocess.PIPE
        self.process = stack.enter_context(
            subprocess.Popen(command, cwd=cwd, stdin=pipe, stdout=pipe, text=True)
        )

    def tell(self, message: object) -> None:
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def ask(self, request: object) -> list[float]:
        self.tell(request)
        assert self.process.stdout
        answer: list[float] = json.loads(self.process.stdout.readline())
        return answer

    def cpu_seconds(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9


def in_turns(title: str, rounds: int, *engines: Child) -> list[list[list[float]]]:
    """By round and by engine, the three times. A first round warms the engines up."""
    name, rules = GAMES[title]
    seeds = (range(1 + n * PLAYOUTS[name], 1 + (n + 1) * PLAYOUTS[name]) for n in range(rounds + 1))
    return [[engine.ask([name, rules, list(some)]) for engine in engines] for some in seeds][1:]


def measure_engines(ours: Child, release: Child, rounds: int, report: Verdicts) -> None:
    for title in GAMES:
        times = in_turns(title, rounds, ours, release)
        steps = median(now[COPY] / now[STEP] for now, _ in times)
        copy, playout = (median(old[n] / now[n] for now, old in times) for n in (COPY, PLAYOUT))
        step_us, copy_us = (median(now[n] for now, _ in times) * 1e6 for n in (STEP, COPY))
        figure = (
            f"{title}: a step takes {step_us:.1f} µs, and a copy {copy_us:.1f} µs, which is "
            f"{steps:.1f} steps and {copy:.1f} times as fast as the release"
        )
        if title == "Dots and Boxes":
            report(figure, "no slower than the release", copy >= 1)
        else:
            report(figure, "at most 3 steps", steps <= 3)
        figure = f"{title}: a playout is {playout:.2f} times as fast as the release"
        report(figure, *(("at least 1.5", playout >= 1.5) if title == "Acquire" else ("", True)))


def measure_peer(ours: Child, peer: Child, rounds: int, report: Verdicts) -> None:
    times = in_turns("Catan", rounds, ours, peer)
    copy = median(other[COPY] / now[COPY] for now, other in times)
    report(f"Catan: a copy is {copy:.1f} times as fast as catanatron's", "at least 3", copy >= 3)
    # The two play different games of very different lengths, so only the sums compare.
    whole = sum(other[PLAYOUT] for _, other in times) / sum(now[PLAYOUT] for now, _ in times)
    report(f"Catan: a playout is {whole:.1f} times as fast", "at least 5", whole >= 5)


def random_game(title: str, seed: int) -> Iterator[tuple[int, Json]]:
    """Seat 0's messages in a random game, each with the number of steps before it."""
    name, rules = GAMES[title]
    info, choose = find_game(name), Random(seed).choice
    game = info.new_game(info.seats.usual, info.rules(rules), Chance(str(seed)))
    events, step = seen_by(0, game.begin()), 0
    start = {"type": "start", "game": name, "seat": 0, "players": game.players}
    yield 0, start | {"rules": game.rules, "setup": game.setup()}
    while decision := game.decision():
        if decision.seat == 0 and not decision.forced:
            prompt: Json = {"type": decision.prompt, "decision": decision.name, "events": events}
            prompt |= {"state": game.view(0), "legal": decision.legal, "open": decision.open}
            yield step, json.loads(json.dumps(prompt))
            events = []
        events += seen_by(0, game.apply(choose(decision.legal)))
        step += 1


def play_out(game: Game, rng: Random) -> None:
    while decision := game.decision():
        game.apply(rng.choice(decision.legal))


def seconds_each(work: Callable[[int], object], count: int) -> float:
    started = process_time()
    for number in range(count):
        work(number)
    return (process_time() - started) / count


def measure_model(title: str, server: Child, rounds: int, report: Verdicts) -> None:
    samples, shares, overheads = [], [], []
    for seed in range(rounds):
        numbered = list(random_game(title, seed))
        start, *prompts = (message for step, message in numbered if step <= numbered[-1][0] / 2)
        if not prompts:
            continue
        model, rng = Model(start), Random(seed)
        server.tell(start)
        for prompt in prompts:
            model.see(prompt)
            server.tell(prompt)
        playouts = PLAYOUTS[start["game"]]
        worlds = [model.sample(number) for number in range(playouts)]
        playout = seconds_each(lambda n: play_out(worlds[n], rng), playouts)  # noqa: B023
        samples.append(seconds_each(model.sample, COPIES))
        shares.append(samples[-1] / playout)

        count = max(1, 2 * playouts // len(prompts[-1]["legal"]))
        request = {"type": "rollouts", "count": count, "seed": seed}
        server.ask(request)  # each side fills its caches first
        model.rollouts(count, seed)
        before = server.cpu_seconds() + process_time()
        server.ask(request)
        over_pipes, started = server.cpu_seconds() + process_time() - before, process_time()
        model.rollouts(count, seed)
        overheads.append(over_pipes / (process_time() - started))
    sample, share, overhead = median(samples) * 1e6, median(shares), median(overheads)
    figure = f"{title}: a sample takes {sample:.1f} µs, or {share:.1%} of a playout"
    report(figure, "10% or 20 µs", share <= 0.1 or sample <= 20)
    figure = f"{title}: rollouts over ARENA_MODEL take {overhead:.2f} times as long as in process"
    report(figure, "at most 1.1", overhead <= 1.1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=15, help="turns that each side takes")
    parser.add_argument("--release", type=Path, help=f"a checkout of {RELEASE}")
    parser.add_argument("--no-peer", action="store_true", help="leave catanatron out")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    report = Verdicts()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # cores may differ in speed
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="bench-model-")))
        tree = options.release or unpack_release(scratch / "release")
        ours = Child(stack, sys.executable, "-c", ARENA_PROGRAM)
        release = Child(stack, sys.executable, "-c", ARENA_PROGRAM, cwd=tree)
        measure_engines(ours, release, options.rounds, report)
        if not options.no_peer:
            peer = Child(stack, install_peer(scratch / "peer"), "-I", "-c", PEER_PROGRAM)
            measure_peer(ours, peer, options.rounds, report)
        server = Child(stack, sys.executable, "-I", ROOT / "arena/sdk/model/__main__.py")
        for title in GAMES:
            measure_model(title, server, options.rounds, report)
    return report.missed


if __name__ == "__main__":
    sys.exit(main())
