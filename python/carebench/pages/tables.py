"""Rows as a page holds them: compressed pieces, of which a view unpacks only those it needs."""

import base64
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from carebench.pages.marts import Marts
from carebench.sql import identifier

DECIMALS = 6


@dataclass(frozen=True)
class Table:
    """A query's rows, in the order of its columns. `frame/data.js` reads them back."""

    name: str
    query: str
    blocks: dict[str, int] = field(default_factory=dict)
    """Integer columns that views filter on, and how many of each one's values share a piece."""
    is_exact: bool = False
    """Otherwise numbers keep `DECIMALS` places, more than any view shows."""

    def pieces(self, marts: Marts) -> Iterator[tuple[str, str]]:
        """Each piece's ranges as JSON, and its columns as JSON, deflated and in base 64."""
        relation = marts.connection.sql(self.query)
        columns = []
        for name, kind in zip(map(identifier, relation.columns), relation.types, strict=True):
            is_rounded = kind == "DOUBLE" and not self.is_exact
            value = f"round(cells.{name}, {DECIMALS})" if is_rounded else f"cells.{name}"
            columns.append(f"{name}: list_transform(members, lambda cells: {value})")
        starts = [f"{identifier(name)} // {size} * {size}" for name, size in self.blocks.items()]
        pieces = marts.connection.execute(f"""
            select starts, encode(to_json({{{", ".join(columns)}}})::varchar)
            from (
                select [{", ".join(starts)}]::bigint[] as starts, list_sort(list(source)) as members
                from ({self.query}) as source group by starts having count(*) > 0
            )
            order by starts
        """)
        while piece := pieces.fetchone():
            ranges = {
                name: [start, start + size]
                for (name, size), start in zip(self.blocks.items(), piece[0], strict=True)
            }
            yield json.dumps(ranges), base64.b64encode(zlib.compress(piece[1], 3)).decode()
