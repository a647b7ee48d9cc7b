from functools import partial

import pytest

from bristle.ui.menu import Menu
from bristle.ui.rows import Button, Choice, Heading, Page, Slider, Toggle

FIRST_ROW, ROW = 130, 36
CLICK = ["mouse1", "mouse1-up"]


@pytest.fixture
def values():
    return {"on": False, "level": 5, "kind": "a", "resumed": False, "picked": None, "closed": False}


@pytest.fixture
def menu(canvas, values):
    def setter(name):
        return partial(values.__setitem__, name)

    def rows():
        return [
            Heading("Things"),
            Toggle("On", values["on"], setter("on")),
            Slider("Level", values["level"], (0, 10, 1), setter("level")),
            Choice("Kind", values["kind"], {kind: kind for kind in "abc"}, setter("kind")),
            Button("More", lambda: Page("More", lambda: many, closed=partial(setter("closed"), True))),
        ]

    many = [Button(str(number), partial(setter("picked"), number)) for number in range(100)]
    resume = partial(setter("resumed"), True)
    return Menu(canvas, [Button("Resume", resume), Page("Page", rows), Page("Empty", list)], resume)


def moves(menu, text):
    for move in text.split():
        menu.move(move)
        menu.draw()


def test_keys_change_each_kind_of_row_and_pass_over_headings(menu, values):
    moves(menu, "down right accept down" + " right" * 9 + " down left")
    assert (values["on"], values["level"], values["kind"]) == (True, 10, "c")


def test_back_leaves_one_level_at_a_time(menu, values):
    menu.open_section("Page")
    moves(menu, "up accept")
    moves(menu, "back back")
    assert values["closed"] and not values["resumed"]
    moves(menu, "back")
    assert values["resumed"]


def test_an_empty_page_takes_any_key(menu, values):
    moves(menu, "up accept down accept right left back")
    assert values["resumed"]


def test_the_mouse_picks_a_section_clicks_and_drags(menu, values):
    menu.take_mouse((100, 180), CLICK)
    menu.take_mouse((400, FIRST_ROW + ROW), CLICK)
    menu.take_mouse((500, FIRST_ROW + 2 * ROW), ["mouse1"])
    menu.take_mouse((1200, 600), ["mouse1-up"])
    menu.take_mouse((480, FIRST_ROW + 2 * ROW), [])
    assert (values["on"], values["level"]) == (True, 10)


def test_the_mouse_finds_the_row_that_has_scrolled_under_it(menu, values):
    menu.open_section("Page")
    moves(menu, "up accept")
    moves(menu, "up")
    menu.take_mouse((400, FIRST_ROW + 12 * ROW), CLICK)
    assert values["picked"] == 99
