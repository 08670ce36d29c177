"""`arena stats` and `arena dataset`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from arena.cli import options as shared

HELD_IN_MEMORY = 16 << 20
"""Bytes of a game's rows. More wait on the disk until the whole game has verified."""


def stats(
    paths: Annotated[
        list[Path],
        Argument(metavar="DIR...", help="Folders of games, tournaments or hills, or single logs."),
    ],
    *,
    bot: Annotated[str, Option(metavar="NAME", help="The bot, as the results name it.")],
    as_json: shared.AsJson = False,
) -> None:
    """Add up a bot's games, to find out why it loses."""
    from arena.cli.output import console
    from arena.stats.report import bot_statistics

    with console.progress("reading", None) as advance:
        report = bot_statistics(paths, bot, console.warn, advance)
    for metric in report["metrics"].values():
        for fall in metric["falls"]:
            place = (
                "--move",
                f"{fall['earlier_move']}-{fall['move']}",
                "--seat",
                str(fall["seat"]),
            )
            fall["command"] = console.command("log", Path(fall["log"]), *place)
    if as_json:
        console.print_json(report)
    else:
        from arena.cli.output.stats_report import print_statistics

        print_statistics(report)


def dataset(
    paths: Annotated[list[Path], Argument(metavar="DIR...", help="Folders of logs, or logs.")],
    game: shared.GameOfLog = None,
) -> None:
    """Print a JSON line for each decision in some games."""
    import sys
    from tempfile import SpooledTemporaryFile

    from arena.catalog import find_game
    from arena.cli.output.console import warn
    from arena.errors import UsageError
    from arena.logs.files import logs_under
    from arena.logs.reader import read_log
    from arena.replay.dataset import write_rows
    from arena.text import printable_json

    given, status = find_game(game) if game is not None else None, 0
    for path in dict.fromkeys(path for named in paths for path in logs_under(named)):
        with SpooledTemporaryFile(HELD_IN_MEMORY) as rows:
            try:
                log = read_log(path)
                if log.result and log.result["reason"] == "void":
                    warn(f"{path} is left out: the game is void")
                    continue
                ok, message = write_rows(log, given, rows.write)
            except UsageError as error:
                warn(str(error))
                status = error.exit_status
                continue
            if ok:
                rows.seek(0)
                sys.stdout.buffer.writelines(printable_json(row[:-1]) + b"\n" for row in rows)
            else:
                warn(f"{path} is left out: {message}")
                status = status or 1
    raise Exit(status)
