"""Cells as they stand in a file, all as text, before anything is made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pyarrow as pa

BATCH_CELLS = 1_000_000  # as Python strings at one time
UNCALCULATED = "(formula not calculated)"


@dataclass(frozen=True)
class Grid:
    """A null is a cell past the end of a short row. Only a data frame comes with its header."""

    columns: list[pa.ChunkedArray]
    sheet: str | None = None
    frame: pa.Table | None = None
    left: int = 0  # a worksheet's empty columns before the first of these

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def top(self, count: int) -> list[list[str]]:
        rows = zip(*(column[:count].to_pylist() for column in self.columns), strict=True)
        return [[(cell or "").strip() for cell in row] for row in rows]


def batch_of(rows: Sequence[Sequence[str]]) -> pa.Table:
    """Rows of any lengths as columns named by position."""
    columns = list(zip_longest(*rows)) or [(None,) * len(rows)]
    return pa.table({str(i): pa.array(cells, pa.string()) for i, cells in enumerate(columns)})


def columns_of(batches: list[pa.Table]) -> list[pa.ChunkedArray]:
    return list(pa.concat_tables(batches, promote_options="default").columns) if batches else []


def characters(text: pa.Array) -> memoryview:
    """All of a string array's bytes, end to end."""
    _, offsets, data = text.buffers()
    ends = np.frombuffer(offsets, np.int32)
    return memoryview(data or b"")[ends[text.offset] : ends[text.offset + len(text)]]
