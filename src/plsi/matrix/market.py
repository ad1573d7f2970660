"""Read Matrix Market files strictly: lenient readers take "1,5", or 1.5 in an integer file, for 1."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.text import read_blocks, read_lines
from plsi.matrix.entries import Block, Entries

_MAX_LINE = 1 << 20
_KINDS = (
    ("coordinate", "array"),
    ("real", "double", "integer", "unsigned-integer", "pattern"),
    ("general", "symmetric"),
)


def _whole(word: str) -> int:
    """-1 if it is none. R writes 100000 as 1e+05."""
    is_whole = re.fullmatch(r"\d{1,18}|\d(\.\d+)?e\+?[01]?\d", word) and not Decimal(word) % 1
    return int(Decimal(word)) if is_whole else -1


def _sizes(path: StrPath, number: int, line: str, names: list[str]) -> list[int]:
    sizes = [_whole(word) for word in line.lower().split()]
    if len(sizes) != len(names) or min(sizes) < 0:
        raise InputError(f"{path}, line {number}: expected '{' '.join(names)}', not {line[:80]!r}")
    return sizes


def is_market(first_lines: list[str]) -> bool:
    """Or the bag of words of the UCI repository, which is the same after three lines of sizes."""
    is_uci = len(first_lines) > 3 and len(first_lines[3].split()) == 3
    is_uci = is_uci and all(_whole(line.strip()) >= 0 for line in first_lines[:3])
    return is_uci or any(line.lower().lstrip("% \t").startswith("matrixmarket") for line in first_lines)


def _header(path: StrPath) -> tuple[list[str], list[int], int]:
    """The banner's format, field and symmetry, the sizes, and the number of the line that gives them."""
    kind: list[str] = []
    bare: list[int] = []
    for number, line in read_lines(path):
        words = line.lower().split()
        if not kind:
            if words and words[0].lstrip("%") == "matrixmarket":
                kind = words[2:5]
                if len(kind) < 3 or any(word not in known for word, known in zip(kind, _KINDS, strict=True)):
                    raise InputError(f"{path}, line {number}: counts cannot come from {line.strip()[:80]!r}")
            elif len(words) == 1 and _whole(words[0]) >= 0:
                bare.append(_whole(words[0]))
                if len(bare) == 3:
                    return ["coordinate", "real", "general"], bare, number
        elif words and not words[0].startswith("%"):
            sizes = _sizes(
                path, number, line, ["rows", "columns", "entries"][: 3 if kind[0] == "coordinate" else 2]
            )
            if kind[2] == "symmetric" and sizes[0] != sizes[1]:
                raise InputError(f"{path}, line {number}: a symmetric matrix must be square")
            return kind, sizes, number
    raise InputError(f"{path}: ends before the line that gives the matrix's size")


def _records(path: StrPath, skip: int, fields: list[tuple[str, str]]) -> Iterator[NDArray[np.void]]:
    done, rest = 0, ""
    for block in chain(read_blocks(path), "\n"):
        *lines, rest = (rest + block).split("\n")
        if len(rest) > _MAX_LINE:
            raise InputError(f"{path}, line {done + len(lines) + 1:,}: too long for a Matrix Market entry")
        body = lines[max(0, skip - done) :]
        done += len(lines)
        if not any(line.strip()[:1] not in "%" for line in body):
            continue
        try:
            yield np.loadtxt(body, fields, comments="%", ndmin=1)
        except ValueError:
            for number, line in enumerate(body, done - len(body) + 1):
                try:
                    if line.strip()[:1] not in "%":
                        np.loadtxt([line], fields, comments="%")
                except ValueError:
                    raise InputError(
                        f"{path}, line {number:,}: expected '{' '.join(name for name, _ in fields)}' with "
                        f"spaces between them and a point for decimals, not {line[:80]!r}"
                    ) from None
            raise


def market_entries(path: StrPath) -> Entries:
    (layout, field, symmetry), (n_rows, n_columns, *declared), skip = _header(path)
    mirrored = symmetry == "symmetric"
    count = declared[0] if declared else n_rows * (n_rows + 1) // 2 if mirrored else n_rows * n_columns
    fields = [("row", "f8"), ("column", "f8")] if layout == "coordinate" else []
    fields += [] if fields and field == "pattern" else [("value", "f8")]

    def blocks() -> Iterator[Block]:
        seen = 0
        for records in _records(path, skip, fields):
            at, seen = np.arange(seen, seen + len(records)), seen + len(records)
            if seen > count:
                raise InputError(f"{path}: has more than the {count:,} entries that line {skip} declares")
            values = records["value"] if fields[-1][0] == "value" else np.ones(len(records))
            if layout == "coordinate":
                rows, columns = records["row"] - 1, records["column"] - 1
            elif mirrored:  # the lower triangle by columns, counted from its end
                back = ((np.sqrt(8 * (count - 1 - at) + 1) - 1) // 2).astype(np.int64)
                rows, columns = n_rows - count + at + back * (back + 1) // 2, n_rows - 1 - back
            else:
                columns, rows = np.divmod(at, n_rows)
            outside = ~((rows >= 0) & (rows < n_rows) & (columns >= 0) & (columns < n_columns))
            outside |= (np.rint(rows) != rows) | (np.rint(columns) != columns)
            if outside.any():
                bad = outside.argmax()
                cell = f"row {rows[bad] + 1:.15g}, column {columns[bad] + 1:.15g}"
                raise InputError(
                    f"{path}, entry {at[bad] + 1:,}: {cell} is not in the {n_rows} x {n_columns} matrix "
                    "(this format counts from 1)"
                )
            rows, columns = rows.astype(np.int64), columns.astype(np.int64)
            yield rows, columns, values
            if mirrored:
                off = rows != columns
                yield columns[off], rows[off], values[off]
        if seen < count:
            raise InputError(f"{path}: is truncated: it has {seen:,} of its {count:,} entries")

    return Entries((n_rows, n_columns), count * (1 + mirrored), blocks)
