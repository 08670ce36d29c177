"""A confined bot's fault names the limit or rule that it met, and the way out."""

import socket

import pytest

from arena.bots.resolve import resolve_bot
from arena.catalog import find_game
from arena.checks.bot.check import check_task
from arena.referee.terms import Terms
from tests.support import need

DOTS = find_game("dots")
BIG_ARRAY = "static long table[1 << 27]; volatile int k; int main(void) { return table[k]++; }"
NO_CHECK = "#include <stdlib.h>\nint main(void) { *(volatile char *)malloc(2UL << 30) = 1; }"
# Through the C library, because conda-forge's Python has no os.memfd_create.
DENIED_CALL = (
    "import ctypes; c = ctypes.CDLL(None); c.memfd_create(b'a', 0); c.perror(b'a'); exit(1)"
)


@pytest.fixture
def fault(in_worker):
    """The cause and the message of a check's first failure."""
    need("bwrap")

    def fault(path, sandbox=True, **options):
        bot = resolve_bot(str(path), DOTS, sandbox=sandbox, **options)
        report = in_worker(check_task, bot, Terms("dots", DOTS.rules(), None))
        return next((item.cause, item.detail) for item in report.items if item.cause)

    return fault


@pytest.mark.parametrize(
    ("name", "text", "cause", "said"),
    [
        ("a.c", BIG_ARRAY, "memory", "global arrays take 1 GiB, more than the sandbox's 512 MiB"),
        ("a.c", NO_CHECK, "crash", "the sandbox refuses a process more than 1 GiB"),
        ("a.py", "open('bot.log', 'w')", "crash", "read-only: write to /tmp, or to stderr"),
        ("a.py", "[open(__file__) for _ in range(300)]", "crash", "allows 256 open files"),
        ("a.py", DENIED_CALL, "crash", "denies some system calls"),
        ("a.sh", "cat data.txt", "crash", "names data.txt, which a lone file's"),
    ],
)
def test_a_crash_names_the_sandbox(name, text, cause, said, write, fault):
    need("cc")
    write("data.txt")
    found, message = fault(write(name, text))
    assert found == cause and said in message


@pytest.mark.parametrize("sandbox", [False, True])
@pytest.mark.parametrize(
    ("run", "script", "said"),
    [
        ("./go", "#!/bin/sh\r\nexec true\r\n", "save it with Unix line ends"),
        ("./go", "#!/usr/bin/env sh\r\n", "save it with Unix line ends"),
        ("./go", "#!/nowhere/python\n", "'/nowhere/python', which is not there"),
    ],
)
def test_a_script_gets_the_same_words_in_the_sandbox(
    sandbox, run, script, said, write, folder, fault
):
    write("bot/go", script, 0o755)
    cause, message = fault(folder(run=run), sandbox)
    assert cause == "not_found" and said in message


@pytest.mark.parametrize("sandbox", [False, True])
def test_a_failed_import_names_the_package_and_a_list_that_nobody_named(sandbox, write, fault):
    write("requirements.txt", "sortedcontainerz")
    _, message = fault(write("a.py", "import sortedcontainerz"), sandbox)
    assert "the package sortedcontainerz is missing" in message
    assert '`requirements = "requirements.txt"`' in message
    assert ("--packages sortedcontainerz" in message) == sandbox


def test_a_rosters_lone_file_is_told_why_its_neighbour_is_missing(write, fault):
    write("helper.py")
    assert "a folder of its own" in fault(write("a.py", "import helper"), alone=True)[1]


@pytest.mark.parametrize(
    ("build", "said"),
    [
        (
            "python3 -m pip install --index-url http://127.0.0.1:{port} none",
            "The sandbox has no network",
        ),
        ("touch /usr/made", "can write only to its own folder"),
        ("py3/bin/python -V", "leaves environments out"),
    ],
)
def test_a_failed_build_names_the_rule(build, said, write, folder):
    need("bwrap")
    write("bot/py3/pyvenv.cfg")
    with socket.create_server(("127.0.0.1", 0)) as index:
        folder(build=build.format(port=index.getsockname()[1]))
        assert said in resolve_bot("bot", DOTS, sandbox=True).failure
