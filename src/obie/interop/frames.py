"""Facts as a pandas data frame."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from obie.annotations import Annotations
from obie.exports.table import COLUMNS, fact_cells
from obie.extras import require

if TYPE_CHECKING:
    from pandas import DataFrame

_NUMBERS = {"start": "Int64", "end": "Int64", "page": "Int64", "confidence": "float64"}


def to_frame(found: Annotations | Iterable[Annotations]) -> DataFrame:
    """A row for each fact, with the columns of the CSV output."""
    require("pandas", "frames", "A data frame")
    from pandas import DataFrame

    documents = [found] if isinstance(found, Annotations) else found
    rows = [[None if cell == "" else cell for cell in row] for document in documents for row in fact_cells(document)]
    return DataFrame(rows, columns=list(COLUMNS)).astype(_NUMBERS)
