"""Draws a tournament's rounds in the terminal: a tree where that fits, or else round by round."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from textwrap import wrap

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from arena.games import Json
from arena.results.bracket import (
    MARKS,
    BracketRound,
    BracketRow,
    BracketTable,
    CloseCut,
    bracket_rounds,
    figure_text,
    in_drawing_order,
)
from arena.results.explanations import how_places_go, how_ties_go, ranked_by, tie_of
from arena.results.number_text import wins_text
from arena.text import counted, printable, shorten

MOST_TABLES = 16
"""A round with more tables than this is summed up in a line."""
TIES_EXPLAINED = 8
"""The places of a Swiss, from the top, whose ties get a line each."""

# By whether a line leaves the cell to the left, to the right, upwards and downwards.
_JOINTS = dict(zip(range(16), " ╷╵│╶╭╰├╴╮╯┤─┬┴┼", strict=True))
_FIGURES = {
    "wins": ["wins", "mean_rank"],
    "rank": ["mean_rank", "wins"],
    "points": ["points", "wins"],
}
"""By score, the figure that decides a table, and its first tie-break."""
_ASCII = str.maketrans("╷╵│╶╭╰├╴╮╯┤─┬┴┼▸★…", "|||-+++-+++-+++>*~")


@dataclass(frozen=True)
class Look:
    """What all the boxes share, so that they line up."""

    name_width: int
    figures: dict[str, int]
    """The keys to show beside a name, each with its width."""
    score: str = "wins"
    marks_champion: bool = False

    @property
    def width(self) -> int:
        return 6 + self.name_width + sum(1 + width for width in self.figures.values())


def draw_rounds(report: Json, width: int, ascii_only: bool = False) -> list[Text]:
    lines = _lines(report, width)
    for line in lines:
        line.rstrip()
        if ascii_only:
            line.plain = line.plain.translate(_ASCII)
    return lines


def _lines(report: Json, width: int) -> list[Text]:
    if not (rounds := bracket_rounds(report)):
        return []
    notes = [how_places_go(report), *(note for played in rounds for note in _close_cuts(played))]
    if report["format"] == "swiss":
        leaders = report["standings"][:TIES_EXPLAINED]
        notes.append(how_ties_go(report))
        notes += [f"{printable(row['bot'])} is {tie}." for row in leaders if (tie := tie_of(row))]
    wrapped = (line for note in notes for line in wrap(note, width, break_on_hyphens=False))
    return [*_drawing(report, rounds, width), *(Text(line, "dim") for line in wrapped)]


def _close_cuts(played: BracketRound) -> Iterator[str]:
    """A line for each tie-break, and one for all the other cuts that luck could have made."""

    def pair(cut: CloseCut) -> str:
        return printable(f"{cut.above} over {cut.below}")

    cuts = [cut for cut in (played.close_cut, *(it.close_cut for it in played.tables)) if cut]
    ties, noisy = [it for it in cuts if it.tie_break], [it for it in cuts if not it.tie_break]
    title = _title(played)
    if len(cuts) > MOST_TABLES:
        yield f"{title}: {len(cuts):,} cuts are within the noise, {len(ties):,} of them tied."
        return
    yield from (f"{title}: {pair(cut)}. {cut.tie_break}" for cut in ties)
    if noisy:
        yield f"{title}, within the noise: {'; '.join(map(pair, noisy))}."


def _drawing(report: Json, rounds: Sequence[BracketRound], width: int) -> list[Text]:
    if report["format"] == "last-standing":
        return [_drop(played, report["score"]) for played in rounds if played.finished]
    figures = _FIGURES[report["score"]]
    if report["format"] == "swiss":
        figures = [figures[0], "so_far"]
    if report["format"] == "knockout" and len(rounds[0].tables) <= MOST_TABLES:
        for look in (_look(report, rounds, figures), _look(report, rounds, figures[:1])):
            if len(rounds) * (look.width + 3) - 3 <= width:
                return [*_tree(rounds, look), _key(report, look)]
    look = _look(report, rounds, figures, width)
    stacked = [line for played in rounds for line in _stacked(played, look, width)]
    return [*stacked, _key(report, look)]


def _look(
    report: Json, rounds: Sequence[BracketRound], figures: Sequence[str], room: int | None = None
) -> Look:
    rows = [row for played in rounds for table in played.tables for row in table.rows]
    score = report["score"]
    widths = {key: max(3, *(len(figure_text(row, key, score)) for row in rows)) for key in figures}
    names = max(8, *(cell_len(printable(row.bot)) for row in rows))
    if room:
        names = max(4, min(names, room - Look(0, widths).width))
    return Look(names, widths, score, report["format"] != "swiss")


def _key(report: Json, look: Look) -> Text:
    if "so_far" in look.figures:
        first = next(iter(look.figures)).replace("_", " ")
        return Text(f"Figures: {first} at that table, and {ranked_by(report)} so far.", "dim")
    figures = " and ".join(key.replace("_", " ") for key in look.figures)
    mark = {"knockout": " ▸ goes on.", "double-elimination": " ▸ takes no loss."}
    tie_break = _FIGURES[report["score"]][1].replace("_", " ")
    ties = "" if len(look.figures) > 1 else f" Ties go by {tie_break}."
    return Text(f"Figures: {figures} at that table.{ties}{mark.get(report['format'], '')}", "dim")


def _box(table: BracketTable, look: Look) -> list[Text]:
    inner = look.width - 2
    side = f"─ {table.side} " if table.side in ("winners", "losers") else ""
    rows = [_row(row, table, look) for row in table.rows]
    return [
        Text(f"╭{side:─<{inner}}╮", "dim"),
        *(Text.assemble(("│", "dim"), row, ("│", "dim")) for row in rows),
        Text(f"╰{'─' * inner}╯", "dim"),
    ]


def _row(row: BracketRow, table: BracketTable, look: Look) -> Text:
    if row.fate == "champion" and look.marks_champion:
        mark, style = MARKS[row.fate], "bold yellow"
    elif row.fate == "through":
        mark, style = MARKS[row.fate], "green"
    else:
        mark, style = " ", "" if row.fate in ("", "champion") else "dim"
    name = printable(row.bot)
    if cell_len(name) > look.name_width:
        name = set_cell_size(name, look.name_width - 1) + "…"
    cells = [figure_text(row, key, look.score) for key in look.figures]
    if table.bye:
        cells[0 if "so_far" in look.figures else -1] = "bye"
    figures = " ".join(map(str.rjust, cells, look.figures.values()))
    return Text(f" {mark} {set_cell_size(name, look.name_width)} {figures} ", style)


def _title(played: BracketRound) -> str:
    return played.title(final=played.tables[0].side == "final")


def _drop(played: BracketRound, score: str) -> Text:
    [row] = (row for row in played.pooled if row.fate == "out")
    record = f"having won {wins_text(row.wins)} of {counted(row.games, 'game')}"
    if row.points is not None:
        record = f"with {figure_text(row, 'points', score)} points a game"
    elif score == "rank" and row.games:
        record = f"with a mean rank of {figure_text(row, 'mean_rank', score)}"
    return Text.assemble(
        (f"Round {played.number:<3}", "dim"),
        f"{printable(row.bot)} drops out",
        (f", {record}", "dim"),
    )


def _stacked(played: BracketRound, look: Look, width: int) -> Iterator[Text]:
    tables = [table for table in played.tables if not table.bye]
    if len(tables) > MOST_TABLES:
        yield Text.assemble((_title(played), "bold"), (f"  {len(tables):,} tables", "dim"))
        return
    byes = [printable(table.rows[0].bot) for table in played.tables if table.bye]
    resting = f"  {'byes' if byes[1:] else 'bye'}: {', '.join(byes)}" if byes else ""
    yield Text.assemble((_title(played), "bold"), (shorten(resting, 400), "dim"))
    across = max(1, (width + 1) // (look.width + 1))
    for start in range(0, len(tables), across):
        boxes = [_box(table, look) for table in tables[start : start + across]]
        for parts in zip_longest(*boxes, fillvalue=Text(" " * look.width)):
            yield Text(" ").join(parts)


def _tree(rounds: Sequence[BracketRound], look: Look) -> list[Text]:
    """A column a round, each table level with those that feed it."""
    columns = in_drawing_order(rounds)
    cells: list[dict[int, Text]] = []
    earlier: list[tuple[BracketTable, int]] = []
    for played, tables in zip(rounds, columns, strict=True):
        column: dict[int, Text] = {}
        placed, links = [], []
        for table in tables:
            box = _box(table, look)
            sources = [row for feeder, row in earlier if feeder.feeds(table)]
            middle = (len(box) - 1) // 2
            left, right = "┤" if sources else "│", "│" if played is rounds[-1] else "├"
            box[middle].plain = left + box[middle].plain[1:-1] + right
            level = (min(sources) + max(sources)) // 2 if sources else 0
            top = max(level - middle, max(column, default=0) + 1)
            column |= dict(enumerate(box, top))
            placed.append((table, top + middle))
            links += [(source, top + middle) for source in sources]
        column[0] = Text(f" {_title(played)}".ljust(look.width), "bold")
        cells += [_wires(links), column] if earlier else [column]
        earlier = placed
    blanks = Text(" " * look.width), Text("   ")
    return [
        Text().join(column.get(row, blanks[index % 2]) for index, column in enumerate(cells))
        for row in range(1 + max(max(column) for column in cells))
    ]


def _wires(links: Sequence[tuple[int, int]]) -> dict[int, Text]:
    """The lines between two columns, by row. A link is a row on the left and one on the right."""
    left, right = {link[0] for link in links}, {link[1] for link in links}
    down = {row for link in links for row in range(min(link), max(link))}
    wires = {}
    for row in range(max(left | right) + 1):
        joint = _JOINTS[
            8 * (row in left) + 4 * (row in right) + 2 * (row - 1 in down) + (row in down)
        ]
        wires[row] = Text(f"{' ─'[row in left]}{joint}{' ─'[row in right]}", "dim")
    return wires
