"""CSV that is safe to open in a spreadsheet."""

import pandas as pd


def csv_text(rows: pd.DataFrame, text_mark: str = "'") -> str:
    """Text that a spreadsheet would run as a formula gets a mark before it. Numbers get none."""
    marked = {
        str(name): column.str.replace(r"^(\s*[=+\-@])", text_mark + r"\1", regex=True)
        for name, column in rows.items()
        if pd.api.types.is_string_dtype(column)
    }
    return rows.assign(**marked).to_csv(index=False, lineterminator="\n")
