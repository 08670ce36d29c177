import json
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import arena, need, play
from tests.web.browsing import MARKUP, PATIENT, SMALL_DOTS, TALKER, viewing
from tests.web.replays import CRASHER, GAMES

PATIENCE_MS = 180_000
GRAVE = ("error", "warning")


@pytest.fixture(scope="module")
def browser():
    need("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # Chromium can lose a key that is pressed in the last frame of an animated scroll.
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-smooth-scrolling"]
        )
        context = chromium.new_context(viewport={"width": 1280, "height": 800})
        context.set_default_timeout(PATIENCE_MS)
        yield context
        chromium.close()


@pytest.fixture
def page(browser):
    """A tab. Its test fails if anything is left in `page.complaints`, from its console."""
    page = browser.new_page()
    page.complaints = []
    page.on("console", lambda said: said.type in GRAVE and page.complaints.append(said.text))
    page.on("pageerror", lambda error: page.complaints.append(error.stack))
    yield page
    page.close()
    assert page.complaints == []


@pytest.fixture(scope="session")
def tournament(tmp_path_factory):
    """A knockout of three, one of whom has markup in its name, its author and all it writes."""
    folder = tmp_path_factory.mktemp("tournament")
    (folder / "talker").mkdir()
    (folder / "talker/bot.py").write_text(TALKER)
    manifest = {"name": MARKUP, "author": MARKUP, "run": "python3 bot.py"}
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in manifest.items())
    (folder / "talker/bot.toml").write_text("".join(lines))
    options = ("--games", 2, "--seed", "the contest's own seed", "--jobs", 1, "--out", "run")
    bots = ("talker", "default", "random")
    arena("tournament", "dots", *bots, *options, *SMALL_DOTS, *PATIENT, cwd=folder)
    return folder / "run"


@pytest.fixture(scope="session")
def log_of(tmp_path_factory):
    """Gives the log of one of `GAMES`, which is played when it is first asked for."""
    folder = tmp_path_factory.mktemp("games")
    (folder / "talker.py").write_text(TALKER)
    (folder / "crasher.py").write_text(CRASHER)

    @cache
    def find(name):
        [result] = play(*GAMES[name].split(), "--seed", "site", *PATIENT, cwd=folder)
        return Path(result["log"])

    return find


@pytest.fixture
def url_of(page):
    """Serves a path until `page` is closed, since a page may still be fetching at a test's end."""
    with ExitStack() as servers:
        yield lambda path, game=None: servers.enter_context(viewing(path, game))
        page.close()


@pytest.fixture
def load(page, url_of):
    """Opens a log's replay in `page`."""

    def open_log(log, address="", game=None):
        page.goto(url_of(log, game) + address)
        expect(page.locator("#next")).to_be_enabled()

    return open_log
