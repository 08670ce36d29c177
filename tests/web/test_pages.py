"""Every page can be read, wide and narrow, with forty long names. test_boards.py has the boards."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.hill.hills import enter, new_hill, record
from tests.web.fields import LONG_NAMES, held, rate
from tests.web.legibility import illegible_on_any_screen, resize


def flaws_of(page, url, *paths):
    flaws = []
    for path in paths:
        assert page.goto(url + path).ok, path
        flaws += [f"{path}, {flaw}" for flaw in illegible_on_any_screen(page)]
    return flaws


@pytest.mark.parametrize(
    "settings",
    [
        {"format": "double-elimination", "table": 4, "games": 4, "score": "rank"},
        {"format": "swiss", "table": 3, "games": 3, "rounds": 3, "score": "points"},
        {"format": "round-robin", "rounds": 2},
        {"format": "last-standing", "rounds": 1},
    ],
    ids=lambda settings: settings["format"],
)
def test_a_tournaments_pages(page, url_of, tmp_path, settings):
    names = LONG_NAMES[:6] if settings["format"] == "last-standing" else LONG_NAMES  # a round a bot
    url = url_of(held(tmp_path, names, die=6, **settings))
    more = ["bots/1.html", "bots/1/games-1.html"] if settings.get("score") == "rank" else []
    assert flaws_of(page, url, "", *more) == []


def test_a_long_bracket_opens_at_its_final_follows_a_bot_and_keeps_its_place(
    page, url_of, tmp_path
):
    url = url_of(held(tmp_path, LONG_NAMES, die=6))
    assert flaws_of(page, url, "games/page-1.html", "") == []
    for screen in ("wide", "narrow"):
        resize(page, screen)
        page.goto(f"{url}?{screen}")
        frame, final = (page.locator(it).bounding_box() for it in (".bracket", ".final rect"))
        for start, size in (("x", "width"), ("y", "height")):
            assert 0 <= final[start] - frame[start] <= frame[size] - final[size]
    page.locator(".entrant.champion a").focus()
    expect(page.locator(".entrant.picked")).to_have_count(6)  # 40 bots need six rounds
    place = "bracket => [bracket.scrollLeft, bracket.scrollTop]"
    page.locator(".entrant a").first.focus()
    before = page.locator(".bracket").evaluate(place)
    page.keyboard.press("Enter")
    page.wait_for_url("**/bots/*")
    page.go_back()
    assert page.locator(".bracket").evaluate(place) == before


@pytest.mark.parametrize("score", ["wins", "points"])
@pytest.mark.long
def test_a_hills_pages(page, url_of, tmp_path, score):
    hill = new_hill(tmp_path / "hill", score=score)
    names = LONG_NAMES if score == "wins" else LONG_NAMES[:4]
    versions = [enter(hill, name, name[::-1]) for name in names]
    for pair in pairwise(versions):
        record(hill, pair, [1, 2], 2)
    rate(hill, score)
    paths = ["", "bots/1.html", "enter.html"]
    if score == "wins":
        paths += ["history.html", "games/index.html", "rules.html", "protocol/"]
    url = url_of(hill)
    assert flaws_of(page, url, *paths) == []
    resize(page, "wide")
    page.goto(url)
    assert page.locator(".scroll").evaluate("it => it.scrollWidth == it.clientWidth")
