"""A page, and how a template becomes one."""

import gzip
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from arena.catalog import OPENSPIEL, PROTOCOL
from arena.results.number_text import reach
from arena.text import counted, duration, figure, printable

WEB = Path(__file__).resolve().parent.parent
HTML = "text/html; charset=utf-8"
JSON = "application/json"
FRONT = "index.html"

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)
"""The content security policy. Each page repeats it, since a file host sends no such header."""
HOST_SCRIPT_POLICY = (
    "default-src 'none'; script-src 'self' blob:; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; connect-src 'self'; form-action 'self'; base-uri 'none'"
)
"""For a replay with a host's board script, which is run from a blob, and may bring its own styles
and images. Inline scripts stay forbidden, in case it makes markup of a bot's text."""


@dataclass(frozen=True)
class Page:
    body: bytes
    media_type: str = HTML
    links: frozenset[str] = frozenset()
    """The paths that the page links to. An export follows these links to find its pages."""
    companions: Mapping[str, bytes] = field(default_factory=dict)
    """Files for an export to put beside the page, by path."""
    policy: str = POLICY

    @cached_property
    def tag(self) -> str:
        return f'W/"{blake2b(self.body, digest_size=12).hexdigest()}"'

    @cached_property
    def packed(self) -> bytes:
        return gzip.compress(self.body, compresslevel=1, mtime=0)


@dataclass(frozen=True)
class Masthead:
    """What all the pages of a site have at the top."""

    title: str
    menu: Sequence[tuple[str, str]] = ()
    """Labels, each with its path."""
    warnings: Sequence[str] = ()
    signs_in: bool = False
    """Whether it is a running hill's, on which authors sign in."""
    closes: str | None = None
    """That hill's deadline."""


class Linker:
    """Makes links relative, so that the site works under any prefix, and notes where they go."""

    def __init__(self, here: str) -> None:
        self.root = "../" * here.count("/")
        self.paths: set[str] = set()

    def __call__(self, target: str) -> str:
        self.paths.add(target.partition("#")[0])
        return self.root + target

    def file(self, path: str) -> str:
        """A link to a file whose name may have any characters."""
        self.paths.add(path)
        return self.root + quote(path, errors="replace")


def render(
    template: str, path: str, masthead: Masthead, policy: str = POLICY, **values: Any
) -> Page:
    link = Linker(path)
    values |= {"link": link, "here": path, "site": masthead, "policy": policy}
    text = _templates().get_template(template).render(values)
    return Page(text.encode(), links=frozenset(link.paths), policy=policy)


def game_title(name: str) -> str:
    return _titles().get(name) or name.removeprefix(OPENSPIEL).replace("_", " ").capitalize()


@cache
def _titles() -> dict[str, str]:
    """Each built-in game's title, from the heading of its rules."""
    return {
        page.parent.name: page.read_text("utf-8").partition("\n")[0].lstrip("# ").partition(" (")[0]
        for page in PROTOCOL.glob("games/*/README.md")
    }


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(WEB / "templates"),
        autoescape=True,
        auto_reload=False,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # A page of a contest for points sets this to its `points_format`.
    templates.globals["points_text"] = None
    templates.globals["reach"] = reach
    templates.filters |= {
        "counted": counted,
        "duration": duration,
        "figure": _figure,
        "score": figure,
        "game_title": game_title,
        "moment": _moment,
    }
    templates.tests["web_address"] = _is_web_address
    return templates


def _as_text(value: object) -> object:
    """Escaping keeps a name from being markup; this keeps it from reordering its neighbours."""
    if type(value) is str and not value.isprintable():
        return printable(value, keep="\n")
    return "" if value is None else value


def _figure(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def _moment(stamp: str) -> Markup:
    when = datetime.fromisoformat(stamp)
    text = f"{when.day} {when:%b %Y, %H:%M} UTC"
    return Markup('<time datetime="{}">{}</time>').format(stamp, text)


def _is_web_address(url: str | None) -> bool:
    return bool(url and url.lower().startswith(("http://", "https://")))
