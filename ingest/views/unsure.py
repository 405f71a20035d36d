"""The unsure suggestions of a draft, each with the fields that settle it."""

from typing import Any

from ingest.drafts.doubts import TableDoubt, table_doubts
from ingest.drafts.workbench import Workbench
from ingest.suggesting.plans import GRID
from ingest.views.controls import Controls
from ingest.views.mapping import rows_a_page
from ingest.views.naming import known_names, name_row

_MOST_NAMES = 100


def unsure_of(bench: Workbench, controls: Controls) -> dict[str, Any] | None:
    """Those that concern the most scores come first. What is settled stays listed, so that it can be taken back."""
    doubts = [doubt for number in bench.chosen for doubt in table_doubts(bench, number)]
    of_kind = (("model", bench.names.models), ("measure", bench.names.measures))
    names = [(name, kind) for kind, named in of_kind for name in named.values() if name.reason or not name.choice]
    names.sort(key=lambda listed: (bool(listed[0].choice), -listed[0].scores))
    if not doubts and not names:
        return None
    unsettled = [(name, kind) for name, kind in names if name.doubt or not name.choice]
    settled = [(name, kind) for name, kind in names if name.choice and not name.doubt]
    return {
        "count": len(unsettled) + sum(not doubt.is_checked for doubt in doubts),
        "of_tables": [_of_table(bench, doubt) for doubt in sorted(doubts, key=lambda doubt: -doubt.scores)],
        "names": [name_row(name, kind, controls) for name, kind in unsettled[:_MOST_NAMES]],
        "unlisted": len(unsettled[_MOST_NAMES:]),
        "settled": [name_row(name, kind, controls) for name, kind in settled[:_MOST_NAMES]],
        "lists": known_names(bench) if names else {},
    }


def _of_table(bench: Workbench, doubt: TableDoubt) -> dict[str, Any]:
    plan, score = bench.plan(doubt.number), doubt.first.score
    is_of_table, column = doubt.reason in plan.doubts_of([GRID, "table"]), f"column-{score.column + 1}"
    if is_of_table:
        place = ""
    elif plan.doubts.get(column) == doubt.reason:
        place = f"#{column}"
    else:
        page = sum(row < score.row for row in plan.body) // rows_a_page(plan.table) + 1
        place = f"?page={page}#row-{score.row + 1}"
    return {
        "doubt": doubt,
        "label": bench.labels[doubt.number - 1],
        "url": f"{bench.draft.get_absolute_url()}tables/{doubt.number}/{place}",
        "example": None if is_of_table else doubt.first,
    }
