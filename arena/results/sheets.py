"""Standings as rows of text, and those rows as CSV and as Markdown, where a name stays a name."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from arena.results.number_text import points_format, reach, wins_text
from arena.results.standings import POINTS_KEYS, HeadToHead, Standing, Standings
from arena.text import printable

_CSV_KEYS = "place bot games wins mean_rank rating low high faults forfeits author language url"

# What starts code, a bare link, a mention, an emoji's code, or mathematics.
_AS_ENTITY = re.compile(r"[$@:`]|(?<=www)\.", re.IGNORECASE)
_AFTER_BACKSLASH = re.compile(r"[\\*\[\]|~]|(?<![^\W_])_|_(?![^\W_])")
# MathJax reads the finished page, where no escape is left. It passes over code alone.
_MATHJAX = re.compile(r"((?:\\\$|\${2,}|\\(?:begin|ref|eqref)(?=\s*\{))+)")


class Sheet(NamedTuple):
    headings: Sequence[str]
    """A heading that starts with `>` marks a column of figures, which is aligned right."""
    rows: Sequence[Sequence[str]]


def standings_sheet(report: Standings) -> Sheet:
    """The table that people read. A column that is empty in every row is left out."""
    standings = report.standings
    columns = {
        ">#": [str(row.place) for row in standings],
        "bot": [row.bot for row in standings],
        "author": [row.author or "" for row in standings],
        "language": [row.language or "" for row in standings],
        **(_points_columns if report.score == "points" else _rating_columns)(standings),
        ">games": [f"{row.games:,}" for row in standings],
        ">wins": [wins_text(row.wins) for row in standings],
        ">rank": [f"{row.mean_rank:.2f}" if row.mean_rank else "" for row in standings],
        ">faults": [f"{row.faults:,}" for row in standings],
    }
    if len(set(columns["language"])) == 1 and not any(columns["author"]):
        del columns["language"]
    kept = {heading: cells for heading, cells in columns.items() if any(cells) or not standings}
    return Sheet(list(kept), list(zip(*kept.values(), strict=True)))


def _rating_columns(standings: Sequence[Standing]) -> dict[str, list[str]]:
    return {
        ">rating": [f"{row.rating:.0f}" for row in standings],
        ">95%": [f"±{(row.high - row.low) / 2:.0f}" for row in standings],
    }


def _points_columns(standings: Sequence[Standing]) -> dict[str, list[str]]:
    show = points_format(row.points for row in standings)
    reaches = (reach(row.points, row.points_low, row.points_high) for row in standings)
    return {
        ">points": [show(row.points) for row in standings],
        ">95%": ["" if far is None else f"±{show(far)}" for far in reaches],
    }


def head_to_head_sheet(report: Standings, pairs: Sequence[HeadToHead]) -> Sheet:
    """Each row's bot against each column's, which is headed by its place.

    A cell has the row's mean points, or else how often it ranked higher, a tie being half.
    """
    if report.score == "points":
        show = points_format(pair.points for pair in pairs)
        cells = {(pair.bot, pair.rival): show(pair.points) for pair in pairs}
    else:
        cells = {
            (p.bot, p.rival): f"{(p.ahead + p.tied / 2) / (p.ahead + p.tied + p.behind):.0%}"
            for p in pairs
        }
    rows = report.standings
    return Sheet(
        [">#", "bot", *(f">{row.place}" for row in rows)],
        [[str(a.place), a.bot, *(cells.get((a.bot, b.bot), "") for b in rows)] for a in rows],
    )


def standings_csv(report: Standings) -> str:
    more = POINTS_KEYS if report.score == "points" else ()
    return records_csv([*_CSV_KEYS.split(), *more], report.standings)


def head_to_head_csv(report: Standings, pairs: Sequence[HeadToHead]) -> str:
    more = ["points"] if report.score == "points" else []
    return records_csv(["bot", "rival", "ahead", "tied", "behind", *more], pairs)


def markdown(sheet: Sheet, standings: Sequence[Standing]) -> str:
    """A sheet with a row for each of `standings`. A bot that has a link is linked."""
    lines = [
        [heading.lstrip(">") for heading in sheet.headings],
        ["--:" if heading.startswith(">") else ":--" for heading in sheet.headings],
    ]
    for row, bot in zip(sheet.rows, standings, strict=True):
        place, name, *rest = row
        lines.append([place, markdown_link(name, bot.url), *map(markdown_text, rest)])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def markdown_link(text: str, url: str | None) -> str:
    shown = markdown_text(text)
    return f"[{shown}]({quote(url, safe='%/:?#@!&+,;=')})" if url else shown


def markdown_text(text: str) -> str:
    """Markdown that shows as `text`, on Stack Exchange as in CommonMark."""
    parts = enumerate(_MATHJAX.split(printable(text)))
    return "".join(f"`{part}`" if index % 2 else _escaped(part) for index, part in parts)


def _escaped(text: str) -> str:
    text = _AFTER_BACKSLASH.sub(r"\\\g<0>", escape(text, quote=False))
    return _AS_ENTITY.sub(lambda found: f"&#{ord(found[0])};", text)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(csv_cell, row) for row in rows)
    return out.getvalue()


def records_csv(keys: Sequence[str], records: Iterable[object]) -> str:
    """A header of `keys`, and a row of those attributes for each record."""
    return csv_text([keys, *([getattr(record, key) for key in keys] for record in records)])


def csv_cell(value: object) -> object:
    """A spreadsheet takes a leading apostrophe to mean text, whatever follows."""
    if isinstance(value, list | tuple):
        value = "; ".join(value)
    if not isinstance(value, str):
        return value
    start = unicodedata.normalize("NFKC", value).lstrip()[:1]
    return "'" * (start in ("=", "+", "-", "@")) + printable(value)
