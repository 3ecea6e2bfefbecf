"""Results as a pandas data frame."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from causelink.errors import require_extra
from causelink.result import Result

if TYPE_CHECKING:
    import pandas as pd


def to_dataframe(results: Result | Iterable[Result]) -> "pd.DataFrame":
    """One row for each relation or event link.

    The columns and their dtypes are always the same: those of the CSV output, then `meta`, which
    holds the input row's other columns as a dict.
    """
    require_extra("pandas", "to_dataframe", "pandas")
    import pandas as pd

    from causelink.writers.rows import COLUMNS, result_rows  # keeps `import causelink` quick

    rows = [
        row | {"meta": dict(result.meta)}
        for result in ([results] if isinstance(results, Result) else results)
        for row in result_rows(result)
    ]
    return pd.DataFrame(
        {
            name: pd.Series([row[name] for row in rows], dtype=_dtype(name))
            for name in (*COLUMNS, "meta")
        }
    )


def _dtype(column: str) -> str:
    if column == "page" or column.endswith(("_start", "_end")):
        return "Int64"
    # Strings stay in Python, as Arrow cannot hold every one.
    return {"score": "float64", "meta": "object"}.get(column, "string[python]")
