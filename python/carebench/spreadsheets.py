"""CSV that is safe to open in a spreadsheet."""

from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

FORMULA = r"^(\s*[=+\-@])"


def write_csv(rows: pa.Table, file: BinaryIO, text_mark: str = "'") -> None:
    """Text that a spreadsheet would run as a formula gets a mark before it. Numbers get none."""
    columns = [
        pc.replace_substring_regex(column, FORMULA, text_mark + r"\1")
        if column.type in (pa.string(), pa.large_string())
        else column
        for column in rows.columns
    ]
    options = csv.WriteOptions(quoting_header="none")
    csv.write_csv(pa.table(columns, names=rows.column_names), file, options)
