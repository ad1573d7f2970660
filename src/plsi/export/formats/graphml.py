"""A directed, weighted graph for Gephi and NetworkX. A node's id is its word."""

from functools import partial
from html import escape

import numpy as np

from plsi.export.formats import Format, Selection
from plsi.io.outputs import write_text

_HEADER = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="frequency" for="node" attr.name="frequency" attr.type="double"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
"""
_RELATION_KEYS = """\
<key id="pos" for="edge" attr.name="pos" attr.type="string"/>
<key id="relation" for="edge" attr.name="relation" attr.type="string"/>
"""


def _data(key: str, text: str) -> str:
    return text and f'<data key="{key}">{text}</data>'


def write(selection: Selection, path: str) -> None:
    pairs, frequencies = selection.pairs.merged(), selection.source.frequencies
    names = {word: escape(selection.words[word]) for word in pairs.members()}
    counts = {} if frequencies is None else dict(enumerate(f"{count:.12g}" for count in frequencies.tolist()))
    labels = np.full(len(pairs), "", object)
    if selection.has_relations:
        labels = selection.parts_of_speech(pairs, partial(_data, "pos"))
        is_related = ~pairs.having("")
        labels[is_related] += '<data key="relation">' + pairs.relation[is_related] + "</data>"
    edges = zip(pairs.heads.tolist(), pairs.tails.tolist(), pairs.scores.tolist(), labels, strict=True)
    with write_text(path) as file:
        file.write(_HEADER + _RELATION_KEYS * selection.has_relations + '<graph edgedefault="directed">\n')
        file.writelines(
            f'<node id="{name}">{_data("label", name)}{_data("frequency", counts.get(word, ""))}</node>\n'
            for word, name in names.items()
        )
        file.writelines(
            f'<edge source="{names[head]}" target="{names[tail]}">'
            f'<data key="weight">{score:.6g}</data>{label}</edge>\n'
            for head, tail, score, label in edges
        )
        file.write("</graph>\n</graphml>\n")


FORMAT = Format(write)
