"""Write a model's factors for other tools."""

from pathlib import Path

import numpy as np

from plsi.errors import InputError
from plsi.io.files import StrPath, atomic_write
from plsi.io.tables import write_table
from plsi.io.text import check_kind, format_suffix, write_text
from plsi.model.backend import Floats
from plsi.model.fitted import Model

_TOP = 20
# The tables of a folder of factors, and how each begins.
_TABLES = {
    "p_z_given_row.tsv": "row\tclass 0",
    "p_z_given_col.tsv": "column\tclass 0",
    "p_col_given_z.tsv": "column\tclass 0",
    "classes.tsv": "class\tp_z",
}


def write_mixtures(path: StrPath, mixtures: Floats, labels: list[str] | None, axis: str) -> None:
    """Distributions over the classes, one a row: a labelled table if `path` ends in .tsv, else .npy."""
    if format_suffix(path) != ".tsv":
        with atomic_write(path) as file:
            np.save(file, mixtures)
        return
    with write_text(path) as file:
        header = [axis, *(f"class {z}" for z in range(mixtures.shape[1]))]
        names = labels or range(len(mixtures))
        write_table(file, header, ([name, *row] for name, row in zip(names, mixtures, strict=True)))


def prepare_factors(folder: str, force: bool) -> list[Path]:
    """Make the folder, and return its tables. The user did not name these, so none may hold anything else."""
    if folder == "-" or Path(folder).is_file():
        raise InputError(f"{folder}: is a file; name a folder for the factors")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, beginning in {} if force else _TABLES.items():
        check_kind(Path(folder, name), beginning, "a table of factors")
    return [Path(folder, name) for name in _TABLES]


def write_factors(model: Model, folder: StrPath) -> None:
    """P(z|d), P(z|w) and P(w|z), one row or column a line, and classes.tsv with P(z) and top columns."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_mixtures(folder / "p_z_given_row.tsv", model.p_z_given_row, model.row_labels, "row")
    write_mixtures(folder / "p_z_given_col.tsv", model.p_z_given_col, model.col_labels, "column")
    write_mixtures(folder / "p_col_given_z.tsv", model.p_col_given_z.T, model.col_labels, "column")
    with atomic_write(folder / "classes.tsv", "w") as file:
        rows = (
            [z, model.p_z[z], label, np.float32(p)]
            for z in range(model.k)
            for label, p in model.top_columns(z, _TOP)
        )
        write_table(file, ["class", "p_z", "column", "p_col_given_z"], rows)
