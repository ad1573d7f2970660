"""One pair a row, for spreadsheets and pandas."""

import numpy as np

from plsi.export.formats import Format, Selection
from plsi.io.outputs import write_text
from plsi.io.tables import escaped_cell


def write(selection: Selection, path: str) -> None:
    pairs = selection.pairs[np.lexsort((selection.pairs.pos, selection.pairs.heads))]
    cells = [escaped_cell(word) for word in selection.words]
    columns = {
        "headword": [cells[head] for head in pairs.heads.tolist()],
        "neighbour": [cells[tail] for tail in pairs.tails.tolist()],
        "similarity": [f"{score:.6g}" for score in pairs.scores.tolist()],
        "rank": list(map(str, (1 + pairs.ranks_in_entry()).tolist())),
    }
    if selection.has_relations:
        columns |= {
            "pos": selection.parts_of_speech(pairs).tolist(),
            "relation": pairs.relation.tolist(),
            "confidence": [f"{p:.3g}" if p else "" for p in pairs.confidence.tolist()],
        }
    with write_text(path) as file:
        file.write("\n".join(map("\t".join, [columns, *zip(*columns.values(), strict=True)])) + "\n")


FORMAT = Format(write)
