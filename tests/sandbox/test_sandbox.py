"""What a confined bot can see and do. tests/referee/test_confined.py has its limits in a game."""

import json
import os
import socket
import tempfile
from pathlib import Path

import pytest

from arena.bots.resolve import resolve_bot
from arena.catalog import find_game
from arena.contest.roster import Listing
from arena.contest.tournament.entries import bots_again, entry_of
from arena.errors import ArenaError, UsageError
from arena.runner.shipping import pack, unpack
from arena.sandbox import sandbox, toolchains
from tests.support import ROOT, need

DOTS = find_game("dots")

LOOK_AROUND = """
import ctypes, importlib.util, json, os, socket, sys, time
import arena.sdk

def works(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True

def fill(path, megabytes):
    with open(path, "wb") as file:
        file.write(bytes(megabytes << 20))

def children():
    for count in range(100):
        try:
            if os.fork() == 0:
                time.sleep(600)
        except OSError:
            break
    return count

port, *paths = sys.argv[1:]
print(json.dumps({
    "sees": [path for path in paths if os.path.exists(path)],
    "connects": works(lambda: socket.create_connection(("127.0.0.1", int(port)), 5)),
    "writes": [
        place for place in ("/", "/bot", "/dev", "/etc", "/sdk", "/tmp", "/usr")
        if os.access(place, os.W_OK)
    ],
    "fills_tmp": [works(lambda: fill(f"/tmp/{name}", 40)) for name in "ab"],
    "secret": "hush" in open("/proc/1/environ").read() + str(os.environ),
    "own_variable": os.environ["MINE"],
    "has_the_referee": bool(importlib.util.find_spec("arena.referee")),
    "processes_in_sight": len([name for name in os.listdir("/proc") if name.isdigit()]),
    "hides_memory": ctypes.CDLL(None).memfd_create(b"stash", 0) >= 0,
    "children": children(),
}))
"""


@pytest.fixture(autouse=True)
def _bubblewrap():
    need("bwrap")


@pytest.mark.parametrize("phase", ["run", "build"])
def test_nothing_of_the_host_is_in_reach(phase, write, folder, output, monkeypatch):
    monkeypatch.setenv("A_SECRET", "hush")
    write("bot/look.py", LOOK_AROUND)
    rival = resolve_bot(str(folder("rival")), DOTS)
    paths = [write("secret"), ROOT / "pyproject.toml", Path("bot").resolve(), rival.cwd]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        look = ["python3", "look.py", str(listener.getsockname()[1]), *map(str, paths)]
        keep = ["sh", "-c", '"$@" > report', "sh", *look]
        keys = {"run": look} if phase == "run" else {"build": keep, "run": "cat report"}
        folder(env={"MINE": "set"}, **keys)
        report = json.loads(output(resolve_bot("bot", DOTS, sandbox=True)))
    assert (report["sees"], report["connects"], report["secret"]) == ([], False, False)
    assert (report["own_variable"], report["has_the_referee"]) == ("set", False)
    assert report["processes_in_sight"] <= 4 and not report["hides_memory"]
    assert report["writes"] == (["/tmp"] if phase == "run" else ["/bot", "/tmp"])
    if phase == "run":
        assert report["fills_tmp"] == [True, False]
        assert 50 < report["children"] < 64


def test_a_lone_file_brings_what_it_imports_unless_it_is_a_rosters(write, output, tmp_path):
    write("rival.py")
    write("diary.py")
    write("nosy.py", "import os\nprint(sorted(os.listdir()))\nif 0:\n    import rival")
    own, listed = (
        resolve_bot("nosy.py", DOTS, sandbox=True),
        Listing("nosy.py").build(DOTS, tmp_path, True),
    )
    assert [output(own), output(listed)] == ["['nosy.py', 'rival.py']", "['nosy.py']"]
    resumed = bots_again([entry_of(bot, "entrant") for bot in (own, listed)], DOTS)
    released = entry_of(listed, "entrant")
    del released.origin["alone"], released.origin["packages"]
    assert bots_again([released], DOTS)[0].run == listed.run
    shipped = [unpack(pack(bot), "nosy", DOTS, sandbox=True) for bot in (own, listed)]
    assert [bot.run for bot in resumed] == [bot.run for bot in shipped] == [own.run, listed.run]


def test_a_link_out_of_the_folder_is_refused(write, folder):
    (folder() / "peek").symlink_to(write("secret"))
    with pytest.raises(UsageError, match="link that leaves"):
        resolve_bot("bot", DOTS, sandbox=True)


def test_a_link_that_a_build_makes_leads_nowhere(write, folder, output):
    folder(build=["ln", "-s", str(write("secret", "hush")), "peek"], run="cat peek || echo gone")
    assert output(resolve_bot("bot", DOTS, sandbox=True)) == "gone"


def test_a_confined_build_never_reuses_an_unconfined_one(write, folder, output):
    folder(build=f"cat {write('secret', 'hush')} > got; true", run="cat got")
    assert output(resolve_bot("bot", DOTS)) == "hush"
    assert output(resolve_bot("bot", DOTS, sandbox=True)) == ""


def test_a_build_is_held_to_its_memory_and_room(folder):
    hog = "import time; data = b'x' * (1100 << 20); time.sleep(600)"
    folder("hog", build=["python3", "-c", hog])
    assert "more than 1 GiB of memory" in resolve_bot("hog", DOTS, sandbox=True).failure
    folder("large", build="head -c 300M /dev/zero > large")
    assert "256 MiB in its folder" in resolve_bot("large", DOTS, sandbox=True).failure


def test_a_script_needs_no_run_bit_and_can_open_its_pipes(write, folder, output):
    folder(run="./go")
    write("bot/go", "#!/bin/sh\ncat /dev/stdin > /dev/stdout", 0o600)
    before = os.umask(0o077)
    try:
        bot = resolve_bot("bot", DOTS, sandbox=True)
    finally:
        os.umask(before)
    assert output(bot, "echoed") == "echoed"


def test_a_wrong_path_is_a_failure_to_launch(folder):
    folder(run="./gone")
    assert resolve_bot("bot", DOTS, sandbox=True).failure == "cannot start ./gone: no such file"


def test_it_works_for_an_ordinary_user(write, output, monkeypatch):
    need("setpriv")
    as_nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    with tempfile.TemporaryDirectory() as cache:
        monkeypatch.setenv("ARENA_CACHE", cache)
        assert sandbox.unavailable() is None
        monkeypatch.setattr(sandbox, "_root", lambda: False)
        monkeypatch.setattr(toolchains, "installed", lambda compilers: toolchains.Installed({}, ()))
        script = f"test -e {cache} || grep 'Max processes' /proc/self/limits"
        bot = resolve_bot(str(write("a.sh", script)), DOTS, sandbox=True)
        for place in (Path(cache), Path(cache, "v1")):
            place.chmod(0o755)
        said = output(bot, prefix=as_nobody if os.geteuid() == 0 else ())
    assert said.split()[:3] == ["Max", "processes", "64"]


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        (None, "not on the PATH.*apt install bubblewrap"),
        ("Unknown option --disable-userns", "bubblewrap 0.8 or later"),
        ("setting up uid map: Permission denied", "uid map.*user namespaces"),
    ],
)
def test_without_a_sandbox_nothing_runs_and_the_way_out_is_given(
    said, advice, write, folder, monkeypatch, tmp_path
):
    if said:
        write("bin/bwrap", f"#!/bin/sh\necho 'bwrap: {said}' >&2; exit 1", 0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    folder(build=["/usr/bin/touch", str(tmp_path / "built")])
    with pytest.raises(ArenaError, match=advice):
        resolve_bot("bot", DOTS, sandbox=True)
    assert not (tmp_path / "built").exists()
