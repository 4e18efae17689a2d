"""What `check` returns, as text and as HTML."""

import html
import re
import sys
from dataclasses import dataclass, field

from lessons_lib.language import _

UNJUDGED = ("not-attempted", "unknown-exercise")


@dataclass(kw_only=True)
class Verdict:
    """True when the answer is right. `mistake` is None if it is right or the cause unknown."""

    name: str
    right: bool = False
    mistake: str | None = None
    line: int | None = None
    section: str = ""  # what to read again, such as "02.3 The sigmoid"
    status: str = field(default="", repr=False)  # a headline of its own, with {name} to fill in
    advice: list[str] = field(default_factory=list, repr=False)
    evidence: str = field(default="", repr=False)  # may quote the learner's own text
    evidence_html: str = field(default="", repr=False)  # replaces it in a notebook; not escaped

    @property
    def headline(self) -> str:
        if self.mistake == "not-attempted":
            return _("{name}: not attempted yet.").format(name=self.name)
        usual = _("{name}: correct.") if self.right else _("{name}: not right yet.")
        return (self.status or usual).format(name=self.name)

    @property
    def pointer(self) -> str:
        """The sentence that sends the learner to the section."""
        if place := re.fullmatch(r"(?P<lesson>\d\d)\.(?P<part>\d+) (.+)", self.section):
            words = _("See lesson {lesson}, section {part}: {title}.")
            return words.format(title=_(place[3]), **place.groupdict())
        return self.section and _("See {section}.").format(section=_(self.section))

    def __bool__(self) -> bool:
        return self.right

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.headline, *self.advice, self.evidence, self.pointer]))

    def _repr_html_(self) -> str:
        def paragraph(text: str) -> str:
            # The class keeps MathJax away from a learner's dollar signs.
            start = '<p class="mathjax_ignore tex2jax_ignore" style="margin: 0.4em 0">'
            return text and f"{start}{html.escape(text)}</p>"

        colour = "#999" if self.mistake in UNJUDGED else "#0072b2" if self else "#d55e00"
        plain = self.evidence and f"<pre>{html.escape(self.evidence)}</pre>"
        return (
            f'<div style="border-left: 5px solid {colour}; padding: 0.3em 1em; max-width: 52em">'
            f"<strong>{html.escape(self.headline)}</strong>{''.join(map(paragraph, self.advice))}"
            f"{self.evidence_html or plain}{paragraph(self.pointer)}</div>"
        )

    def show(self) -> None:
        """Display a panel in a notebook; print anywhere else."""
        ipython = sys.modules.get("IPython")
        if ipython is None or ipython.get_ipython() is None:
            print_safely(str(self))
            return
        from IPython.display import display

        record = {"name": self.name, "passed": self.right, "mistake": self.mistake}
        display(
            {"text/plain": str(self), "text/html": self._repr_html_()},
            metadata={"verdict": record | {"line": self.line, "section": self.section}},
            raw=True,
        )

    def _ipython_display_(self) -> None:
        """Show nothing as a cell's last line, because `check` has shown it already."""


def print_safely(text: str) -> None:
    """Print on any console, with a plain minus, and ? for what its encoding lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.replace("−", "-").encode(encoding, "replace").decode(encoding))
