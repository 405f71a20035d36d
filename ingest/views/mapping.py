"""Step 2: one table's grid beside its original, and what its rows and columns mean."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.identity.metrics import take_metric
from catalog.paging import page_of
from ingest.advice.drafts import save_refusals
from ingest.drafts.doubts import table_doubts
from ingest.drafts.edits import save_plan
from ingest.drafts.workbench import Workbench
from ingest.suggesting.figures import Harvest
from ingest.suggesting.plans import GRID, Plan
from ingest.suggesting.roles import ROLES
from ingest.suggesting.words import SUBSET
from ingest.tables import Passage, Table
from ingest.views.advised_changes import changes_of
from ingest.views.controls import Controls, label_of
from ingest.views.details import MARK_ROLES
from ingest.views.originals import table_lines
from ingest.views.steps import autosaved, open_bench, render_step

_ROW_ROLES = {
    role: ROLES[role]
    for role in (
        "scores",
        "ignore",
        "model",
        "measure",
        "parameters",
        "active_parameters",
        "shots",
        "prompting",
        "mode",
        "effort",
        "budget",
        "variant",
        "temperature",
        "samples",
    )
}
_IN_THE_LIST = (
    "model",
    "measure",
    "shots",
    "prompting",
    "mode",
    "effort",
    "tools",
    "scaffold",
    "quantisation",
    "variant",
)
_STATEMENT_ROLES = {"": "Holds for these scores", "ignore": "Does not hold here"}
_CELLS_A_PAGE = 4_000


def map_table(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    bench, errors = open_bench(pk, number), {}
    if number not in bench.chosen:
        return redirect(bench.draft)
    later = next((n for n in bench.chosen if n > number), None)
    if request.method == "POST":
        save_refusals(bench.draft, request.POST)
        errors = save_plan(bench, number, request.POST)
        if answer := autosaved(request, errors):
            return answer
        if not errors:
            if "continue" not in request.POST:
                return redirect(request.get_full_path())
            return (
                redirect("draft-table", pk, later)
                if later and not request.POST["continue"]
                else redirect("draft-names", pk)
            )
        bench = Workbench(bench.draft)

    plan, found, controls = bench.plan(number), bench.harvest(number), Controls(request.POST, errors)
    table, whole = plan.table, plan.facts("table")
    width = len(table.rows[0])
    page = page_of(plan.body, request.GET, rows_a_page(table))
    return render_step(
        request,
        bench,
        "meanings",
        2,
        number=number,
        tabs=[(n, bench.labels[n - 1]) for n in bench.chosen],
        later=later and bench.labels[later - 1],
        table=table,
        found=found,
        page=page,
        columns=range(1, width + 1),
        grid=_grid(plan, found, [*range(table.header_rows), *page]),
        unread=[(f"cell-{r + 1}-{c + 1}", r + 1, c + 1, why) for (r, c), why in list(found.unread.items())[:8]],
        original=table_lines(bench.draft, table),
        fractions=bench.maybe_fractions(number),
        whole=whole,
        layout=controls.all_labelled("table", ("label", "columns_are", "header_rows", "decimal_mark"), whole),
        common=controls.all_labelled(
            "table", ("measure", "model", "stage", "mode", "shots", "prompting", "temperature"), whole
        ),
        common_more=_others(
            whole,
            (
                "label",
                "columns_are",
                "header_rows",
                "decimal_mark",
                "fractions",
                "stage",
                "mode",
                "temperature",
                "measure",
                "model",
                "shots",
                "prompting",
            ),
        ),
        axes=[_axis(plan, found, controls, "column", range(width)), _axis(plan, found, controls, "row", list(page))],
        marks=[_mark(plan, controls, mark, count) for mark, count in found.marks.most_common(20)],
        sentences=_sentences(bench, number),
        advised=changes_of(bench, number),
        statements=_statements(plan, found, controls),
        unsure=_unsure(bench, number),
        errors=errors,
    )


def rows_a_page(table: Table) -> int:
    return max(5, min(100, _CELLS_A_PAGE // len(table.rows[0])))


def _grid(plan: Plan, found: Harvest, rows: Sequence[int]) -> list[tuple[int, list[dict[str, Any]]]]:
    taken = {(score.row, score.column) for score in found.taken}
    scored_rows, scored_columns = set(plan.with_scores("row")), set(plan.with_scores("column"))

    def cell(r: int, c: int) -> dict[str, Any]:
        read, target = plan.table.rows[r][c], f"cell-{r + 1}-{c + 1}"
        edited = plan.edits.get(target, {}).get("text")
        among_scores = r in scored_rows and c in scored_columns
        is_label = r < plan.table.header_rows or (r in scored_rows and c < plan.table.label_columns)
        kind = (
            "taken" if (r, c) in taken else "unread" if (r, c) in found.unread else "label" if is_label else "left-out"
        )
        repeats = read.spanned and ((c and plan.table.rows[r][c - 1].text == read.text) or r < plan.table.header_rows)
        text = edited or ("" if repeats else read.text[:80])
        kind += " figures" if c in scored_columns and not among_scores else ""
        return {"text": text, "kind": kind, "edited": edited, "target": target if among_scores else ""}

    return [(r + 1, [cell(r, c) for c in range(len(plan.table.rows[0]))]) for r in rows]


def _axis(plan: Plan, found: Harvest, controls: Controls, axis: str, indexes: Sequence[int]) -> dict[str, Any]:
    facts = {index: plan.facts(f"{axis}-{index + 1}") for index in indexes}
    usual = "model" if (axis == "column") == (plan.facts("table")["columns_are"] == "models") else "measure"
    # The other kind of name, and a variant, get a column once any line has one; Details has them always.
    keys = [k for k in _IN_THE_LIST if k in (usual, "shots", "prompting") or any(k in said for said in facts.values())]
    lines = []
    for index, said in facts.items():
        target, of = f"{axis}-{index + 1}", f"{axis} {index + 1}"
        labels = plan.table.row_labels(index) if axis == "row" else plan.table.column_labels(index)
        scored = said["role"] == "scores"
        lines.append(
            {
                "target": target,
                "number": index + 1,
                "label": " / ".join(labels)[:90],
                "role": controls.bare(target, "role", said, of, options=_ROW_ROLES if axis == "row" else ROLES),
                "fields": [controls.bare(target, key, said, of) if scored else "" for key in keys],
                "scored": scored,
                "more": _others(said, ("role", *keys)) if scored else "",
                "parts": found.parts[target],
            }
        )
    return {"name": axis, "headings": map(label_of, keys), "lines": lines}


def _others(facts: dict[str, str], shown: tuple[str, ...]) -> str:
    return "; ".join(
        f"{label_of(key).lower()} {value[:40]}"
        for key, value in facts.items()
        if value and key not in (*shown, "own", "among_benchmarks")
    )


def _mark(plan: Plan, controls: Controls, mark: str, count: int) -> dict[str, Any]:
    target = f"mark-{mark}"
    facts = plan.facts(target)
    fields = [controls.labelled(target, "role", facts, options=MARK_ROLES, label="Marked figures are")]
    fields += controls.all_labelled(target, ("note", "flag", "variant"), facts)
    return {
        "mark": mark,
        "count": count,
        "sentence": plan.suggested.get(target, {}).get("note", ""),
        "fields": fields,
        "target": target,
    }


def _statements(plan: Plan, found: Harvest, controls: Controls) -> list[dict[str, Any]]:
    listed = {}
    for covering in plan.coverage.coverings:
        target, facts = covering.statement.target, covering.facts
        scores = [s for s in found.taken if s.row in covering.rows and s.column in covering.columns]
        said = ", ".join(f"{label_of(key).lower()} {value}" for key, value in facts.items() if key != "note")
        if scores:
            names = (
                name
                for key in ("measure", "model")
                if len(covered := dict.fromkeys(s.facts[key] for s in scores))
                < len({s.facts[key] for s in found.taken})
                for name in covered
            )
            listed[target] = {
                "sentence": covering.statement.sentence,
                "said": said or "a note",
                "scores": len(scores),
                "names": ", ".join(names),
                "control": controls.bare(target, "role", plan.facts(target), said, options=_STATEMENT_ROLES),
            }
    return list(listed.values())


def _unsure(bench: Workbench, number: int) -> list[str]:
    reasons = (doubt.reason for doubt in table_doubts(bench, number) if not doubt.is_checked)
    shown = {bench.plan(number).doubts.get(GRID), *(change.doubt for change in bench.advice(number) or ())}
    return [reason for reason in reasons if reason not in shown]


def _sentences(bench: Workbench, number: int) -> list[Passage]:
    labels = {score.facts["measure"] for score in bench.harvest(number).taken}
    names = {take_metric(label.partition(" / ")[0])[0] for label in labels}
    names |= {name for label in labels for name, *_ in bench.context.vocabulary.benchmarks_in(label)}
    return bench.context.sentences_naming(bench.plan(number).table, (n for n in names if not SUBSET.fullmatch(n)))
