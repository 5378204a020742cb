"""Spreadsheets, read as the text that their cells show where a format changes its meaning."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence, Set

import fastexcel
import pyarrow as pa

from carebench.intake import limits
from carebench.intake.sheets import HEADER_SEARCH_ROWS, Sheet, header_score, table_sheet

# A percent shows 0.85 as 85%, and 000000 shows the id 10001 as 010001.
_MEANINGFUL_FORMAT = re.compile(rb'numFmtId="(9|10)"|formatCode="([^"]*%|00+")')
_QUOTED_IN_FORMAT = re.compile(r'"[^"]*"|\\.')
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def read_workbook(
    name: str, data: bytes, vocabulary: Set[str], names: Sequence[str]
) -> Iterator[Sheet]:
    has_formats = _inspect(data)
    book = fastexcel.read_excel(data)
    grids = {
        title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_arrow()
        for title in book.sheet_names
    }
    grids = {title: pa.table(grid) for title, grid in grids.items() if grid.num_rows}
    for title, grid in grids.items():
        shown = _as_shown(grid, data, title) if has_formats else grid
        sheet_name = name if len(grids) == 1 else f"{name}/{title}"
        if names:
            yield table_sheet(sheet_name, shown, names[: shown.num_columns])
            continue
        top = [list(row.values()) for row in shown.slice(0, HEADER_SEARCH_ROWS).to_pylist()]
        row = max(range(len(top)), key=lambda row: header_score(top[row], vocabulary))
        header = [(cell or "").strip() for cell in top[row]]
        yield table_sheet(sheet_name, shown.slice(row + 1), header, first_line=row + 2)


def _inspect(data: bytes) -> bool:
    """Check an xlsx file's size, and say whether it has a format that changes a cell's meaning."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return False
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()), len(data))
    for member in archive.namelist():
        if member.startswith("xl/worksheets/") and (
            extent := _EXTENT.search(archive.open(member).read(4096))
        ):
            from openpyxl.utils import column_index_from_string

            columns = column_index_from_string(extent[1].decode())
            limits.check_cells(int(extent[2]), columns, limits.MAX_WORKSHEET_CELLS)
    styles = "xl/styles.xml"
    return styles in archive.namelist() and bool(_MEANINGFUL_FORMAT.search(archive.read(styles)))


def _as_shown(grid: pa.Table, data: bytes, title: str) -> pa.Table:
    """Apply percent and zero-padding formats, which only the slower openpyxl reads."""
    from openpyxl import load_workbook

    worksheet = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[title]
    worksheet.reset_dimensions()
    shown = {}
    first_column = limits.MAX_WORKSHEET_CELLS
    for cell in (cell for row in worksheet.iter_rows() for cell in row if cell.value is not None):
        first_column = min(first_column, cell.column)
        if not isinstance(cell.value, int | float):
            continue
        code = _QUOTED_IN_FORMAT.sub("", cell.number_format)
        if "%" in code:
            shown[cell.row, cell.column] = f"{100 * cell.value:.12g}%"
        elif re.fullmatch("00+", code) and cell.value == int(cell.value):
            shown[cell.row, cell.column] = f"{int(cell.value):0{len(code)}}"
    # fastexcel's grid starts at the first row, but at the first column that has a value.
    columns = [column.to_pylist() for column in grid.columns]
    for (row, column), text in shown.items():
        columns[column - first_column][row - 1] = text
    return pa.table([pa.array(column, pa.string()) for column in columns], grid.column_names)
