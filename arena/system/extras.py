"""The command that installs an optional part of the arena."""

import shlex
import sys
from pathlib import Path

_CHECKOUT = Path(__file__).resolve().parents[2]


def how_to_install(extra: str) -> str:
    """A hint with a pip command. It names the running Python, which may not be on PATH."""
    pip = [sys.executable, "-m", "pip", "install"]
    if (_CHECKOUT / "scripts/arena").is_file():
        command = shlex.join([*pip, "-e", f"{_CHECKOUT}[{extra}]"])
        return f"Install koth-arena[{extra}] with: {command}"
    return f"Install koth-arena[{extra}] from a clone, with: {shlex.join([*pip, f'.[{extra}]'])}"
