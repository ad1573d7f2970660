"""Write an .xlsx workbook. Libraries build an object for each cell, which is too slow for so many shares."""

import io
import json
import math
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from html import escape
from typing import IO, Any

import numpy as np

from plsi.errors import InputError
from plsi.topics.report.cells import Columns, rows_of, text_of

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_EXACT = 10**15  # A spreadsheet rounds whole numbers from here on.
_DAY_ZERO, _FIRST_DATE = datetime(1899, 12, 30), datetime(1900, 3, 1)
_SHOWN_DIGITS = 11  # A spreadsheet shows a longer number with an exponent.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9]")
_PLAIN_ZIP_CELLS = 10_000_000  # More may need ZIP64, which not every spreadsheet reads.
_WIDTHS = 9, 70
# XML cannot hold these characters, and a spreadsheet reads _x0041_ as "A".
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_BOLD, _DATE, _TIME, _PERCENT = 1, 2, 3, 4  # the cell formats below
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<numFmts><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/><numFmt numFmtId="166" formatCode="0.0%"/></numFmts>
<fonts><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf/><xf fontId="1" applyFont="1"/>
<xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/>
<xf numFmtId="166" applyNumberFormat="1"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


class Percent(float):
    """A share that a sheet shows as a percentage."""


def _text_cell(text: str, style: int = 0) -> str:
    """A string in a cell is never a formula."""
    escaped = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return f'<c t="inlineStr" s="{style}"><is><t xml:space="preserve">{escaped}</t></is></c>'


def _cell(value: Any) -> str:
    if isinstance(value, Percent):
        return f'<c s="{_PERCENT}"><v>{value:.4f}</v></c>'
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if (isinstance(value, int) and abs(value) < _EXACT) or (
        isinstance(value, float) and math.isfinite(value)
    ):
        return f"<c><v>{value}</v></c>"
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
        if moment.tzinfo is None and moment >= _FIRST_DATE:
            days = (moment - _DAY_ZERO) / timedelta(days=1)
            return f'<c s="{_DATE if days.is_integer() else _TIME}"><v>{days}</v></c>'
    return "<c/>" if value is None or value == "" else _text_cell(text_of(value))


def as_numbers(texts: list[str | None]) -> list[Any]:
    """They become numbers only if each is then shown as it was written: not 007, nor 3.10."""
    if all(len(text) <= _SHOWN_DIGITS and _PLAIN_NUMBER.fullmatch(text) for text in texts if text):
        return [json.loads(text) if text else None for text in texts]
    return texts


def _letters(n: int) -> str:
    """The name of the nth column: A is the first, and AA the 27th."""
    return _letters((n - 1) // 26) + chr(ord("A") + (n - 1) % 26) if n else ""


def _sheet(columns: Columns) -> Iterator[str]:
    n_rows = len(next(iter(columns.values())))
    yield f'{_XML}<worksheet xmlns="{_MAIN}"><dimension ref="A1:{_letters(len(columns))}{n_rows + 1}"/>'
    yield '<sheetViews><sheetView workbookViewId="0">'
    yield '<pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews><cols>'
    for number, (heading, cells) in enumerate(columns.items(), 1):
        longest = max((len(str(cell)) for cell in cells[:200] if isinstance(cell, str | date)), default=0)
        width = np.clip(max(longest, len(heading) + 3) + 1, *_WIDTHS)
        yield f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
    yield f'</cols><sheetData><row r="1">{"".join(_text_cell(heading, _BOLD) for heading in columns)}</row>'
    for number, row in enumerate(rows_of(columns, _cell), 2):
        yield f'<row r="{number}">{"".join(row)}</row>'
    yield f'</sheetData><autoFilter ref="A1:{_letters(len(columns))}{n_rows + 1}"/></worksheet>'


def _relationships(targets: Sequence[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _frame(names: Sequence[str]) -> dict[str, str]:
    """The parts of a workbook other than its sheets."""
    numbers = range(1, len(names) + 1)
    kinds = {"workbook": "sheet.main", "styles": "styles"} | {
        f"worksheets/sheet{n}": "worksheet" for n in numbers
    }
    types = "".join(
        f'<Override PartName="/xl/{part}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for part, kind in kinds.items()
    )
    sheets = "".join(f'<sheet name="{names[n - 1]}" sheetId="{n}" r:id="rId{n}"/>' for n in numbers)
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
        f"<sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(
            [*(("worksheet", f"worksheets/sheet{n}.xml") for n in numbers), ("styles", "styles.xml")]
        ),
        "xl/styles.xml": _STYLES,
    }


def check_size(name: str, columns: Columns) -> None:
    """Refuse what a sheet would cut short. `name` is that of the file."""
    remedy = "write .csv or .parquet"
    if len(columns) > _MOST_COLUMNS or any(len(cells) > _MOST_ROWS for cells in columns.values()):
        raise InputError(f"{name}: a sheet holds {_MOST_ROWS:,} rows of {_MOST_COLUMNS:,} cells; {remedy}")
    for heading, cells in columns.items():
        for row, cell in enumerate(() if isinstance(cells, np.ndarray) else cells, 1):
            if isinstance(cell, str) and len(cell) > _MOST_CHARACTERS:
                place = f"{name}: the {heading!r:.60} of row {row:,}"
                raise InputError(f"{place} is longer than a cell's {_MOST_CHARACTERS:,} characters; {remedy}")


def write_workbook(file: IO[bytes], sheets: Mapping[str, Columns]) -> None:
    """Each sheet gets a bold heading that stays in view, with filters."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in _frame(list(sheets)).items():
            archive.writestr(name, _XML + text)
        for number, columns in enumerate(sheets.values(), 1):
            is_huge = sum(map(len, columns.values())) > _PLAIN_ZIP_CELLS
            member = archive.open(f"xl/worksheets/sheet{number}.xml", "w", force_zip64=is_huge)
            with io.TextIOWrapper(member, "utf-8", newline="") as text_file:
                text_file.writelines(_sheet(columns))
