"""Makes sense of what was uploaded: a source file, the files of a folder, or a zip of either."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.bundle import Bundle
from arena.bots.bundle.content import first_bytes, is_program
from arena.bots.entries import source_extensions
from arena.bots.layout import is_manifest, misnamed_manifests, programs_in, shown, spelled_as
from arena.bots.manifest import MANIFEST, MAX_NAME, label, link
from arena.bots.recipe import Recipe, folder_recipe
from arena.bots.starters import STARTER_NAME
from arena.catalog.manifest import EntryForm
from arena.errors import UsageError
from arena.hill.intake.unzip import Unpacker
from arena.hill.refusal import Malformed
from arena.hill.sources import pack_source
from arena.hill.store.sources import Source
from arena.text import name_key


@dataclass(frozen=True)
class Upload:
    """What a client sent. None of its text has been checked."""

    files: tuple[tuple[str, Path], ...]
    """Each file's name as it was given, and where its bytes are."""
    name: str = ""
    url: str = ""
    entry: str = ""
    default_name: str = ""
    """For a bot that neither `name` nor a bot.toml names. Empty: its file's name."""


def read_upload(
    upload: Upload, game: str, scratch: Path, entries: EntryForm | None = None
) -> Source:
    """Unpack an upload in `scratch`, and pack its bot for the store."""
    recipe, notes = unpack_upload(upload, game, scratch / "files", entries)
    return replace(pack_source(recipe, scratch / "source.tar.gz"), notes="\n".join(notes))


def unpack_upload(
    upload: Upload, game: str, into: Path, entries: EntryForm | None = None
) -> tuple[Recipe, list[str]]:
    """The bot in an upload, and notes for its author on how it was found. Nothing is run."""
    notes = _unpack(upload, into)
    folder = _below_wrappers(into)
    known = source_extensions(entries)
    try:
        if upload.entry:
            entry = _given_entry(folder, upload.entry, known)
        else:
            folder, entry = _find_bot(folder, notes, known)
        recipe = _labelled(folder_recipe(folder, confined=True, entry=entry), upload)
        recipe.check_plays(game)
    except UsageError as error:
        raise Malformed(str(error).replace(f"{folder}/", "")) from None
    return recipe, notes


def _unpack(upload: Upload, into: Path) -> list[str]:
    into.mkdir()
    unpacker = Unpacker(into)
    match upload.files:
        case [(name, path)] if _is_zip(name, path):
            unpacker.add_zip(path)
        case [(_, path)] if not first_bytes(path):
            pass
        case files:
            unpacker.add_files(files)
    unpacked = Bundle.of_folder(into)
    if not any(isinstance(item, Path) for item in unpacked.files.values()):
        raise Malformed("the upload is empty: send a source file, a folder or a zip")
    unpacked.mark_programs(into)
    return unpacker.notes


def _is_zip(name: str, path: Path) -> bool:
    zipped = name.lower().endswith(".zip") or first_bytes(path) == b"PK\x03\x04"
    return zipped and not name.lower().endswith(".jar")


def _below_wrappers(folder: Path) -> Path:
    """The first folder down that holds more than one other folder and empty ones."""
    while True:
        inside = [path for path in folder.iterdir() if not _is_empty_folder(path)]
        if len(inside) != 1 or inside[0].is_symlink() or not inside[0].is_dir():
            return folder
        folder = inside[0]


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def _find_bot(top: Path, notes: list[str], known: Sequence[str]) -> tuple[Path, str]:
    """The bot's folder, and the file to run if no bot.toml says."""
    if (top / MANIFEST).is_file():
        return top, ""
    found = [Path(place, name) for place, _, names in os.walk(top) for name in names]
    manifests = sorted(path.relative_to(top) for path in found if is_manifest(path.name))
    if len(programs := programs_in(top, known)) == 1 and not misnamed_manifests(top):
        if manifests:
            unused = shown(str(manifests[0]))
            notes.append(
                f"{shown(programs[0])} is the bot. {unused} is not at the top, so is unused."
            )
        return top, programs[0]
    if not manifests:
        raise UsageError(_why_no_bot(top, known))
    depth = min(len(path.parts) for path in manifests)
    nearest = [path for path in manifests if len(path.parts) == depth]
    first, *others = [path for path in nearest if path.name == MANIFEST] or nearest
    if others:
        both = f"{shown(str(first))} and {shown(str(others[0]))}"
        raise UsageError(f"there is more than one {MANIFEST}, such as {both}. Send one bot.")
    folder = top / first.parent
    if first.name != MANIFEST:
        if os.path.lexists(folder / MANIFEST):
            raise UsageError(f"{MANIFEST} is not a file: give that name to {shown(str(first))}")
        (top / first).rename(folder / MANIFEST)
        notes.append(f"{shown(first.name)} was read as {MANIFEST}. Rename it, to use it at home.")
    if folder != top:
        notes.append(f"The bot is the folder {shown(str(first.parent))}. The rest was left out.")
    return folder, ""


def _why_no_bot(folder: Path, known: Sequence[str]) -> str:
    files = [path.name for path in folder.iterdir() if path.is_file()]
    if len(files) == 1:
        return _unknown_kind(files[0], known)
    return (
        f"there is no {MANIFEST} to say which file is the bot. Add one, with "
        '`name = "…"` and `run = "…"`, or send one source file.'
    )


def _given_entry(folder: Path, given: str, known: Sequence[str]) -> str:
    name = spelled_as(given, (path.name for path in folder.iterdir() if path.is_file()))
    if not name:
        raise UsageError(f"`entry` is {shown(given)}, and there is no such file at the top")
    if Path(name).suffix.lower() not in known and not is_program(folder / name):
        raise UsageError(_unknown_kind(name, known))
    return name


def _unknown_kind(name: str, known: Sequence[str]) -> str:
    return (
        f"{shown(name)} is no kind of bot that this hill knows. Send a zip of a "
        f"folder with a {MANIFEST}, or one of these: {' '.join(known)}"
    )


def _labelled(recipe: Recipe, upload: Upload) -> Recipe:
    """The author is whoever holds the token, whatever a bot.toml says."""
    unnamed = recipe.bundle.entry or recipe.name == STARTER_NAME
    default = upload.default_name[:MAX_NAME] if unnamed else ""
    name = label("name", upload.name.strip() or default or recipe.name, MAX_NAME)
    if not name_key(name):
        raise UsageError(f"`name` is empty: give it 1 to {MAX_NAME} characters")
    url = link(upload.url) if upload.url.strip() else recipe.url
    return replace(recipe, name=name, url=url, author=None)
