"""Read a row a line as index:count pairs: the formats of LDA-C and of SVMlight."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.text import format_suffix, read_line_blocks
from plsi.matrix.entries import Block, Entries

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# A line is matched with a space before it, so that one with no label begins like any other pair.
_LINE = re.compile(
    rf"(?:\s++([-+\d.,eE]++)(?!:))?(?:\s++qid:\d+)?((?:\s++\d{{1,15}}:(?>{_NUMBER}))*+)\s*", re.ASCII
)
_LDA_C, _SVMLIGHT = (".ldac", ".lda-c", ".blei"), (".svm", ".svmlight", ".libsvm")


def _match(line: str) -> re.Match[str] | None:
    """The label, if there is one, and the pairs."""
    return _LINE.fullmatch(" " + line.partition("#")[0])


def is_pairs(path: StrPath, first_lines: list[str]) -> bool:
    """The first rows may all be empty, and then the suffix decides."""
    matches = list(map(_match, first_lines))
    if any(found and found[2] for found in matches):
        return True
    return format_suffix(path) in _LDA_C + _SVMLIGHT and all(matches)


def _rows(
    path: StrPath, *, with_blanks: bool
) -> Iterator[tuple[list[str | None], NDArray[np.int64], NDArray[np.float64]]]:
    """Many at a time: what each begins with, how many pairs it has, and all the pairs."""
    number = 0
    for lines in read_line_blocks(path):
        heads, bodies = [], []
        for line in lines:
            number += 1
            # A single space is how scikit-learn writes a row with no label and no entry.
            if line.lstrip().startswith("#") or not (line.strip() or with_blanks or line.strip("\r") == " "):
                continue
            if not (found := _match(line)):
                raise InputError(
                    f"{path}, line {number:,}: expected 'number index:count ...', not {line[:80]!r}"
                )
            heads.append(found[1])
            bodies.append(found[2])
        pairs = np.array(" ".join(bodies).replace(":", " ").split(), np.float64).reshape(-1, 2)
        yield heads, np.array([body.count(":") for body in bodies], np.int64), pairs


def pair_entries(path: StrPath, *, with_blanks: bool = False) -> Entries:
    """LDA-C begins a line with its length, and counts from 0. SVMlight counts from 1, unless it has a 0."""
    n_rows, nnz, lowest, highest, miscounted = 0, 0, 1, 0, None
    for heads, sizes, pairs in _rows(path, with_blanks=with_blanks):
        if None in heads and not with_blanks:  # Where rows need no label, a blank line is an empty row.
            return pair_entries(path, with_blanks=True)
        wrong = (
            at
            for at, (head, size) in enumerate(zip(heads, sizes, strict=True), n_rows + 1)
            if head != str(size)
        )
        miscounted = miscounted or next(wrong, None)
        n_rows, nnz = n_rows + len(heads), nnz + len(pairs)
        lowest, highest = int(pairs[:, 0].min(initial=lowest)), int(pairs[:, 0].max(initial=highest))
    if miscounted and format_suffix(path) in _LDA_C:
        raise InputError(f"{path}, row {miscounted:,}: has not as many pairs as its first number says")
    origin = lowest if miscounted or format_suffix(path) in _SVMLIGHT else None
    first = origin or 0

    def blocks() -> Iterator[Block]:
        done = 0
        for _, sizes, pairs in _rows(path, with_blanks=with_blanks):
            yield (
                done + np.repeat(np.arange(len(sizes)), sizes),
                pairs[:, 0].astype(np.int64) - first,
                pairs[:, 1],
            )
            done += len(sizes)

    return Entries((n_rows, highest + 1 - first), nnz, blocks, open_ended=True, origin=origin)
