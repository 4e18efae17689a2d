"""From a spreadsheet to a model that can be read. The manual is docs/tables.md.

The line runs: decoding, grid and layout, columns and totals, roles, design, and fitting.
"""

from lessons_lib.tables.design import (
    Design,
    Target,
    complete_rows,
    encode_target,
    learn_design,
    missing_values,
    split_table,
)
from lessons_lib.tables.fitting import SeparationError, TableFit, fit_table
from lessons_lib.tables.reading import read_table
from lessons_lib.tables.roles import Columns, choose_columns

__all__ = [
    "Columns",
    "Design",
    "SeparationError",
    "TableFit",
    "Target",
    "choose_columns",
    "complete_rows",
    "encode_target",
    "fit_table",
    "learn_design",
    "missing_values",
    "read_table",
    "split_table",
]
