"""The page of topics, shown inside a notebook."""

from dataclasses import dataclass
from html import escape

from plsi.errors import whole_number
from plsi.page.packing import packed
from plsi.page.topics import topics_part
from plsi.page.writing import assembled
from plsi.topics import Topics


@dataclass(frozen=True, repr=False)
class InlinePage:
    """A notebook shows it. `html` is the whole page."""

    html: str
    height: int

    def _repr_html_(self) -> str:
        style = f"width:100%;height:{self.height}px;border:1px solid #8884"
        return f'<iframe srcdoc="{escape(self.html)}" style="{style}"></iframe>'


def show(topics: Topics, *, height: int = 700) -> InlinePage:
    """The page that `plsi view` writes, as an object that a notebook shows in a frame of `height` pixels.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> page = plsi.Topics.build("messages.csv", k=8).show()
        >>> page.html[:15]
        '<!doctype html>'
    """
    parts = {"main": packed(topics_part(topics, 20, examples=True))}
    return InlinePage(assembled("Topics", parts, of_topics=True), whole_number("height", height, 1))
