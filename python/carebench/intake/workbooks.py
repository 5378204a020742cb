"""Spreadsheets, read as the text that their cells show where a format changes its meaning."""

import io
import zipfile
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

import fastexcel
import pyarrow as pa

from carebench.intake import xlsx
from carebench.intake.sheets import HEADER_SEARCH_ROWS, Sheet, find_header, table_sheet


def read_workbook(
    name: str, data: bytes, vocabulary: Set[str], names: Sequence[str]
) -> Iterator[Sheet]:
    grids = dict(_grids(data))
    for title, grid in grids.items():
        sheet_name = name if len(grids) == 1 else f"{name}/{title}"
        if names:
            yield table_sheet(sheet_name, grid, names[: grid.num_columns])
            continue
        top = [list(row.values()) for row in grid.slice(0, HEADER_SEARCH_ROWS).to_pylist()]
        row, has_data_above = find_header(top, vocabulary)
        header = [(cell or "").strip() for cell in top[row]]
        sheet = table_sheet(sheet_name, grid.slice(row + 1), header, first_line=row + 2)
        yield replace(sheet, has_data_above=has_data_above)


def _grids(data: bytes) -> Iterator[tuple[str, pa.Table]]:
    """The cells of each sheet that has any, from its first row and its first column in use."""
    overlays = xlsx.overlays(data) if zipfile.is_zipfile(io.BytesIO(data)) else {}
    book = fastexcel.read_excel(data)
    for title in overlays or book.sheet_names:
        sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
        grid = pa.table(sheet.to_arrow())
        if grid.num_rows:
            left = sheet.selected_columns[0].absolute_index
            yield title, overlays[title].apply(grid, left) if overlays else grid
