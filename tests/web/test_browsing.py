"""A hill and an export, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from arena.hill.store.hill_store import HillStore
from arena.web.export import export_site
from tests.hill.hills import PLAIN, new_hill, serving
from tests.support import arena, need
from tests.web.browsing import MARKUP, TALKER, hosting
from tests.web.legibility import illegible_on_any_screen, resize


def upload(page, token, **fields):
    page.get_by_label("Token").fill(token)
    for label, value in fields.items():
        field = page.get_by_label(re.compile(f"^(Source |Or a )?{label}", re.IGNORECASE))
        (field.fill if isinstance(value, str) else field.set_input_files)(value)
    page.get_by_role("button", name="Upload").click()
    return page.locator("#outcome")


def step_through_a_replay(page):
    expect(page.locator("#position")).to_contain_text("Move 0 of")
    page.get_by_role("button", name="Next move").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#position")).to_contain_text("Move 2 of")
    expect(page.locator("#board line.drawn")).to_have_count(2)


@pytest.mark.long
def test_from_the_form_to_the_leaderboard_and_on_to_a_replay(page, browser, tmp_path):
    need("bwrap")
    hill = new_hill(tmp_path / "hill", bots_per_author=4)
    token = HillStore(hill).authors.invite(MARKUP)
    (tmp_path / "talker.py").write_text(TALKER.replace("== 3", "== 0"))
    (tmp_path / "broken.py").write_text(f"raise ValueError({MARKUP!r})")
    (tmp_path / "folder/src").mkdir(parents=True)
    (tmp_path / "folder/src/bot.py").write_text(PLAIN)
    (tmp_path / "folder/bot.toml").write_text('name = "nested"\nrun = "python3 src/bot.py"\n')

    with serving(hill) as server:
        spectator = browser.new_page()
        spectator.goto(server.url)
        expect(spectator.locator("table tbody tr")).to_have_count(4)

        page.bring_to_front()  # Chromium lets only the front tab choose a folder
        page.goto(server.url)
        page.get_by_role("link", name="Enter a bot").click()
        expect(upload(page, token)).to_contain_text("choose a file or a folder")
        expect(upload(page, "wrong", file=tmp_path / "talker.py")).to_contain_text("token is wrong")
        expect(upload(page, token, file=tmp_path / "broken.py")).to_contain_text("is rejected")
        expect(page.locator("#outcome")).to_contain_text(f"ValueError: {MARKUP}")
        assert illegible_on_any_screen(page) == []
        assert page.locator("#outcome pre").evaluate("it => it.scrollWidth <= it.clientWidth")
        resize(page, "wide")

        (tmp_path / "broken.py").write_text("raise ValueError('edited, and still broken')")
        expect(upload(page, token)).to_contain_text("broken.py has changed since you chose it")
        expect(upload(page, token, file=tmp_path / "broken.py")).to_contain_text("still broken")
        assert all("401" in text for text in page.complaints)
        page.complaints.clear()
        with page.expect_download() as starter:
            page.get_by_role("link", name="python", exact=True).click()
        starter.value.save_as(tmp_path / "python.zip")
        outcome = upload(page, token, file=tmp_path / "python.zip")
        expect(outcome).to_contain_text("starter is accepted")
        outcome = upload(page, token, folder=tmp_path / "folder")
        expect(outcome).to_contain_text("nested is accepted as version 1")
        outcome = upload(page, token, file=tmp_path / "talker.py", name=MARKUP)
        expect(outcome).to_contain_text(f"{MARKUP} is accepted")
        expect(page.locator("#submissions .tag")).to_have_text(["accepted"] * 3 + ["rejected"] * 2)

        # The spectator's page was never loaded again.
        expect(spectator.locator("table tbody tr")).to_have_count(7)
        bot = server.row(MARKUP)["id"]
        server.poll(f"games?bot={bot}", lambda found: found["games"])

        page.get_by_role("link", name="See the leaderboard").click()
        page.locator("table").get_by_role("link", name=MARKUP).click()
        expect(page.locator("h1")).to_contain_text(MARKUP)
        expect(page.locator("#injected")).to_have_count(0)
        page.locator("a.watch").first.click()
        step_through_a_replay(page)
        page.get_by_role("button", name="First move").click()
        expect(page.locator("#wire")).to_contain_text(f"private note {MARKUP}")

        page.get_by_role("button", name="Sign out").click()
        expect(page.locator("#sign-in-hint")).to_contain_text("Sign in to see")
        spectator.goto(page.url.partition("#")[0])
        expect(spectator.locator("#wire h3")).to_have_count(2)
        expect(spectator.locator("#wire")).not_to_contain_text("private")
        spectator.close()
        page.goto("about:blank")


def test_an_export_is_browsed_under_a_prefix_on_a_phone(page, tournament, tmp_path):
    said = arena("export", tournament, "host/a b/site", cwd=tmp_path).stdout
    assert "4 replays" in said and "site/index.html" in said
    page.set_viewport_size({"width": 360, "height": 700})
    with hosting(tmp_path / "host") as url:
        page.goto(f"{url}a%20b/site/")
        expect(page.locator(".bracket .box")).to_have_count(3)  # a bye, a table and the final
        for name, heading in [("Rules", "Dots and Boxes"), ("Protocol", "The protocol")]:
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            page.locator(".masthead").get_by_role("link", name=name, exact=True).click()
            expect(page.locator("h1")).to_contain_text(heading)
        page.get_by_role("link", name="Standings").click()
        page.locator(".standings").get_by_role("link", name=MARKUP).click()
        expect(page.locator("h1")).to_contain_text(MARKUP)
        page.locator("a.watch").first.click()
        step_through_a_replay(page)
        page.keyboard.press("f")
        expect(page.locator("#wire .fault")).to_contain_text("malformed")
        expect(page.locator("#wire")).not_to_contain_text("private")
        page.goto("about:blank")


def test_an_export_opens_from_the_disk(page, tournament, tmp_path):
    export_site(tournament, tmp_path / "site")
    page.goto((tmp_path / "site/index.html").as_uri())
    page.locator(".bracket").get_by_role("link", name="2 games").first.click()
    page.locator("a.watch").first.click()
    step_through_a_replay(page)
