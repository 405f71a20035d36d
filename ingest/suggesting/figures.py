"""The figures that a plan takes from its table, each with all that is said of it."""

from collections import Counter
from dataclasses import dataclass, field

from catalog.identity.setups import Facts, take_setup
from ingest.cell_values import Figure, guess_decimal_mark, parse_cell
from ingest.suggesting.advice import Advised
from ingest.suggesting.advised_cells import advised_at, doubts_with_advice, names_in, unadvised_lines
from ingest.suggesting.lines import combine
from ingest.suggesting.plans import GRID, Plan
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
    unadvised_rows, unadvised_columns = unadvised_lines(plan, "row"), unadvised_lines(plan, "column")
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


def _take_cell(plan: Plan, found: Harvest, r: int, c: int, said: Facts, own: Facts) -> None:
    figures = parse_cell(own.get("text") or plan.table.rows[r][c].text, found.decimal_mark)
    targets = (f"row-{r + 1}", f"column-{c + 1}", f"cell-{r + 1}-{c + 1}")
    for part, figure in enumerate(figures):
        facts, advised = said, advised_at(plan, r, c, part, figure)
        if len(figures) > 1:
            found.parts |= Counter(dict.fromkeys(targets, len(figures)))
            of_row, of_column, of_cell = (plan.facts(f"{target}-part-{part + 1}") for target in targets)
            named = combine(of_row, of_column, of_row if of_row.get("role") == "ignore" else {}, of_cell)
            if part and not (named or (advised and advised.is_named)):
                found.unnamed_parts += part == 1
                continue
            facts = combine(facts, named)
        doubted = [GRID, "table", *targets[:2], *(f"mark-{mark}" for mark in figure.marks)]
        stated = plan.stated(r, c, figure.marks)
        doubts = plan.doubts_of(doubted)
        if len(figures) > 1 and not (named or own):
            doubts += ("Some cells hold several figures, and the first is taken for the score.",)
        if advised:
            doubts = doubts_with_advice(doubts, advised, plan)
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
            facts = names_in(advised) | facts
        if missing := [key for key in ("model", "measure") if key not in facts]:
            found.unnamed = missing[0]
            raise BadInput(f"Nothing names its {' or '.join(missing)}.")
        found.taken.append(Taken(r, c, part, len(figures), figure, facts, stated, doubts, advised))
