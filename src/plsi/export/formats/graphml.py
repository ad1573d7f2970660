"""A directed, weighted graph for Gephi and NetworkX. A node's id is its word."""

from html import escape

from plsi.export.formats import Format, Selection
from plsi.io.text import write_text

_HEADER = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="frequency" for="node" attr.name="frequency" attr.type="double"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="directed">
"""


def write(selection: Selection, path: str) -> None:
    names, counts = (
        {word: escape(selection.words[word]) for word in selection.pairs.members()},
        selection.source.frequencies,
    )
    with write_text(path) as file:
        file.write(_HEADER)
        for word, name in names.items():
            frequency = "" if counts is None else f'<data key="frequency">{counts[word]:.12g}</data>'
            file.write(f'<node id="{name}"><data key="label">{name}</data>{frequency}</node>\n')
        for head, tails, scores in selection.pairs.lists():
            edges = [
                f'<edge source="{names[head]}" target="{names[tail]}">'
                f'<data key="weight">{score:.6g}</data></edge>\n'
                for tail, score in zip(tails, scores, strict=True)
            ]
            file.write("".join(edges))
        file.write("</graph>\n</graphml>\n")


FORMAT = Format(write)
