"""What `arena tune` prints."""

import os
from collections.abc import Sequence

import orjson

from arena.bots.variants.params import written
from arena.catalog import find_game
from arena.cli.output.comparison_report import print_comparison
from arena.cli.output.console import command, console, say, table
from arena.contest.tuning.plan import TuningPlan
from arena.contest.tuning.ranges import Range
from arena.games import Json
from arena.results.scoring import Scoring
from arena.text import counted

_ADVICE = {
    "stronger": "Keep these values, by making them the defaults:",
    "weaker": "Keep the starting values. The search found:",
    "equal": "No gain was shown, so keep the starting values. The search found:",
    "undecided": "No gain was shown in these games, so try more --games. The search found:",
}


def print_tuning(result: Json, ranges: Sequence[Range], scoring: Scoring) -> None:
    search, found = result["search"], result["params"]
    say(f"{result['bot']}, after a search of {counted(search['games'], 'game')}:\n", "bold")
    rows = table("parameter", ">start", ">tuned", "range", "")
    for it in ranges:
        span = f"{it.least} to {it.most}{', integers' * it.whole}"
        rows.add_row(it.name, str(it.start), str(found[it.name]), span, _remark(it, found[it.name]))
    console().print(rows)
    say()
    if search["forfeits"]:
        say(f"Candidates forfeited {counted(search['forfeits'], 'time')} in the search.", "yellow")
    if not search["play_varied"]:
        say("No value changed a single move. Does the bot read these variables?", "yellow")
    if not result["comparison"]:
        say("The search ended at the starting values: keep them.", "bold")
        return
    print_comparison(result["comparison"], scoring)
    say(f"\n{_ADVICE[result['verdict']]}\n  {written(found)}")


def compare_command(plan: TuningPlan, found: Json) -> str:
    """The `compare` of the values found with the starting ones, under the default clock."""

    def relative(argument: str) -> str:
        return argument.replace(f"{os.getcwd()}/", "./", 1) if argument[:1] == "/" else argument

    game = find_game(plan.terms.game)
    bots = (plan.bot.with_params(values).argument for values in (found, plan.start))
    words = ["compare", relative(game.source), *map(relative, bots), "--score", plan.scoring.score]
    words += (f"--against={relative(rival.argument)}" for rival in plan.rivals)
    usual = game.rules()
    for key, value in plan.terms.rules.items():
        if value != usual.get(key):
            words.append(f"--rule={key}={orjson.dumps(value).decode()}")
    if plan.seats != game.seats_under(plan.terms.rules).usual:
        words.append(f"--table={plan.seats}")
    if plan.scoring.lowest_wins:
        words.append("--lowest-wins")
    return command(*words, *["--sandbox"] * plan.bot.confined)


def _remark(it: Range, value: float) -> str:
    near_an_end = abs(it.place_of(value) - 0.5) > 0.45 and value != it.start
    return "near an end: a wider range may do better" if near_an_end else ""
