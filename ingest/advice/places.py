"""Fits the rows and columns of an adviser's change to the table. Advice cannot lay a table out anew."""

from collections.abc import Sequence

from ingest.cell_values import looks_numeric
from ingest.drafts.workbench import Workbench
from ingest.suggesting.advice import Change
from ingest.suggesting.figures import harvest
from ingest.suggesting.plans import Plan, plan_table
from inputs.errors import BadInput

# Other cells need these lines for their names and their margins.
_NEVER_SCORES = ("header", "model", "measure", "uncertainty")


def aimed(change: Change, plan: Plan) -> Change:
    if change.scores is not None:
        turned = (number for target, number in change.whole_lines.items() if _turns(target, change.scores, plan))
        return change.model_copy(update={"turned": frozenset(turned)})
    # What is said of a row's label or a column's heading is meant for its scores.
    for axis, numbers in (("column", change.columns), ("row", change.rows)) if change.rows and change.columns else ():
        if all(_role(f"{axis}-{number}", plan) not in ("scores", "ignore") for number in numbers):
            return change.model_copy(update={f"{axis}s": frozenset()})
    return change


def with_idle_marked(changes: Sequence[Change], bench: Workbench, number: int) -> list[Change]:
    plan = plan_table(bench.reading.tables[number - 1], bench.context, bench.plan(number).edits, changes)
    places = [(score.row, score.column, score.part) for score in harvest(plan).taken]
    return [
        change.model_copy(update={"is_idle": bool(change.doubt) and not any(change.covers(*at) for at in places)})
        for change in changes
    ]


def _role(target: str, plan: Plan) -> str:
    return plan.suggested.get(target, {}).get("role", "header")


def _turns(target: str, to_scores: bool, plan: Plan) -> bool:
    role, (axis, _, number), rows = _role(target, plan), target.partition("-"), plan.table.rows
    if not to_scores:
        # Its ± column would pass to its neighbour. Its figures are left out all the same.
        return role == "scores" and (axis == "row" or "uncertainty_column" not in plan.suggested[target])
    cells = rows[int(number) - 1] if axis == "row" else [rows[r][int(number) - 1] for r in plan.body]
    if role != "scores" and (role in _NEVER_SCORES or not any(looks_numeric(cell.text) for cell in cells)):
        raise BadInput(f"{axis.capitalize()} {number} cannot hold scores as the table is laid out.")
    return role != "scores"
