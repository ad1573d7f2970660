"""Write a model's factors for other tools."""

from pathlib import Path

import numpy as np

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.outputs import check_output, write_bytes, write_text
from plsi.io.tables import write_table
from plsi.io.text import format_suffix
from plsi.model.backend import Floats
from plsi.model.fitted import Model

_TOP = 20
_TABLES = "p_z_given_row.tsv", "p_z_given_col.tsv", "p_col_given_z.tsv", "classes.tsv"


def write_mixtures(path: StrPath, mixtures: Floats, labels: list[str] | None, axis: str) -> None:
    """Distributions over the classes, one a row: a labelled table if `path` ends in .tsv, else .npy."""
    if format_suffix(path) != ".tsv":
        with write_bytes(path) as file:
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
    for name in _TABLES:
        check_output(Path(folder, name), force=force)
    return [Path(folder, name) for name in _TABLES]


def write_factors(model: Model, folder: StrPath) -> None:
    """P(z|d), P(z|w) and P(w|z), one row or column a line, and classes.tsv with P(z) and top columns."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_mixtures(folder / "p_z_given_row.tsv", model.p_z_given_row, model.row_labels, "row")
    write_mixtures(folder / "p_z_given_col.tsv", model.p_z_given_col, model.col_labels, "column")
    write_mixtures(folder / "p_col_given_z.tsv", model.p_col_given_z.T, model.col_labels, "column")
    with write_text(folder / "classes.tsv") as file:
        rows = (
            [z, model.p_z[z], label, np.float32(p)]
            for z in range(model.k)
            for label, p in model.top_columns(z, _TOP)
        )
        write_table(file, ["class", "p_z", "column", "p_col_given_z"], rows)
