"""What an xlsx file shows beyond the values that fastexcel reads, and its size."""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from carebench.intake import limits

# A percent shows 0.85 as 85%, and 000000 shows the id 10001 as 010001.
_MEANINGFUL_FORMAT = re.compile(rb'numFmtId="(9|10)"|formatCode="([^"]*%|00+")')
_QUOTED_IN_FORMAT = re.compile(r'"[^"]*"|\\.')
_EXTENT = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')
_PLACE = re.compile(rb' r="([A-Z]+)(\d+)"')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_ERROR = re.compile(rb' t="e".*?v>(#[^<]*)<')
_NOT_CALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")

type Place = tuple[int, int]
"""A cell's column and row, from 0."""


@dataclass(frozen=True)
class Overlay:
    """Corrections to one sheet's values."""

    texts: dict[Place, str]
    merges: list[tuple[Place, int]]
    """Where each merged cell starts, and the row after it. Its value holds for all its rows."""

    def apply(self, grid: pa.Table, left: int) -> pa.Table:
        """The grid corrected, where its first column is the sheet's column `left`."""
        touched = {column for column, _ in (*self.texts, *(start for start, _ in self.merges))}
        inside = touched & {*range(left, left + grid.num_columns)}
        columns = {column: grid[column - left].to_pylist() for column in inside}
        for (column, row), text in self.texts.items():
            if column in inside and row < grid.num_rows:
                columns[column][row] = text
        for (column, row), end in self.merges:
            if column in inside:
                height = min(end, grid.num_rows) - row
                columns[column][row:end] = columns[column][row : row + 1] * height
        for column, cells in columns.items():
            name = grid.column_names[column - left]
            grid = grid.set_column(column - left, name, pa.array(cells, pa.string()))
        return grid


def overlays(data: bytes) -> dict[str, Overlay]:
    """Each worksheet's overlay by its title, once the file is within limits. Only xlsx has any."""
    from openpyxl.reader.workbook import WorkbookParser

    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()), len(data))
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    parser: Any = WorkbookParser(archive, "xl/workbook.xml", keep_links=False)
    parser.parse()
    found = {
        sheet.name: _overlay(archive.read(link.target))
        for sheet, link in parser.find_sheets()
        if link.Type.endswith("/worksheet")
    }
    styles = "xl/styles.xml"
    if styles in archive.namelist() and _MEANINGFUL_FORMAT.search(archive.read(styles)):
        for title, texts in _formatted(data).items():
            found[title].texts.update(texts)
    return found


def _overlay(xml: bytes) -> Overlay:
    _check_extent(xml)
    texts = {}
    # fastexcel gives a blank for an error, and for a formula that a script wrote with no value.
    for match in (*_ERROR.finditer(xml), *_NOT_CALCULATED.finditer(xml)):
        opening = xml[xml.rfind(b"<c ", 0, match.start()) : match.end()]
        if (place := _PLACE.search(opening)) and b' t="str"' not in opening:
            texts[_place(*place.groups())] = match[1].decode() if match.groups() else "#FORMULA!"
    merges = [(_place(column, row), int(end)) for column, row, end in _MERGED.findall(xml)]
    return Overlay(texts, merges)


def _check_extent(xml: bytes) -> None:
    """Some writers state no extent, and then every cell is looked at."""
    stated = _EXTENT.search(xml, 0, 4096)
    last_rows = {m[1]: m[2] for m in ([stated] if stated else _PLACE.finditer(xml))}
    columns, rows = zip((0, 0), *(_place(*item) for item in last_rows.items()), strict=True)
    limits.check_cells(max(rows) + 1, max(columns) + 1, limits.MAX_WORKSHEET_CELLS)


def _place(column: bytes, row: bytes) -> Place:
    from openpyxl.utils import column_index_from_string

    return column_index_from_string(column.decode()) - 1, int(row) - 1


def _formatted(data: bytes) -> dict[str, dict[Place, str]]:
    """Cells under percent and zero-padding formats, which only the slower openpyxl reads."""
    from openpyxl import load_workbook

    shown: dict[str, dict[Place, str]] = defaultdict(dict)
    worksheet: Any
    for worksheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        worksheet.reset_dimensions()
        for cell in (cell for row in worksheet.iter_rows() for cell in row):
            if type(cell.value) not in (int, float):
                continue
            code = _QUOTED_IN_FORMAT.sub("", cell.number_format)
            place = cell.column - 1, cell.row - 1
            if "%" in code:
                shown[worksheet.title][place] = f"{100 * cell.value:.12g}%"
            elif re.fullmatch("00+", code) and cell.value == int(cell.value):
                shown[worksheet.title][place] = f"{int(cell.value):0{len(code)}}"
    return shown
