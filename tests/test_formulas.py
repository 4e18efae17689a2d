"""A formula on display is a copy of a checked line, or has a twin, or is a listed definition.

On display means between double dollars, in a recap, or in a table of formulas or rules.
"""

import re

import pytest

from tests.derivations.twins import equal
from tests.derivations.unnumbered import CLAIMS, DEFINITIONS
from tests.test_derivations import derivations
from tools.notebooks import LESSONS, PROJECT, ROOT, SOLUTIONS, read

LAYOUT = r"\\(displaystyle|[bB]ig[lr]|left(?!arrow)|right|quad|[,;!])|\s"
TABLE = r"^\|.*\| (?:formula|statement) \|.*\n(?:\|.*\n?)+"


def parts(latex):
    """The formulas that stand side by side in `latex`, each without its layout."""
    latex = latex.replace(r"\tfrac", r"\frac").replace(r"^{\!\top}", r"^\top")
    return [re.sub(LAYOUT, "", part).rstrip(".,") for part in latex.split(r"\qquad")]


def equal_expressions():
    """For each chain of checked lines, the set of expressions that it shows to be equal."""
    chains = []
    for lesson in LESSONS:
        for derivation in derivations(lesson):
            for part in (part for line in derivation.lines for part in parts(line.latex)):
                if not part.startswith("="):
                    chains.append(set())
                chains[-1] |= set(part.lstrip("=").split("="))
    return chains


CHAINS = equal_expressions()
LISTED = {part for latex in [*DEFINITIONS, *(c.latex for c in CLAIMS)] for part in parts(latex)}


def displayed(text):
    formulas = re.findall(r"\$\$(.*?)\$\$", text, re.DOTALL)
    inline = re.sub(r"\$\$.*?\$\$", "", text, flags=re.DOTALL)
    for passage in [inline] if "## Recap" in text else re.findall(TABLE, inline, re.MULTILINE):
        formulas += re.findall(r"\$(.*?)\$", passage)
    lone_symbol = r"\\?[A-Za-z]+"
    return [
        part for latex in formulas for part in parts(latex) if not re.fullmatch(lone_symbol, part)
    ]


def unchecked(text):
    return [
        part
        for part in displayed(text)
        if part not in LISTED and not any(set(part.split("=")) <= chain for chain in CHAINS)
    ]


def texts(path):
    if path.suffix == ".md":
        return [path.read_text(encoding="utf-8")]
    return [cell.source for cell in read(path).cells if cell.cell_type == "markdown"]


PAGES = [*LESSONS, PROJECT, *SOLUTIONS, ROOT / "docs" / "notation.md"]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_displayed_formula_is_accounted_for(path):
    assert [part for text in texts(path) for part in unchecked(text)] == []


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.latex[:30])
def test_an_unnumbered_claim_holds(claim):
    assert equal(claim.left, claim.right)


def test_nothing_is_listed_that_is_not_shown():
    assert {part for path in PAGES for text in texts(path) for part in displayed(text)} >= LISTED


@pytest.mark.parametrize("form", ["$${}$$", "## Recap\n- ${}$", "| a | formula |\n| b | ${}$ |"])
def test_a_wrong_sign_is_caught_wherever_it_is_shown(form):
    assert not unchecked(form.format(r"\frac{\partial \ell}{\partial z} = p - y"))
    assert unchecked(form.format(r"\frac{\partial \ell}{\partial z} = y - p"))
