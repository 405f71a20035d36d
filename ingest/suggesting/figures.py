"""The figures that a plan takes from its table, each with all that is said of it."""

from collections import Counter
from dataclasses import dataclass, field

from catalog.identity.setups import Facts, take_setup
from ingest.cell_values import Figure, guess_decimal_mark, parse_cell
from ingest.suggesting.advice import Advised, NewMeasure, NewModel, advised_of, advised_roles
from ingest.suggesting.lines import combine
from ingest.suggesting.plans import Plan
from inputs.errors import BadInput

# Facts of the table's layout, which say nothing of a score.
_LAYOUT = ("label", "header_rows", "columns_are", "decimal_mark", "fractions", "notes")


@dataclass(frozen=True, slots=True)
class Taken:
    """Rows, columns and parts count from 0."""

    row: int
    column: int
    part: int
    parts: int
    figure: Figure
    facts: Facts
    # What the document's sentences state of it. Its labels and a person's edits win over that.
    stated: Facts = field(default_factory=dict)
    # Why its row, column, mark or table is unsure.
    doubts: tuple[str, ...] = ()
    advised: Advised | None = None

    @property
    def is_vouched_for(self) -> bool:
        """By an adviser, whose doubts then stand in place of the rules'."""
        return self.advised is not None and not self.advised.is_disputed


@dataclass
class Harvest:
    taken: list[Taken] = field(default_factory=list)
    # The reason for each cell that stands among the scores but is left out.
    unread: dict[tuple[int, int], str] = field(default_factory=dict)
    marks: Counter[str] = field(default_factory=Counter)
    # The most figures that one cell holds, for each row, column and cell where that is more than one.
    parts: Counter[str] = field(default_factory=Counter)
    # Double cells of which only the first figure was taken, since nothing names the others.
    unnamed_parts: int = 0
    decimal_mark: str | None = None
    # "model" or "measure", if some figure was left out for want of one.
    unnamed: str = ""


def harvest(plan: Plan) -> Harvest:
    table, whole = plan.table, plan.facts("table")
    rows, columns = plan.with_scores("row"), plan.with_scores("column")
    unadvised_rows, unadvised_columns = _unadvised_lines(plan, "row"), _unadvised_lines(plan, "column")
    texts = (table.rows[r][c].text for r in unadvised_rows for c in unadvised_columns)
    found = Harvest(decimal_mark=whole.get("decimal_mark") or guess_decimal_mark(texts))
    whole = {key: value for key, value in whole.items() if key not in _LAYOUT}
    by_column = {c: plan.facts(f"column-{c + 1}") for c in columns}
    for r in rows:
        of_row = combine(whole, plan.facts(f"row-{r + 1}"))
        for c in columns:
            own = plan.edits.get(f"cell-{r + 1}-{c + 1}", {})
            if own.get("role") == "ignore" or (table.rows[r][c].spanned and not own.get("text")):
                continue
            try:
                _take_cell(plan, found, r, c, combine(of_row, by_column[c]), own)
            except BadInput as error:
                found.unread[r, c] = str(error)
    return found


def _unadvised_lines(plan: Plan, axis: str) -> set[int]:
    """Those that have scores without advice. They prove the decimal mark, since advice must change no figure."""
    turned = (target for target in advised_roles(plan.advice or ()) if "role" not in plan.edits.get(target, ()))
    indexes = {int(target.partition("-")[2]) - 1 for target in turned if target.startswith(axis)}
    return set(plan.with_scores(axis)) ^ indexes


def _take_cell(plan: Plan, found: Harvest, r: int, c: int, said: Facts, own: Facts) -> None:
    figures = parse_cell(own.get("text") or plan.table.rows[r][c].text, found.decimal_mark)
    targets = (f"row-{r + 1}", f"column-{c + 1}", f"cell-{r + 1}-{c + 1}")
    for part, figure in enumerate(figures):
        facts, advised = said, _advised(plan, r, c, part, figure)
        if len(figures) > 1:
            found.parts |= Counter(dict.fromkeys(targets, len(figures)))
            of_row, of_column, of_cell = (plan.facts(f"{target}-part-{part + 1}") for target in targets)
            named = combine(of_row, of_column, of_row if of_row.get("role") == "ignore" else {}, of_cell)
            if part and not (named or (advised and advised.is_named)):
                found.unnamed_parts += part == 1
                continue
            facts = combine(facts, named)
        doubted = ["table", *targets[:2], *(f"mark-{mark}" for mark in figure.marks)]
        stated = plan.stated(r, c, figure.marks)
        doubts = plan.doubts_of(doubted)
        if len(figures) > 1 and not (named or own):
            doubts += ("Some cells hold several figures, and the first is taken for the score.",)
        if advised:
            doubts = _with_advice(doubts, advised, plan)
        if figure.remark:
            facts = facts | take_setup(figure.remark)[1]
        for mark in figure.marks:
            found.marks[mark] += 1
            facts = combine(facts, plan.facts(f"mark-{mark}"))
        if own:
            facts = facts | {key: value for key, value in own.items() if value and key != "role"}
        if figure.value is None or facts["role"] == "ignore" or (advised and advised.is_left_out):
            continue
        if figure.printed.startswith(("+", "↑", "↓", "▲", "▼")) and own.get("role") != "scores":
            raise BadInput(f"“{figure.printed}” looks like a difference.")
        if advised:
            facts = _names_in(advised) | facts
        if missing := [key for key in ("model", "measure") if key not in facts]:
            found.unnamed = missing[0]
            raise BadInput(f"Nothing names its {' or '.join(missing)}.")
        found.taken.append(Taken(r, c, part, len(figures), figure, facts, stated, doubts, advised))


def _advised(plan: Plan, r: int, c: int, part: int, figure: Figure) -> Advised | None:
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


def _with_advice(doubts: tuple[str, ...], advised: Advised, plan: Plan) -> tuple[str, ...]:
    """An adviser sees only the grid as it was read, and so cannot say that it was read rightly."""
    of_grid = (" ".join(plan.table.doubts),) if plan.table.doubts else ()
    return (*(doubts if advised.is_disputed else of_grid), *advised.doubts)


def _names_in(advised: Advised) -> Facts:
    """They stand in where the table prints none."""
    model = advised.model.name if isinstance(advised.model, NewModel) else advised.model
    measure = advised.measure.benchmark if isinstance(advised.measure, NewMeasure) else advised.measure
    return {key: name for key, name in (("model", model), ("measure", measure)) if name}
