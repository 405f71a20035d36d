"""What a plan's advice means for each figure, beside a person's edits."""

from catalog.identity.setups import Facts
from ingest.cell_values import Figure
from ingest.suggesting.advice import Advised, NewMeasure, NewModel, advised_of, advised_roles
from ingest.suggesting.plans import GRID, Plan


def unadvised_lines(plan: Plan, axis: str) -> set[int]:
    """Those that have scores without advice. They prove the decimal mark, since advice must change no figure."""
    turned = (target for target in advised_roles(plan.advice or ()) if "role" not in plan.edits.get(target, ()))
    indexes = {int(target.partition("-")[2]) - 1 for target in turned if target.startswith(axis)}
    return set(plan.with_scores(axis)) ^ indexes


def advised_at(plan: Plan, r: int, c: int, part: int, figure: Figure) -> Advised | None:
    if plan.advice is None:
        return None
    lines = (f"row-{r + 1}", f"column-{c + 1}", f"cell-{r + 1}-{c + 1}")
    marks = (f"mark-{mark}" for mark in figure.marks)
    targets = ("table", *lines, *marks, *(f"{line}-part-{part + 1}" for line in lines))
    edited = {key for target in targets for key in plan.edits.get(target, ())}
    for covering in plan.coverage.coverings:
        if covering.is_refused and r in covering.rows and c in covering.columns:
            edited.update(covering.facts)
    return advised_of(plan.advice, r, c, part, edited)


def doubts_with_advice(doubts: tuple[str, ...], advised: Advised, plan: Plan) -> tuple[str, ...]:
    """An adviser sees only the grid as it was read, and so cannot say that it was read rightly."""
    return (*(doubts if advised.is_disputed else plan.doubts_of([GRID])), *advised.doubts)


def names_in(advised: Advised) -> Facts:
    """They stand in where the table prints none."""
    model = advised.model.name if isinstance(advised.model, NewModel) else advised.model
    measure = advised.measure.benchmark if isinstance(advised.measure, NewMeasure) else advised.measure
    return {key: name for key, name in (("model", model), ("measure", measure)) if name}
