"""Makes an answer into an entry: its files, how to run them, and how the roster lists it."""

import re
import shlex
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import tomlkit

from arena.bots.languages import java_entry_name, java_main_class
from arena.bots.manifest import MANIFEST, MAX_AUTHOR, MAX_NAME, label
from arena.contest.roster import MAX_LICENSE
from arena.errors import UsageError
from arena.importer.files import COMMANDS, SortedBlocks, check_layout, checked_path, sort_blocks
from arena.importer.headings import read_headings
from arena.importer.post import Block, OddAnswer, parse_post
from arena.importer.replies import Answer
from arena.importer.spellings import NamedLanguage, Spellings
from arena.text import name_key, printable, shorten

_MAIN = re.compile(r"\bmain ?\(|__main__")


@dataclass(frozen=True)
class ImportedEntry:
    name: str
    author: str | None
    language: str | None
    content_license: str | None
    sources: Mapping[str, str]
    launch: Mapping[str, str | list[str]]
    """The keys of its bot.toml that say how to run it: `run`, and perhaps `build`."""
    notes: Sequence[str]
    """What the host should know of how the answer was read."""

    def files(self, folder: str) -> dict[str, str]:
        """The bot.toml takes the folder's name, so that a new heading changes no file."""
        return {**self.sources, MANIFEST: tomlkit.dumps({"name": folder, **self.launch})}


@dataclass
class _Program:
    sources: dict[str, str]
    launch: dict[str, str | list[str]] = field(default_factory=dict)
    main: str = ""
    """The file to run by its extension, unless a command.txt says how."""
    notes: list[str] = field(default_factory=list)


def read_entry(answer: Answer, spellings: Spellings) -> ImportedEntry:
    """Raises `OddAnswer` if no entry can be made."""
    if answer.body is None:
        raise OddAnswer("the reply has no `body` for it: ask the API with filter=withbody")
    post = parse_post(answer.body)
    if not post.blocks:
        raise OddAnswer("it has no code block")
    blocks = sort_blocks(post.blocks, spellings)
    of_code = _language_of(blocks, spellings)
    heading = read_headings(post, spellings, of_code)
    language = heading.language or of_code
    program = _Program({name: it.code for name, it in blocks.files.items()}, notes=[*blocks.notes])
    if blocks.commands is None:
        _add_entry_file(program, blocks, language, spellings)
    else:
        _add_commands(program, blocks, spellings)
    check_layout(list(program.sources))
    if not (name := _label(heading.name, MAX_NAME)):
        program.notes.append("no heading gives its name")
    if program.main:
        program.launch["run"] = shlex.quote(program.main)
        program.notes += _launch_notes(program.main, language, spellings)
    return ImportedEntry(
        name or f"Answer {answer.id}",
        _label(answer.author, MAX_AUTHOR),
        _label(language.name, MAX_NAME) if language else None,
        _label(answer.content_license, MAX_LICENSE),
        program.sources,
        program.launch,
        program.notes,
    )


def _language_of(blocks: SortedBlocks, spellings: Spellings) -> NamedLanguage | None:
    """The language that the files' names show, or else the one that the longest block shows."""
    for name in (*blocks.files, *(blocks.commands or "").split()):
        if language := spellings.of_extension(PurePosixPath(name).suffix):
            return language
    if not blocks.unnamed:
        return None
    longest = max(blocks.unnamed, key=lambda block: len(block.code))
    return spellings.of_code(longest.code, longest.hint)


def _add_entry_file(
    program: _Program, blocks: SortedBlocks, language: NamedLanguage | None, spellings: Spellings
) -> None:
    """With no command.txt, the entry is one source file: a named one, or the longest block."""
    endings = {name: PurePosixPath(name).suffix.lower() for name in program.sources}
    if named := [name for name, ending in endings.items() if spellings.of_extension(ending)]:
        entry = max(
            named,
            key=lambda name: (
                language is not None and endings[name] == language.extension,
                bool(_MAIN.search(program.sources[name])) or name.lower().startswith("main."),
                not any(_imports(code, name) for code in program.sources.values()),
            ),
        )
        if len(named) > 1:
            program.notes.append(f"it has no {COMMANDS}: took {entry} for the main file")
        if blocks.unnamed:
            program.notes.append("its code blocks with no file name were left out")
    elif not blocks.unnamed:
        raise OddAnswer(f"it has no {COMMANDS}, and no file in a known language")
    elif language is None:
        raise OddAnswer(
            f"neither its heading nor its code shows a known language, and it has no {COMMANDS}"
        )
    else:
        code = _longest(blocks.unnamed, program)
        if language.extension == ".py" and not re.search(r"(?m)^\S", code):
            code = textwrap.dedent(code)
        entry = checked_path(_file_name(code, language.extension))
        program.sources[entry] = code
    program.main = entry


def _file_name(code: str, extension: str) -> str:
    """Never the bot's own name: random.py would hide Python's module."""
    if extension != ".java":
        return f"bot{extension}"
    main_class = java_main_class(code, "Main.java").rpartition(".")[2]
    return java_entry_name(code, f"{main_class}.java")


def _imports(code: str, file: str) -> bool:
    stem = re.escape(PurePosixPath(file).stem)
    return bool(re.search(rf"\b(?:import|from|require)[ ('\"./]{{1,5}}{stem}\b", code))


def _add_commands(program: _Program, blocks: SortedBlocks, spellings: Spellings) -> None:
    """The last line of command.txt runs the bot, and the lines before it build it."""
    typed = (line.strip() for line in (blocks.commands or "").replace("\u00a0", " ").split("\n"))
    lines = [line.removeprefix("$ ") for line in typed if line and not line.startswith("#")]
    if not lines:
        raise OddAnswer(f"its {COMMANDS} has no command")
    *build, run = lines
    mentioned = [word.removeprefix("./") for word in " ".join(lines).split()]
    sources = [word for word in mentioned if spellings.of_extension(PurePosixPath(word).suffix)]
    lacking = [word for word in sources if word not in program.sources and "*" not in word]
    if lacking and blocks.unnamed:
        program.sources[checked_path(lacking[0])] = _longest(blocks.unnamed, program)
    elif blocks.unnamed:
        program.notes.append("its code blocks with no file name were left out")
    if not build and (lone := run.removeprefix("./")) in program.sources and lone in sources:
        program.main = lone  # Windows runs a source file by its extension
        return
    if build:
        program.launch["build"] = build[0] if len(build) == 1 else ["sh", "-ec", "\n".join(build)]
    first = run.split()[0]
    own = {"a.out", *program.sources, *re.findall(r"(?<!\S)-o +(\S+)", " ".join(build))}
    own |= {PurePosixPath(word).stem for word in sources if build}
    program.launch["run"] = f"./{run}" if first in own and "/" not in first else run


def _longest(blocks: Sequence[Block], program: _Program) -> str:
    number, block = max(enumerate(blocks, 1), key=lambda pair: len(pair[1].code))
    if len(blocks) > 1:
        program.notes.append(f"it has {len(blocks)} code blocks: took the longest, number {number}")
    return block.code


def _launch_notes(file: str, language: NamedLanguage | None, spellings: Spellings) -> list[str]:
    advice = f"make `run` in its {MANIFEST} a whole command"
    if (ending := PurePosixPath(file).suffix.lower()) not in spellings.runnable:
        return [f"the arena cannot run a {ending} file: add it to languages.toml, or {advice}"]
    if language and re.fullmatch(r"(?i)(python|pypy|py) ?2[\d.x]*( \(.*)?", language.name):
        return [f"it is in Python 2, and will be run by Python 3: correct it, or {advice}"]
    return []


def _label(text: str, limit: int) -> str | None:
    """`text` made fit for the roster, or None if nothing of it shows."""
    kept = "".join(filter(lambda it: printable(it) == it, " ".join(text.split())))
    try:
        whole = label("label", kept, 3 * len(kept))  # composing can triple a character
    except UsageError:
        return None
    short = shorten(whole, limit)
    return short if name_key(short) else None
