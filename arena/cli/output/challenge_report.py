"""The games of a challenge, as `arena challenge` prints them."""

from arena.cli.output.console import console, say, table
from arena.games import Json
from arena.results.number_text import points_format, wins_text
from arena.text import counted, printable


def print_challenge(challenge: Json, address: str) -> None:
    """`address` is the hill's, and ends with a slash."""
    shown, wins = table(">game", "seats, best first", "replay"), 0.0
    challenger = challenge["bot_id"], challenge["version"]
    for game in challenge["games"]:
        seats = sorted(game["seats"], key=lambda seat: seat["rank"])
        winners = [(seat["id"], seat["version"]) for seat in seats if seat["rank"] == 1]
        if game["reason"] != "void":
            wins += winners.count(challenger) / len(winners)
        result = "void" if game["reason"] == "void" else ", ".join(map(_seat_text, seats))
        replay = f"{address}games/{game['id']}.html" if game["has_log"] else ""
        shown.add_row(str(game["id"]), printable(result), replay)
    console().print(shown)
    games = counted(len(challenge["games"]), "unrated game")
    result = f"won {wins_text(wins)} of {games}"
    if (points := challenge.get("points")) is not None:
        result = f"got {points_format([points])(points)} points a game in {games}"
    say(f"\n{challenge['bot']} v{challenge['version']} {result}.", "bold")


def _seat_text(seat: Json) -> str:
    faults = f" ({counted(len(seat['faults']), 'fault')})" if seat["faults"] else ""
    trouble = " (forfeit)" if seat["forfeit"] else faults
    return f"{seat['bot']} v{seat['version']}: {seat['score']}{trouble}"
