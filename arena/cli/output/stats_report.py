"""What `arena stats` prints."""

from collections.abc import Iterable, Sequence

from arena.cli.output.console import console, say, table
from arena.games import Json
from arena.logs.transcript import in_words
from arena.results.number_text import wins_text
from arena.text import counted, duration, figure, printable, shorten

MOST_ROWS = 30
"""Of seats or of rivals. The JSON has them all."""


def print_statistics(report: Json) -> None:
    games = report["games"]
    summary = f"{report['bot']} won {wins_text(report['wins'])} of {counted(games, 'game')}"
    say(f"{summary}: {_share(report)}" if games else summary, "bold")
    mishaps = {"void game": "void", "fault": "faults", "forfeit": "forfeits"}
    if listed := [counted(report[key], noun) for noun, key in mishaps.items() if report[key]]:
        say(", ".join(listed), "yellow")
    _print_results(report)
    _print_decisions(report["decisions"])
    _print_metrics(report["metrics"])
    say("\nThe ranges are 95% intervals.", "dim")
    if (logs := report["logs"]) < games + report["void"]:
        say(f"Reply times, actions and metrics need logs: it has {counted(logs, 'log')}.", "dim")
    elif not report["metrics"]:
        say('It sent no metrics, such as "metrics": {"eval": 0.62} in a reply.', "dim")


def _print_results(report: Json) -> None:
    seats = [
        (
            *(row["seat"], f"{row['games']:,}", wins_text(row["wins"]), _share(row)),
            *(f"{row['mean_rank']:.2f}", figure(row["mean_score"], 4)),
        )
        for row in report["by_seat"]
        if row["games"]
    ]
    headings = (">seat", ">games", ">wins", ">share", ">mean rank", ">mean score")
    _print_table(headings, seats, MOST_ROWS)
    counts = ("games", "ahead", "tied", "behind")
    rivals = [
        (row["rival"], *(f"{row[key]:,}" for key in counts), _share(row))
        for row in report["by_rival"]
    ]
    _print_table(("rival", *(f">{key}" for key in counts), ">share ahead"), rivals, MOST_ROWS)


def _print_decisions(decisions: Json) -> None:
    keys = ("median_us", "p95_us", "slowest_us")
    times = [
        (name, f"{row['replies']:,}", *(duration(row[key] / 1000) for key in keys))
        for name, row in decisions.items()
    ]
    _print_table(("decision", ">replies", ">median", ">95th", ">slowest"), times)
    actions = [
        (
            "" if place else name,
            shorten(in_words(row["action"]), 40),
            f"{row['won']['count'] + row['lost']['count']:,}",
            *(_share(row["won"]), _share(row["lost"]), "*" if _apart(row) else ""),
        )
        for name, decision in decisions.items()
        for place, row in enumerate(decision["actions"])
    ]
    _print_table(("decision", "action", ">chosen", ">in games won", ">in games lost", ""), actions)
    if any(row[-1] for row in actions):
        say("* The two intervals do not overlap.", "dim")


def _print_metrics(metrics: Json) -> None:
    keys = ("mean", "mean_won", "mean_lost", "min", "max")
    levels = [
        (name, f"{row['count']:,}", *(_number(row[key]) for key in keys))
        for name, row in metrics.items()
    ]
    headings = ("metric", ">replies", ">mean", ">when won", ">when lost", ">least", ">most")
    _print_table(headings, levels)
    for name, metric in metrics.items():
        falls = metric["falls"]
        if falls:
            say(f"\nWhere {printable(name)} fell most:")
        drops = [f"{_number(fall['before'])} to {_number(fall['after'])}" for fall in falls]
        for drop, fall in zip(drops, falls, strict=True):
            say(f"  {drop:<{max(map(len, drops))}}  {fall['command']}")


def _print_table(
    headings: Iterable[str], rows: Sequence[Sequence[object]], most: int | None = None
) -> None:
    if not rows:
        return
    made = table(*headings)
    for row in rows[:most]:
        made.add_row(*(printable(str(cell)) for cell in row))
    say()
    console().print(made)
    if most and len(rows) > most:
        say(f"… and {len(rows) - most:,} more, which --json lists.", "dim")


def _share(row: Json) -> str:
    if row["share"] is None:
        return "-"
    return f"{row['share']:.1%} ({row['low'] * 100:.0f}-{row['high']:.0%})"


def _apart(action: Json) -> bool:
    won, lost = action["won"], action["lost"]
    known = won["share"] is not None and lost["share"] is not None
    return known and (won["low"] > lost["high"] or lost["low"] > won["high"])


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return figure(value, 4) if abs(value) < 1e15 else f"{value:.4g}"
