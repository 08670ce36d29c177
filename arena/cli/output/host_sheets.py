"""The host's tables of authors, submissions, acts and grades, on a terminal."""

from collections.abc import Callable, Mapping
from typing import Any

from arena.cli.output.console import console, print_csv, print_json, say, table
from arena.hill.host.sheets import GradeRow, HostSheet, PointsGradeRow, SubmissionRow
from arena.results.number_text import points_format, reach, wins_text
from arena.text import counted, printable


def _verdict(row: SubmissionRow) -> str:
    notes = [*row.causes, *["trial"] * row.trial, *["carried over"] * row.carried]
    return f"{row.status} ({', '.join(notes)})" if notes else row.status


def _interval(row: GradeRow) -> str:
    return f"{row.low:.0%} to {row.high:.0%}" if row.games else ""


_COLUMNS: Mapping[str, Mapping[str, Callable[[Any], object]]] = {
    "authors": {
        "author": lambda row: row.author,
        "token": lambda row: "yes" if row.has_token else "no",
        "extension": lambda row: row.extension,
        "playing": lambda row: ", ".join(row.bots),
        ">sent": lambda row: row.submissions,
        "last upload": lambda row: row.uploaded,
        "verdict": lambda row: row.status,
        "same files as": lambda row: ", ".join(row.same_as),
    },
    "submissions": {
        ">#": lambda row: row.id,
        "author": lambda row: row.author,
        "bot": lambda row: row.bot,
        ">version": lambda row: row.version,
        "uploaded": lambda row: row.uploaded,
        "verdict": _verdict,
        "same files as": lambda row: ", ".join(row.same_as),
    },
    "acts": {
        "time": lambda row: row.time,
        "who": lambda row: f"{row.who} ({row.via})",
        "what": lambda row: row.detail,
    },
    "grades": {
        "author": lambda row: row.author,
        "bot": lambda row: f"{row.bot} v{row.version}" if row.bot else "no accepted bot",
        "against": lambda row: row.against,
        ">games": lambda row: row.games if row.bot else None,
        ">wins": lambda row: wins_text(row.wins) if row.bot else None,
        ">share": lambda row: f"{row.share:.0%}" if row.games else None,
        ">95%": _interval,
        ">faults": lambda row: row.faults if row.bot else None,
    },
}
"""By sheet and heading, what a row shows. A heading that starts with `>` is aligned right."""


def _columns(sheet: HostSheet) -> Mapping[str, Callable[[Any], object]]:
    """Grades for points show the points in place of the share of wins."""
    graded = [row for row in sheet.rows if isinstance(row, PointsGradeRow)]
    if not graded:
        return _COLUMNS[sheet.name]
    show = points_format(row.points for row in graded)

    def margin(row: PointsGradeRow) -> str:
        far = reach(row.points, row.points_low, row.points_high)
        return "" if far is None else f"±{show(far)}"

    swaps = {">share": (">points", lambda row: show(row.points)), ">95%": (">95%", margin)}
    return dict(swaps.get(column[0], column) for column in _COLUMNS[sheet.name].items())


def print_sheet(sheet: HostSheet, form: str) -> None:
    """`form` is `table`, `csv` or `json`. A table leaves out a column that is empty."""
    if form == "json":
        return print_json(sheet.to_json())
    if form == "csv":
        return print_csv(sheet.to_csv())
    if about := sheet.about:
        when = f", as of {about['as_of']}" if about["as_of"] else ""
        state = "" if about["ended"] else ", unfinished"
        games = counted(about["games"], "game")
        say(f"Grading {about['id']}{when}: {games} each, seed {about['seed']}{state}\n", "bold")
    if not sheet.rows:
        return say(f"There are no {sheet.name} yet.")
    columns = {
        heading: ["" if (cell := show(row)) is None else printable(str(cell)) for row in sheet.rows]
        for heading, show in _columns(sheet).items()
    }
    kept = {heading: cells for heading, cells in columns.items() if any(cells)}
    shown = table(*kept)
    for cells in zip(*kept.values(), strict=True):
        shown.add_row(*cells)
    return console().print(shown)
