"""The starter bots of `arena new`.

Each starter is a folder of sample_bots/starters. For the game `go`, `bot.go.c` replaces `bot.c`.
"""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.bots.manifest import MANIFEST, MAX_NAME, label
from arena.bots.recipe import folder_recipe
from arena.catalog import SAMPLE_BOTS
from arena.errors import UsageError, suggest
from arena.sandbox import toolchains
from arena.text import shorten

STARTERS = SAMPLE_BOTS / "starters"

STARTER_NAME = "starter"
"""The name in a starter's bot.toml, until `arena new` or its author gives it another."""
_ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp", "rs": "rust"}
_ALIASES |= {"golang": "go", "sh": "shell", "bash": "shell", "jq": "shell"}


def starter_languages() -> list[str]:
    return sorted(path.parent.name for path in STARTERS.glob(f"*/{MANIFEST}"))


def write_starter(language: str, folder: Path, game: str) -> Path:
    """Make `folder` a working bot, and return the file to edit. Nothing is ever overwritten."""
    files = starter_files(language, game)
    manifest = files[MANIFEST].replace(f'"{STARTER_NAME}"', name_for(folder))
    write_files(folder, files | {MANIFEST: manifest})
    return next(folder / name for name, text in files.items() if "Your bot. Edit" in text)


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    """Fill a folder that is new or empty."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(not name.startswith(".") for name in os.listdir(folder)):
            raise UsageError(f"{folder} is not empty: name a new folder")
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(text)
    except FileExistsError as error:
        raise UsageError(f"{error.filename} is a file: name a new folder") from None
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None


def missing_toolchain(folder: Path) -> str | None:
    """What must be installed before the starter in `folder` can play."""
    recipe = folder_recipe(folder, confined=False)
    program = (recipe.build or recipe.run)[0]
    # The arena's own Python stands in for a missing one.
    found = program in ("python3", "{python}") or shutil.which(program)
    return None if found else toolchains.missing(program)


def language_among(language: str, known: Sequence[str]) -> str:
    """The name in `known` of a language as it was typed."""
    name = _ALIASES.get(language.lower(), language.lower())
    if name not in known:
        raise UsageError(f"there is no starter for {language!r}. {suggest(language, known)}")
    return name


def starter_files(language: str, game: str) -> dict[str, str]:
    files = {}
    for path in sorted((STARTERS / language_among(language, starter_languages())).iterdir()):
        if path.is_file() and len(path.suffixes) == 1:
            own = path.parent / f"{path.stem}.{game}{path.suffix}"
            files[path.name] = (own if os.path.isfile(own) else path).read_text(encoding="utf-8")
    return files


def name_for(folder: Path) -> str:
    """The folder's name as a TOML string."""
    try:
        name = label("name", shorten(folder.resolve().name, MAX_NAME), MAX_NAME)
    except UsageError:
        name = STARTER_NAME
    return json.dumps(name, ensure_ascii=False)
