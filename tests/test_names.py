"""The plugin runs each lesson again backwards. This covers the orders that it does not try."""

import dis
from collections import Counter
from types import CodeType

import pytest

from tools.notebooks import LESSONS, read


def names(code, *operations):
    found = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return found.union(*(names(function, *operations) for function in inner))


def ambiguous(sources):
    """The names that one cell takes from the others, when two or more of those bind it."""
    cells = [compile(source, "cell", "exec") for source in sources]
    bound = [names(cell, "STORE_NAME", "STORE_GLOBAL") for cell in cells]
    binders = Counter(name for own in bound for name in own)
    borrowed = [names(cell, "LOAD_NAME", "LOAD_GLOBAL") - own for cell, own in zip(cells, bound)]
    return {name for name in set().union(*borrowed) if binders[name] > 1}


def test_only_a_name_that_crosses_cells_is_ambiguous():
    assert ambiguous(["p = 1", "p = 2", "def f(): return p"]) == {"p"}
    assert ambiguous(["p = 1; print(p)", "p = 2; print(p)", "[p for p in range(3)]"]) == set()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_no_cell_depends_on_which_of_two_others_ran_last(lesson):
    assert not ambiguous(cell.source for cell in read(lesson).cells if cell.cell_type == "code")
