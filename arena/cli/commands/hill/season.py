"""The host's commands about the course of a season: its deadline, cups, grades and end."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Context, Option

from arena.cli import options as shared
from arena.cli.commands.hill.opening import (
    Folder,
    Form,
    chosen_form,
    open_host,
    open_store,
    shell_actor,
    tell,
)
from arena.cli.commands.tournament import MAX_ROUNDS, TableGames
from arena.cli.options import ScoreOptions, TermOptions, grouped

if TYPE_CHECKING:
    from arena.hill.host.runs import HostRun

AsOf = Annotated[
    str | None,
    Option(
        metavar="TIME",
        help="Take the versions uploaded by then, or by an extension. `closes` is the deadline.",
    ),
]
Cluster = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="Play on this Dask scheduler. Default: that of `serve`, unless --jobs is given.",
    ),
]
Closes = Annotated[
    str | None,
    Option(metavar="TIME", help="The deadline, such as 2027-03-01T18:00:00+01:00, or `none`."),
]


def set_live(
    folder: Folder,
    closes: Closes = None,
    join_code: Annotated[
        str | None, Option(metavar="TEXT", help="The code for signing up. `none`: nobody can.")
    ] = None,
    max_authors: Annotated[
        int | None, Option(metavar="N", help="Nobody can sign up once there are so many.")
    ] = None,
    default_name: Annotated[
        Literal["file", "author"] | None, Option(help="What an upload with no name is named for.")
    ] = None,
    show_authors: Annotated[
        bool | None,
        Option("--show-authors/--no-show-authors", help="Name authors on the public pages."),
    ] = None,
) -> None:
    """Change the deadline, or how authors join, in hill.toml. It takes effect at once."""
    from arena.errors import UsageError

    given = {
        "closes": closes,
        "join_code": join_code,
        "max_authors": max_authors,
        "default_name": default_name,
        "show_authors": show_authors,
    }
    if not (changes := {key: value for key, value in given.items() if value is not None}):
        raise UsageError("give something to set, such as --closes TIME")
    tell(open_host(folder).change(changes))


def cup(
    folder: Folder,
    format_name: shared.FormatName = None,
    as_of: AsOf = None,
    top: Annotated[
        int | None, Option(min=2, metavar="N", help="Only the best so many. Default: every bot.")
    ] = None,
    games: TableGames = None,
    rounds: Annotated[
        int | None, Option(min=1, max=MAX_ROUNDS, metavar="N", help="As for `arena tournament`.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Carry on the latest cup, if it was interrupted.")
    ] = False,
    jobs: shared.Jobs = None,
    cluster: Cluster = None,
    as_json: shared.AsJson = False,
) -> None:
    """Hold a tournament, seeded by the ratings. The hill's own games wait meanwhile."""
    from arena.cli.commands.tournament import show
    from arena.errors import UsageError
    from arena.hill.host.cup import CupPlan, hold_cup, resume_cup

    plan = CupPlan(format_name, top, games, rounds, as_of)
    if resume and plan != CupPlan():
        raise UsageError(
            "a cup is resumed as it began: leave out --top, --games, --format, --rounds and --as-of"
        )
    with _run(folder, "cup", jobs, cluster) as run:
        number = resume_cup(run) if resume else hold_cup(run, plan)
    show(run.store.cups.folder_of(number), as_json)


def grade(
    folder: Folder,
    against: Annotated[
        list[str] | None,
        Option(metavar="BOT", help="A baseline: a bot on the hill, or any BOT. Repeatable."),
    ] = None,
    games: Annotated[
        int | None,
        Option(
            min=1,
            max=shared.MAX_GAMES,
            metavar="N",
            help="Of each bot against each baseline. Default: 24, in whole rotations of the seats.",
        ),
    ] = None,
    as_of: AsOf = None,
    seed: shared.Seed = None,
    resume: Annotated[
        bool, Option("--resume", help="Carry on the latest grading, if it was interrupted.")
    ] = False,
    show: Annotated[
        int | None, Option(min=1, metavar="N", help="Print the grades of grading N again.")
    ] = None,
    jobs: shared.Jobs = None,
    cluster: Cluster = None,
    form: Form = "table",
    as_json: shared.AsJson = False,
) -> None:
    """Play each author's bots against each baseline, on the same seeds, and print the grades."""
    from arena.cli.inputs import seed_from
    from arena.cli.output.host_sheets import print_sheet
    from arena.errors import UsageError
    from arena.hill.host import grading
    from arena.hill.host.sheets import grades_sheet

    chosen = chosen_form(form, as_json)
    if sum(map(bool, (against, resume, show))) != 1:
        raise UsageError("give one of --against BOT, --resume and --show N")
    if not against and (games or as_of or seed):
        raise UsageError("--games, --as-of and --seed are for a new grading, with --against")
    if not (number := show):
        plan = grading.GradingPlan(against or (), games, as_of, seed_from(seed))
        with _run(folder, "grade", jobs, cluster) as run:
            number = grading.resume_grading(run) if resume else grading.grade(run, plan)
    print_sheet(grades_sheet(open_store(folder), number), chosen)


@grouped
def season(
    context: Context,
    folder: Folder,
    *,
    game: Annotated[
        str | None, Option(metavar="GAME", help="Another game's name, folder or Python file.")
    ] = None,
    closes: Closes = None,
    table: shared.Table = None,
    score_options: ScoreOptions,
    term_options: TermOptions,
) -> None:
    """End the season and start the next. Authors carry over, and their bots are checked again.

    The next season is played by hill.toml as it is now, and the options are saved there.
    """
    from arena.cli.commands.serve import typed_settings

    tell(open_host(folder).start_season(typed_settings(context)))


@contextmanager
def _run(folder: Path, command: str, jobs: int | None, cluster: str | None) -> Iterator["HostRun"]:
    """If it is stopped once games have begun, this says how to carry on."""
    from collections.abc import Sequence
    from contextlib import AbstractContextManager

    from arena.bots.bot import Bot
    from arena.cli.output import console
    from arena.cli.pools import choose_pool
    from arena.hill.host.runs import HostRun
    from arena.hill.served_cluster import cluster_pool, served_cluster
    from arena.hill.terms import workers_for
    from arena.referee.terms import Terms
    from arena.runner.cluster import check_address
    from arena.runner.pool import Pool

    store, begun = open_store(folder), False
    settings = store.settings()
    served = None if jobs or cluster else served_cluster(store.folder)
    if address := cluster or served:
        check_address(address)

    def open_pool(terms: Terms, bots: Sequence[Bot]) -> AbstractContextManager[Pool]:
        nonlocal begun
        begun = True
        if served:
            return cluster_pool(served, console.warn)
        seats = min(settings.most_seats, len(bots))
        workers = jobs if cluster else jobs or workers_for(settings)
        return choose_pool(workers, cluster, terms, bots, seats=seats)

    with console.progress(command, None) as update:

        def progress(stage: str, done: int, total: int) -> None:
            update(description=stage, completed=done, total=total, advance=0)

        try:
            yield HostRun(
                store.resolved(), settings, shell_actor(), open_pool, progress, console.warn
            )
        except BaseException:
            if begun:
                again = console.command("hill", command, folder, "--resume")
                console.warn(f"stopped. To carry on: {again}")
            raise
