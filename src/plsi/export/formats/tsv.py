"""One pair a row, for spreadsheets and pandas."""

from plsi.export.formats import Format, Selection
from plsi.io.tables import escaped_cell
from plsi.io.text import write_text


def write(selection: Selection, path: str) -> None:
    cells = [escaped_cell(word) for word in selection.words]
    with write_text(path) as file:
        file.write("headword\tneighbour\tsimilarity\trank\n")
        for head, tails, scores in selection.pairs.lists():
            ranked = enumerate(zip(tails, scores, strict=True), 1)
            file.write(
                "".join([f"{cells[head]}\t{cells[t]}\t{score:.6g}\t{rank}\n" for rank, (t, score) in ranked])
            )


FORMAT = Format(write)
