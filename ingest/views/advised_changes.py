"""An adviser's changes to one table, in words."""

from typing import Any

from ingest.drafts.workbench import Workbench
from ingest.suggesting.advice import Change
from ingest.tables import Table


def changes_of(bench: Workbench, number: int) -> list[dict[str, Any]]:
    return [
        {
            "field": f"advice-{number}-{place}",
            "change": change,
            "where": _where(change, bench.plan(number).table),
        }
        for place, change in enumerate(bench.advice(number) or ())
    ]


def _where(change: Change, table: Table) -> str:
    rows = (" ".join(table.row_labels(r - 1)) or f"row {r}" for r in sorted(change.rows))
    columns = (" ".join(table.column_labels(c - 1)) or f"column {c}" for c in sorted(change.columns))
    lines = " × ".join(filter(None, [", ".join(rows), ", ".join(columns)])) or "The whole table"
    return f"{lines}, figure {change.figure}" if change.figure else lines
