"""A table's plan: the suggested meaning of its rows and columns, under whatever a person has changed.

Both are facts by target. A target is `table`, `row-5`, `column-3`, `cell-5-3` (counting from 1), one of the last three
with `-part-2` for a figure of a double cell, `mark-*`, or `sentence-<key>` for a sentence that states a setup. Only the
changes are stored, so a change of layout suggests the rest anew.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

from catalog.identity.configurations import TOOLS
from catalog.identity.setups import Facts, take_setup
from ingest.cell_values import looks_numeric, parse_cell
from ingest.suggesting.additions import read_additions, read_agents_before, whole_name
from ingest.suggesting.advice import Change, advised_roles
from ingest.suggesting.agents import OF_AGENTS, tools_by_company, tools_by_contrast
from ingest.suggesting.context import Context
from ingest.suggesting.coverage import Coverage, cover
from ingest.suggesting.groupings import (
    is_category,
    parts_under_models,
    sections_are_benchmarks,
    whole_in_section,
    without_categories,
)
from ingest.suggesting.labels import configuration_named
from ingest.suggesting.lines import Line, combine
from ingest.suggesting.namesakes import sizes_by_section, variants_for
from ingest.suggesting.roles import column_roles, is_section, row_role
from ingest.suggesting.subjects import language_in
from ingest.suggesting.surroundings import read_surroundings
from ingest.suggesting.words import is_name_like, mode_in_heading, spaced, stage_in_name, stage_in_prose
from ingest.tables import Table
from inputs.errors import BadInput

Targets = dict[str, Facts]
# A row that only says what it adds to the model above it: `+ CoT`, `w/o tools`.
_ADDITION = re.compile(r"[-–—↪└ ]*((?:\+|w/o? |with(?:out)? ).+)")
# The second line of the name above it.
_CITATION = re.compile(r"[(\[][^()\[\]]+, (?:19|20)\d\d[a-z]?[)\]]")
_WHOLE_OR_PART = re.compile(r"(?i)(?:\w+[ -])?(?:avg|average|mean|total|sum)\b.*|count|id|context|平均[分值]?|总分")
# Among the doubts, the target of those about how the table was read. No edit settles them.
GRID = "grid"
CONFIGURATION = ("prompting", "mode", "effort", "tools", "scaffold", "quantisation", "variant")
_BOARD_ROW = ("model", "stage", "measure", "usual_mode", *CONFIGURATION)


@dataclass
class Plan:
    table: Table
    suggested: Targets
    edits: Targets
    coverage: Coverage = field(default_factory=Coverage)
    # Why a target's suggestion is unsure.
    doubts: dict[str, str] = field(default_factory=dict)
    # None if no adviser has reviewed the table.
    advice: Sequence[Change] | None = None

    def stated(self, row: int, column: int, marks: Sequence[str]) -> Facts:
        return self.coverage.of(row, column, marks)

    def doubts_of(self, targets: Iterable[str]) -> tuple[str, ...]:
        """A person who has changed a row or a column has looked at it."""
        return tuple(self.doubts[t] for t in targets if t in self.doubts and (t == "table" or t not in self.edits))

    def facts(self, target: str) -> Facts:
        return self.suggested.get(target, {}) | self.edits.get(target, {})

    @property
    def body(self) -> range:
        return range(self.table.header_rows, len(self.table.rows))

    def with_scores(self, axis: str) -> list[int]:
        indexes = self.body if axis == "row" else range(len(self.table.rows[0]))
        return [i for i in indexes if self.facts(f"{axis}-{i + 1}").get("role") == "scores"]


def plan_table(
    table: Table, context: Context, edits: Targets | None = None, advice: Sequence[Change] | None = None
) -> Plan:
    plan = _plan(table, context, edits or {}, {})
    roles = {target: {"role": "scores"} for target in _wholes_of_a_benchmark(plan, context)}
    roles |= {target: role for target, role in advised_roles(advice or ()).items() if target in plan.suggested}
    return replace(_plan(table, context, edits or {}, roles) if roles else plan, advice=advice)


def _wholes_of_a_benchmark(plan: Plan, context: Context) -> Iterator[str]:
    """An average over benchmarks is no score, but one over a benchmark's parts is that benchmark's own."""
    table, is_of_one = plan.table, bool(plan.facts("table").get("measure"))
    if plan.facts("table")["columns_are"] == "models":
        lines = {f"row-{r + 1}": (table.row_labels(r), table.rows[r][table.label_columns :]) for r in plan.body}
    else:
        columns, rows = range(table.label_columns, len(table.rows[0])), table.rows[table.header_rows :][:200]
        lines = {f"column-{c + 1}": (table.column_labels(c), [row[c] for row in rows]) for c in columns}
    for target, (labels, cells) in lines.items():
        if plan.suggested[target]["role"] == "ignore" and labels and any(looks_numeric(cell.text) for cell in cells):
            # A total that is the same for every model counts the problems.
            if len(cells) > 2 and len({cell.text for cell in cells}) == 1:
                continue
            named = context.vocabulary.measure_meaning(" ".join(labels[:-1]) or labels[0].replace("_", " ")).benchmark
            is_under_one = (named and not is_category(labels[0])) or (labels[1:] and is_name_like(labels[-2]))
            if (is_of_one or is_under_one) and _WHOLE_OR_PART.fullmatch(spaced(labels[-1])):
                yield target


def _plan(table: Table, context: Context, edits: Targets, given_roles: Targets) -> Plan:
    plan = Plan(table, {}, edits)
    chosen = plan.edits.get("table", {})
    header_rows = min(int(chosen.get("header_rows") or table.header_rows), len(table.rows) - 1)
    plan.suggested["table"] = {"label": table.label[:200] or "Table 1", "header_rows": str(table.header_rows)}
    plan.table = table = replace(table, header_rows=header_rows)

    suggested_roles, columns_are = column_roles(table, context.vocabulary, chosen.get("columns_are", ""))
    plan.suggested |= {f"column-{c + 1}": {"role": role} for c, role in enumerate(suggested_roles)}
    plan.suggested |= deepcopy(given_roles)
    roles = [plan.facts(f"column-{c + 1}")["role"] for c in range(len(suggested_roles))]
    plan.suggested |= {f"row-{r + 1}": {"role": row_role(table, r, roles, context.vocabulary)} for r in plan.body}
    plan.suggested |= deepcopy(given_roles)
    if "scores" in roles:
        plan.table = table = replace(table, label_columns=min(table.label_columns, roles.index("scores")))

    rows, columns = _read_rows(plan, roles), _read_columns(plan, context, columns_are)
    for axis, lines in (("row", rows), ("column", columns)):
        for read in (read_additions, read_agents_before):
            plan.doubts |= {f"{axis}-{index + 1}": doubt for index, doubt in read(lines, context)}
    plan.doubts |= {f"row-{r + 1}": doubt for r, doubt in (*tools_by_contrast(rows), *sizes_by_section(rows))}
    for axis, lines, crossing in (("row", rows, columns), ("column", columns, rows)):
        plan.doubts |= {f"{axis}-{index + 1}": doubt for index, doubt in tools_by_company(lines, crossing.values())}
    _attach_uncertainties(table, roles, rows, columns)
    _take_benchmarks_from_sections(context, rows, columns)
    whole, doubt_of_whole = read_surroundings(table, context, list(rows.values()), list(columns.values()))
    plan.suggested["table"] |= whole
    # A choice of orientation must stay an edit, so the suggestion is the one made without it.
    unaided = column_roles(table, context.vocabulary)[1] if chosen.get("columns_are") else columns_are
    plan.suggested["table"]["columns_are"] = unaided
    _tell_apart(plan, "row", rows, lambda r: [*_sections(table, r), *_labels(table, r, roles), f"row {r + 1}"])
    _tell_apart(plan, "column", columns, lambda c: [" ".join(table.column_labels(c)), f"column {c + 1}"])
    for axis, lines in (("row", rows), ("column", columns)):
        for index, line in lines.items():
            plan.suggested[f"{axis}-{index + 1}"] |= line.facts
            plan.suggested |= {f"{axis}-{index + 1}-part-{n}": part for n, part in enumerate(line.parts, 1)}
    for r, line in rows.items():
        if "model" in line.facts and OF_AGENTS.search(line.section):
            plan.doubts.setdefault(f"row-{r + 1}", f"“{line.section[:100]}” may state a scaffold or tools.")
    if table.doubts:
        plan.doubts[GRID] = " ".join(table.doubts)
    # A person who names the table's benchmark has settled that.
    if doubt_of_whole and "measure" not in chosen:
        plan.doubts["table"] = doubt_of_whole
    by_row, by_column = (
        {i: combine(plan.facts("table"), plan.facts(f"{axis}-{i + 1}")) for i in lines}
        for axis, lines in (("row", rows), ("column", columns))
    )
    plan.coverage = cover(table, context, by_row, by_column, plan.edits)
    plan.suggested |= plan.coverage.marks
    plan.doubts |= plan.coverage.doubts
    _name_models_by_footnotes(plan, context, rows, columns)
    return plan


def _name_models_by_footnotes(plan: Plan, context: Context, rows: dict[int, Line], columns: dict[int, Line]) -> None:
    """What a note on one model seems to call its scaffold may be the rest of its name."""
    for covering in plan.coverage.coverings:
        scaffold = "" if covering.is_refused else covering.facts.get("scaffold", "")
        for axis, lines, covered, crossing, crossed in (
            ("row", rows, covering.rows, columns, covering.columns),
            ("column", columns, covering.columns, rows, covering.rows),
        ):
            if scaffold and len(covered) == 1 and set(crossing) <= set(crossed):
                index = min(covered)
                name = lines[index].facts.get("model", "") if index in lines else ""
                if name and (whole := whole_name(name, scaffold, context)):
                    plan.suggested[f"{axis}-{index + 1}"]["model"] = whole
                    plan.doubts[f"{axis}-{index + 1}"] = f"By a note it is taken for {whole}, with no scaffold."


def _read_rows(plan: Plan, roles: list[str]) -> dict[int, Line]:
    table, lines = plan.table, {}
    scored, columns = set(plan.with_scores("row")), plan.with_scores("column")
    labels = [(c, role, " ".join(table.column_labels(c))) for c, role in enumerate(roles) if role != "scores"]
    section: Facts = {}
    title = ""
    parents: dict[int, str] = {}
    for r in plan.body:
        cells = table.rows[r]
        if r not in scored:
            if is_section(table, r):
                title = next(cell.text for cell in cells if cell.text)
                section = combine({"stage": stage_in_prose(title)}, take_setup(title)[1], _in_section(title))
            continue
        line = lines[r] = Line(_usual_figures(cells[c].text for c in columns[:8]), dict(section), section=title)
        for c, role, heading in labels:
            text = cells[c].text
            # Harnesses indent a group's members with a dash.
            if role == "measure" and text.startswith("- ") and c in parents:
                line.read(role, parents[c])
            elif role == "model" and c in parents and (addition := _ADDITION.fullmatch(text)):
                text = f"{parents[c]} {addition[1]}"
            elif role == "model" and c in parents and _CITATION.fullmatch(text):
                text = parents[c]
            elif role in ("measure", "model"):
                parents[c] = text
            if not (cells[c].spanned and c and cells[c - 1].text == text and roles[c - 1] == role):
                line.read(role, text, heading)
        line.settle_size(in_name=True)
        _take_filter(line)
    return lines


def _in_section(title: str) -> Facts:
    """`Reasoning` alone heads benchmarks, and `Thinking mode` heads what was asked so."""
    tools = re.search(rf"(?i)(?<!\w){TOOLS}", title)
    typed = configuration_named(tools[0] if tools else title)
    return {"usual_mode": mode_in_heading(title)} | {
        key: typed[key] for key in typed.keys() & {"tools", "quantisation"}
    }


def _take_filter(line: Line) -> None:
    """A harness's filter is how the answer was found in a reply, and no part of the metric."""
    named = re.match(r"filter ([^;]+)", line.facts.get("note", ""))
    if named and line.facts.get("measure", "").endswith(ending := f" ({named[1]})"):
        line.facts["measure"] = line.facts["measure"].removesuffix(ending)
        line.add(variant=named[1][:100])


def _read_columns(plan: Plan, context: Context, columns_are: str) -> dict[int, Line]:
    table, lines = plan.table, {}
    scored = plan.with_scores("row")[:8]
    describing = [
        (r, role) for r in plan.body if (role := plan.facts(f"row-{r + 1}")["role"]) not in ("scores", "ignore")
    ]
    headings = {c: table.column_labels(c) for c in plan.with_scores("column")}
    parts = parts_under_models(headings.values(), context.vocabulary) if columns_are == "models" else set()
    for c, levels in (
        headings if columns_are == "models" else without_categories(headings, context.vocabulary)
    ).items():
        line = lines[c] = Line(_usual_figures(table.rows[r][c].text for r in scored))
        if columns_are == "models":
            part = levels.pop() if levels[1:] and levels[-1] in parts else ""
            if levels[1:] and context.vocabulary.measure_named(take_setup(levels[0])[0]) and not is_category(levels[0]):
                line.read_measure(levels.pop(0))
            for _ in range(_groups_over_the_model(levels, context)):
                line.add(stage=stage_in_prose(levels[0]), own="yes" * ("ours" in levels[0].lower()))
                line.add(usual_mode=mode_in_heading(levels.pop(0)))
            line.read_model_heading(levels)
            line.read("measure", part)
        else:
            line.read_measure_heading(levels)
        for r, role in describing:
            line.read(role, table.rows[r][c].text, " ".join(table.row_labels(r)[-1:]))
    # A row of sizes only describes the models, unless a name comes in two sizes: then the names are families.
    sized = {(line.facts["model"], line.facts["size"]) for line in lines.values() if {"model", "size"} <= {*line.facts}}
    are_families = len(dict(sized)) < len(sized)
    for line in lines.values():
        line.settle_size(in_name=are_families)
    return lines


def _groups_over_the_model(levels: list[str], context: Context) -> int:
    """How many of a column's headings stand over its model's name."""
    for depth, level in enumerate(levels[1:], 1):
        if all(_heads_other_models(upper, level, context) for upper in levels[:depth]):
            return depth
    return 0


def _heads_other_models(upper: str, lower: str, context: Context) -> bool:
    """`VLM` or `Ours` over a whole name is no part of it, as a family over a size is."""
    known = context.vocabulary
    is_whole = lower[:1].isalpha() and not stage_in_name(lower.split()[0].partition("-")[0])
    is_group = re.search(r"(?i)\b(?:models|model$|ours|[vm]?l+ms?)\b", upper) or not known.looks_like_model(upper)
    return bool(is_whole and is_group and (known.looks_like_model(lower) or context.is_own(lower)))


def _take_benchmarks_from_sections(context: Context, rows: dict[int, Line], columns: dict[int, Line]) -> None:
    labels = {line.facts["measure"] for line in [*rows.values(), *columns.values()] if "measure" in line.facts}
    sections = (line.section for line in rows.values())
    if len({language_in(line.section) for line in rows.values()} - {""}) > 1 and not any(
        map(context.vocabulary.names_measure, labels)
    ):
        for line in rows.values():
            line.add(measure=language_in(line.section))
    elif sections_are_benchmarks(set(sections), labels, context.vocabulary):
        for line in rows.values():
            line.facts = combine({"measure": take_setup(line.section)[0]}, line.facts)
    else:
        for line in rows.values():
            if whole := whole_in_section(line.section, line.facts.get("measure", ""), context.vocabulary):
                line.facts = combine({"measure": whole}, line.facts)


def _attach_uncertainties(table: Table, roles: list[str], rows: dict[int, Line], columns: dict[int, Line]) -> None:
    """A ± column belongs to the scores on its left. Of a long table's several, each row fills one."""
    spreads = [c for c, role in enumerate(roles) if role == "uncertainty"]
    facts = {c: {"uncertainty_column": str(c + 1), "uncertainty_kind": _kind(table.column_labels(c))} for c in spreads}
    if len(columns) == 1:
        for r, line in rows.items():
            line.add(**next((facts[c] for c in spreads if looks_numeric(table.rows[r][c].text.lstrip("± "))), {}))
        return
    for c in reversed(spreads):
        if left := [scores for scores in columns if scores < c]:
            columns[left[-1]].facts |= combine(facts[c])


def _kind(headings: list[str]) -> str:
    heading = spaced(" ".join(headings[-1:])).lower()
    if "err" in heading or heading in ("se", "sem"):
        return "standard error"
    return "standard deviation" if heading.startswith(("st", "sd")) else "95% interval" if "95" in heading else ""


def _tell_apart(plan: Plan, axis: str, lines: dict[int, Line], descriptions: Callable[[int], list[str]]) -> None:
    """Lines that would share a board's row get a variant from the first description in which they all differ."""
    alike: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    for index, line in lines.items():
        parts = (part.get("measure") or part.get("model") for part in line.parts)
        alike[*map(line.facts.get, _BOARD_ROW), *parts].append(index)
    for group in (group for group in alike.values() if len(group) > 1):
        variants = variants_for(list(map(descriptions, group)), [lines[i].facts.get("shots", "") for i in group])
        for index, variant in zip(group, variants, strict=True):
            lines[index].add(variant=variant)
            plan.doubts[f"{axis}-{index + 1}"] = f"Several {axis}s seem to say the same, and got variants to differ."


def _sections(table: Table, row: int) -> list[str]:
    above = next((r for r in range(row - 1, max(table.header_rows, row - 100) - 1, -1) if is_section(table, r)), None)
    return ["" if above is None else next(cell.text for cell in table.rows[above] if cell.text)]


def _labels(table: Table, row: int, roles: list[str]) -> list[str]:
    def worded(column: int) -> str:
        text, heading = table.rows[row][column].text, " ".join(table.column_labels(column)[-1:])
        if roles[column] == "shots" and text.isdecimal():
            return f"{text}-shot"
        return f"{heading} {text}".strip() if text[:1].isdigit() and "shot" not in text else text

    return [worded(c) for c, role in enumerate(roles) if role not in ("scores", "uncertainty", "note")]


def _usual_figures(texts: Iterable[str]) -> int:
    counts: Counter[int] = Counter()
    for text in texts:
        try:
            counts[len(parse_cell(text))] += 1
        except BadInput:
            continue
    del counts[0]
    return counts.most_common(1)[0][0] if counts else 1
