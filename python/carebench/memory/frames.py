"""DataFrames on their way in and out."""

from typing import override

import pandas as pd
import pyarrow as pa

from carebench.intake.sheets import Sheet, table_sheet

_NULLABLE = {
    pa.int64(): pd.Int64Dtype(),
    pa.int32(): pd.Int64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
}


class Marts(dict[str, pd.DataFrame]):
    """DataFrames by mart name. `marts.populations` is `marts["populations"]`."""

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise AttributeError(f"There is no mart called {name}. Use: {', '.join(self)}.")
        return self[name]

    @override
    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    @override
    def __repr__(self) -> str:
        return "\n".join(["Marts", *(f"  {name}: {len(self[name]):,} rows" for name in self)])


def to_frame(rows: pa.Table) -> pd.DataFrame:
    """Each column's dtype is the same with or without NULLs in it."""
    frame: pd.DataFrame = rows.to_pandas(types_mapper=_NULLABLE.get, date_as_object=False)
    return frame


def to_table(frame: pd.DataFrame) -> pa.Table:
    return pa.table(
        [_to_array(column) for _, column in frame.items()], names=list(map(str, frame.columns))
    )


def to_sheet(name: str, frame: pd.DataFrame) -> Sheet:
    """Its lines are the rows' positions, from 0."""
    return table_sheet(name, to_table(with_named_index(frame)), first_line=0)


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with the named levels of its index as columns, as after a `groupby`."""
    named = [level for level in frame.index.names if level and level not in frame.columns]
    return frame.reset_index(named) if named else frame


def _to_array(column: pd.Series) -> pa.Array:
    """Objects can be of mixed types, so they go to intake as text."""
    is_mixed = column.dtype == object or isinstance(column.dtype, pd.CategoricalDtype)
    return pa.array(column.astype("str") if is_mixed else column, from_pandas=True)
