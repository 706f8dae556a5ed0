"""From a batch of the query's outputs to a batch of the target's columns."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from counterfoil.connectors.sync.fitting import Fit, Misfit, fitting
from counterfoil.connectors.warehouses.batches import Cell, Columns
from counterfoil.connectors.warehouses.sync import LiveColumn
from counterfoil.sql.sync.losses import clash


class Conversion:
    def __init__(self, outputs: Sequence[LiveColumn], filled: Sequence[tuple[int, LiveColumn]], zone: ZoneInfo) -> None:
        """`filled` has each written column after the position of its output."""
        self._steps: list[tuple[int, LiveColumn, Fit | None]] = []
        for place, column in filled:
            source, target = outputs[place].domain, column.domain
            if cause := clash(source, target):
                raise ValueError(f'{source.spelled} cannot fill "{column.name}" {target.spelled}: {cause}')
            self._steps.append((place, column, fitting(source, target, zone)))
        self.is_needless = len(filled) == len(outputs) and all(
            fit is None and column.nullable for _, column, fit in self._steps
        )

    def apply(self, batch: Columns, rows_before: int) -> Columns:
        return [_fitted(batch[place], column, fit, rows_before) for place, column, fit in self._steps]


def _fitted(cells: Sequence[Cell], column: LiveColumn, fit: Fit | None, rows_before: int) -> Sequence[Cell]:
    if not column.nullable and None in cells:
        raise _misfit(rows_before + cells.index(None), column, "it is NULL")
    if fit is None:
        return cells
    fitted: list[Cell] = []
    try:
        fitted.extend(None if cell is None else fit(cell) for cell in cells)
    except (ValueError, ArithmeticError) as error:
        cause = str(error) if isinstance(error, Misfit) else "it is no such value"
        raise _misfit(rows_before + len(fitted), column, cause) from None
    return fitted


def _misfit(index: int, column: LiveColumn, cause: str) -> ValueError:
    advice = "change the column, or convert the value in the query"
    return ValueError(f'row {index + 1:,} does not fit "{column.name}" {column.domain.spelled}: {cause}; {advice}')
