"""Begins or resumes a tuning for the command line, and plays it under a progress bar."""

from math import ceil
from pathlib import Path

import trio

from arena.bots.variants.params import written
from arena.cli.inputs import run_folder
from arena.cli.output import console
from arena.cli.output.comparison_report import interval_text
from arena.cli.output.tuning_report import compare_command, print_tuning
from arena.cli.pools import choose_pool
from arena.contest.series import Results
from arena.contest.tuning.plan import TuningPlan
from arena.contest.tuning.run import Tuning
from arena.contest.tuning.search import Unplayable
from arena.contest.tuning.store import RecordingPool, TuningStore, check_unused
from arena.errors import UsageError, first_cause
from arena.referee.outcome import Outcome
from arena.runner.job import Fixture
from arena.runner.pool import Pool
from arena.text import shorten


def begin(
    plan: TuningPlan,
    game: str,
    out: Path | None,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    _check(plan, cluster)
    with (
        choose_pool(jobs, cluster, plan.terms, [plan.bot, *plan.rivals], seats=plan.seats) as pool,
        Results(run_folder(out, game), plan.scoring) as results,
    ):
        check_unused(results.folder)
        store = TuningStore.create(results.folder, plan)
        _play(plan, store, pool, results)
    _show(store, plan, as_json)


def resume(folder: Path, jobs: int | None, cluster: str | None, as_json: bool) -> None:
    store, plan = TuningStore.open(folder), None
    if not store.result:
        plan = store.plan_again(console.warn)
        bots = [plan.bot, *plan.rivals]
        with (
            Results(folder, plan.scoring) as results,
            choose_pool(jobs, cluster, plan.terms, bots, seats=plan.seats) as pool,
        ):
            _play(plan, store, pool, results)
    _show(store, plan, as_json)


def _check(plan: TuningPlan, cluster: str | None) -> None:
    bot = plan.bot
    if bot.address:
        raise UsageError("a bot at a network address cannot be given parameters: give its files")
    if bot.failure and not cluster:
        raise UsageError(f"{bot.name} cannot be started: {bot.failure}")
    if plan.games < plan.least_games:
        raise UsageError(
            f"--games must be at least {plan.least_games} here, and hundreds are usual"
        )
    if plan.games < (enough := ceil(1.5 * plan.games_for_a_verdict)):
        console.warn(f"a verdict on points needs --games {enough} or more, so there will be none.")
    for it in plan.ranges:
        if it.whole and isinstance(bot.params.find(it.name).default, float):
            console.warn(
                f"{it.name} takes decimals, but only whole numbers will be tried. For decimals, "
                f"give --param {it.name}={float(it.least)}:{float(it.most)}"
            )
    known = {*bot.params.variables, *bot.env}
    if middle := {name: value for name, value in plan.start.items() if name not in known}:
        console.warn(
            f"with no default declared, the values to beat are the middle of each range: "
            f"{written(middle)}. To start elsewhere, give BOT:NAME=VALUE."
        )


def _play(plan: TuningPlan, store: TuningStore, pool: Pool, results: Results) -> None:
    tuning = Tuning(plan)
    try:
        with console.progress("searching", plan.games) as advance:

            def on_game(fixture: Fixture, outcome: Outcome) -> None:
                advance(description=_stage(tuning))

            trio.run(tuning.play, RecordingPool(pool, results), str(results.folder), on_game)
    except BaseException as error:
        if not isinstance(first_cause(error), Unplayable | UsageError):
            console.warn(f"stopped. To carry on: {console.command('resume', results.folder)}")
        raise
    store.finish({"game": store.stored["terms"]["game"]} | tuning.to_json())


def _stage(tuning: Tuning) -> str:
    if comparison := tuning.comparison:
        return f"testing: {interval_text(*comparison.test.interval, tuning.plan.scoring.score)}"
    return f"searching: {shorten(written(tuning.search.best), 40)}"


def _show(store: TuningStore, plan: TuningPlan | None, as_json: bool) -> None:
    """There is no `plan` if the tuning had finished before this command."""
    assert store.result
    if as_json:
        console.print_json(store.result)
    else:
        print_tuning(store.result, store.ranges, store.scoring)
        folder = console.short_path(store.folder)
        console.say(f"\nSeed:    {store.result['seed']}\nResults: {folder}", "dim")
        if plan and store.result["verdict"] == "undecided":
            console.say(f"Test on: {compare_command(plan, store.result['params'])}")
