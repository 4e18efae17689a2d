"""Which of the controls' values the site draws."""

from math import prod

from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools.site.thinning import FRAMES, Control, ends, named_numbers, thin


def tenths(low, high, start):
    return Control("x", [k / 10 for k in range(10 * low, 10 * high + 1)], start)


def test_one_slider_of_a_hundred_steps_is_kept_whole():
    control = tenths(-6, 6, start=1)
    assert thin([control], []) == [control.values]


def test_a_grid_keeps_round_values_and_those_that_the_text_names():
    w, b = thin([tenths(-4, 4, start=1.5), tenths(-6, 6, start=-3)], [-4.6, 100])
    assert w == [k / 2 for k in range(-8, 9)]
    assert b == sorted([-4.6, *(k / 2 for k in range(-12, 13))])


def test_a_menu_is_never_thinned():
    menu = Control("pair", [f"pair {k}" for k in range(400)], "pair 7", is_menu=True)
    assert thin([menu, tenths(0, 9, start=3)], [])[0] == menu.values
    assert ends(menu) == ["pair 0", "pair 7", "pair 399"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.tuples(st.integers(-30, 0), st.integers(1, 30)), min_size=1, max_size=3),
    st.lists(st.integers(-50, 50).map(lambda k: k / 10), max_size=5),
)
def test_any_grid_is_within_its_budget_and_keeps_what_it_must(ranges, named):
    controls = [tenths(low, high, start=0.3) for low, high in ranges]
    kept = thin(controls, named)
    assert prod(map(len, kept)) <= FRAMES * len(controls) ** 2
    for control, values in zip(controls, kept):
        needed = {control.values[0], control.values[-1], 0, 0.3, *named} & set(control.values)
        assert needed <= set(values) <= set(control.values)
        assert values == sorted(set(values))


def test_a_cell_gets_the_numbers_of_its_own_section():
    cells = [
        new_markdown_cell("## 7. Before\n\nTry 99."),
        new_markdown_cell("## 8. Here\n\n| (2.1) | $x^5$ |", metadata={"headline": "At 0.25"}),
        new_code_cell("explore(33)", id="live"),
        new_markdown_cell("Try $w = -2$, then −4.6, and 10,000 or $2{,}500$ steps."),
        new_markdown_cell("## 9. After\n\nTry 77."),
    ]
    assert named_numbers(cells)["live"] == [-4.6, -2, 0.25, 2500, 10_000]
