"""The starter games of `arena new-game`.

Each is a folder of sample_bots/starters/games. All play one game, so they share its rules page and
most of its game.toml. A bot that is a folder gets the rest of its files from the starter bot.
"""

import re
from pathlib import Path

from arena.bots.manifest import MANIFEST
from arena.bots.starters import STARTER_NAME, STARTERS, language_among, starter_files, write_files
from arena.catalog import GAME_MANIFEST, built_in_names

GAMES = STARTERS / "games"
NAME = "coins"
RULES_FILES = {"python": "game.py", "javascript": "referee.js", "java": "Referee.java"}


def write_game(language: str, folder: Path) -> Path:
    """Make `folder` a working game, and return the file to edit. Nothing is ever overwritten."""
    language = language_among(language, list(RULES_FILES))
    template, name = GAMES / language, _name(folder)
    files = {
        path.relative_to(template).as_posix(): path.read_text("utf-8")
        for path in sorted(template.rglob("*"))
        if path.is_file() and path.suffix != ".pyc"
    }
    for key in (GAME_MANIFEST, RULES_FILES[language]):
        files[key] = files[key].replace(f'name = "{NAME}"', f'name = "{name}"')
    files[GAME_MANIFEST] += (GAMES / "common.toml").read_text("utf-8")
    files["rules.md"] = (GAMES / "rules.md").read_text("utf-8")
    starter = starter_files(language, NAME)
    if language == "java":
        files["Json.java"] = starter["Json.java"]
    for source in [key for key in files if re.fullmatch(r"bots/\w+/[\w.]+", key)]:
        files = _rest_of_bot(Path(source).parent, files[source], starter) | files
    write_files(folder, files)
    return folder / RULES_FILES[language]


def _rest_of_bot(folder: Path, source: str, starter: dict[str, str]) -> dict[str, str]:
    """The starter's files. The source's first comment opens the bot.toml, for `arena bots`."""
    summary = source.partition("\n")[0].replace("//", "#")
    manifest = starter[MANIFEST].replace(f'"{STARTER_NAME}"', f'"{folder.name}"')
    files = starter | {MANIFEST: f"{summary}\n{manifest}"}
    return {f"{folder}/{name}": text for name, text in files.items()}


def _name(folder: Path) -> str:
    """The folder's name, as far as a game may have it."""
    name = re.sub(r"[^\w-]+", "-", folder.resolve().name).strip("-")[:40]
    return name if name and name not in built_in_names() else NAME
