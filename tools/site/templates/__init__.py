"""Fill the templates in this folder. In HTML, a value is escaped unless it is marked safe."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, select_autoescape

from lessons_lib.language import _

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(_=_, **values)
