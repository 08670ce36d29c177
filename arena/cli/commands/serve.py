"""`arena serve`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from arena.cli import options as shared
from arena.cli.options import ScoreOptions, TermOptions, grouped

if TYPE_CHECKING:
    from contextlib import ExitStack
    from socket import socket

    from arena.hill.service import Hill
    from arena.runner.pool import Pool

PORT = 8000
_NOT_SETTINGS = ("folder", "games", "host", "port", "cluster", "as_json")


@grouped
def serve(
    context: Context,
    folder: Annotated[Path, Argument(metavar="DIR", help="The hill's folder, made if it is new.")],
    *,
    game: Annotated[
        str | None,
        Option(metavar="GAME", help="For a new hill: a game's name, folder or Python file."),
    ] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[
        int | None,
        Option(min=0, max=65535, metavar="N", help=f"Default: {PORT}. 0 takes any that is free."),
    ] = None,
    games: Annotated[
        int | None,
        Option(
            min=0,
            max=shared.MAX_GAMES,
            metavar="N",
            help="Play this many and exit. There is no site meanwhile, unless --port is given.",
        ),
    ] = None,
    table: shared.Table = None,
    score_options: ScoreOptions,
    term_options: TermOptions,
    jobs: shared.Jobs = None,
    cluster: shared.Cluster = None,
    sandbox: Annotated[
        bool, Option("--sandbox", help="Confine the host's own bots too. Uploads always are.")
    ] = False,
    keep_logs: shared.KeepLogs = "all",
    as_json: shared.AsJson = False,
) -> None:
    """Host a King of the Hill: a live leaderboard that invited authors upload bots to.

    A new hill's options are saved in DIR/hill.toml. Later, they hold for one run.
    """
    from contextlib import ExitStack

    import trio

    from arena.catalog import find_game
    from arena.cli.output import console
    from arena.cli.output.hill_standings import show_standings
    from arena.hill.game_copy import why_not_played
    from arena.hill.service import running
    from arena.hill.store.hill_store import HillStore
    from arena.hill.store.schema import is_hill

    store, flags = HillStore(folder), typed_settings(context)
    with ExitStack() as stack:
        listener = None
        if games is None or port is not None:
            from arena.web.server import listen

            listener = stack.enter_context(listen(host, PORT if port is None else port))
        far = _open_cluster(stack, cluster, jobs, waits=listener is not None)
        if not is_hill(folder):
            store.set_up(flags)
        hill = stack.enter_context(running(store, store.settings(flags), console.warn, cluster))
        if (
            game
            and os.path.exists(game)
            and (why := why_not_played(find_game(game), hill.settings.game))
        ):
            console.warn(why)
        _check_table(hill, here=far is None)
        if hill.closed:
            console.warn(f"uploads are refused, and uploaded bots rest: {hill.closed}")
        if warning := hill.settings.live.warning:
            console.warn(warning)
        if listener:
            _announce(hill, folder, listener, as_json)
        # So that Ctrl-C cannot come between storing a result and noting that it is stored.
        trio.run(_run, hill, listener, games, far, restrict_keyboard_interrupt_to_checkpoints=True)
    show_standings(hill.records, as_json=as_json)


def typed_settings(context: Context) -> dict[str, Any]:
    """The options that were typed, keyed as hill.toml keys them."""
    from arena.cli.inputs import forfeit_points_from, parse_rules, parse_table, time_control
    from arena.referee.settings import packages_from

    flags = {
        name: value
        for name, value in context.params.items()
        if name not in _NOT_SETTINGS
        and (source := context.get_parameter_source(name))
        and source.name == "COMMANDLINE"
    }
    fields = TermOptions.__dataclass_fields__
    time_control(TermOptions(**{key: flags[key] for key in fields if key in flags}))
    if "table" in flags:
        flags["table"] = parse_table(flags["table"])
    if "forfeit_points" in flags:
        points = forfeit_points_from(flags["forfeit_points"])
        flags["forfeit_points"] = "none" if points is None else points
    if "packages" in flags:
        flags["packages"] = list(packages_from(flags["packages"], "--packages"))
    if "rule" in flags:
        flags["rules"] = parse_rules(flags.pop("rule"))
    # In hill.toml, a path is read from the hill's folder.
    if flags.get("game", "").endswith(".py") or _is_game_folder(flags.get("game", "")):
        flags["game"] = os.path.abspath(flags["game"])
    if os.path.exists(flags.get("stand_in", "")):
        flags["stand_in"] = os.path.abspath(flags["stand_in"])
    return flags


def _is_game_folder(given: str) -> bool:
    from arena.catalog import built_in_names

    return given not in built_in_names() and os.path.exists(given)


def _open_cluster(
    stack: "ExitStack", address: str | None, jobs: int | None, *, waits: bool
) -> "Pool | None":
    """A hill that has a site `waits` for a scheduler that is not there yet, and says so."""
    if address is None:
        return None
    from contextlib import closing

    from arena.cli.output import console
    from arena.runner.lasting_cluster import LastingCluster

    pool = stack.enter_context(closing(LastingCluster(address)))
    if jobs:
        console.warn("--jobs has no effect with --cluster, which plays a game on each worker.")
    if not waits:
        pool.require_scheduler()
    return pool


def _check_table(hill: "Hill", *, here: bool) -> None:
    from arena.cli.output import console
    from arena.cli.pools import require_open_files

    settings, field = hill.settings, len(hill.store.bots.playing())
    if here:
        require_open_files(min(settings.most_seats, field), confined=True)
    if settings.table == "all" and field > settings.most_seats:
        console.warn(
            f"{settings.game.name} has at most {settings.most_seats} seats, so the {field:,} bots "
            "take turns at the table."
        )


def _announce(hill: "Hill", folder: Path, listener: "socket", as_json: bool) -> None:
    import sys

    from arena.cli.output import console
    from arena.web.server import address

    lines = [f"{hill.settings.title}: {address(listener)}"]
    if not hill.closed:
        lines.append(f"Give an author a token: {console.command('invite', folder, 'NAME')}")
    host = console.command("invite", folder, "NAME", "--host")
    lines.append(f"Run it from its admin.html, with a host's token: {host}")
    if len(hill.store.bots.playing()) < (least := hill.settings.fewest_bots):
        add = console.command("hill", "add", folder, "BOT")
        lines.append(f"Play begins once it has {least} bots. To add one of your own: {add}")
    print(*lines, sep="\n", file=sys.stderr if as_json else sys.stdout, flush=True)


async def _run(
    hill: "Hill", listener: "socket | None", games: int | None, cluster: "Pool | None"
) -> None:
    from contextlib import nullcontext

    import trio

    from arena.cli.output import console
    from arena.hill.terms import workers_for
    from arena.runner.pool import open_pool

    workers = workers_for(hill.settings)
    if not cluster:
        console.warn_before_play([], workers, clock=hill.settings.clock is not None and games != 0)
    async with trio.open_nursery() as nursery:
        if listener:
            from arena.web.app import create_app
            from arena.web.server import serve_app

            nursery.start_soon(serve_app, create_app(hill), listener)
        while games is None:
            async with nullcontext(cluster) if cluster else open_pool(workers) as pool:
                await hill.run_season(pool)
        async with nullcontext(cluster) if cluster else open_pool(workers) as pool:
            with console.progress(hill.settings.game.name, games) as advance:
                await hill.play(pool, games, advance, watched=listener is not None)
        nursery.cancel_scope.cancel()
