"""Checks every table of a document. The command and the public page both call this."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from catalog.models import Observation, Source
from catalog.resolving import site_registry
from ingest.cell_values import looks_numeric
from ingest.checking.claims import Claim, Status, Verdict
from ingest.checking.judging import judge_table
from ingest.checking.kin import kin_in
from ingest.checking.labels import Labels
from ingest.checking.originals import load_originals
from ingest.checking.precedents import DraftTable
from ingest.checking.reasons import Reasons
from ingest.checking.recognising import recognise_labels
from ingest.checking.record import load_owners, load_scores, models_by_variant, undated_models
from ingest.drafts.copies import no_record
from ingest.drafts.workbench import Workbench
from ingest.models import Document, Draft
from ingest.readers.stored import reading_to_json
from ingest.suggesting.plans import Plan
from ingest.tables import Reading, Table, levels_of
from inputs.errors import BadInput

_NAMING_NOTHING = ("note", "flag", "ignore")


@dataclass(frozen=True)
class Finding:
    status: Status
    reason: str
    observations: list[Observation] = field(default_factory=list)


@dataclass(frozen=True)
class CheckedCell:
    # In the table's grid, from 0.
    row: int
    column: int
    text: str
    row_labels: list[str]
    column_labels: list[str]
    # Those of the row's labels that name it: no remark or rank.
    row_names: list[str]
    # One for each figure, the gravest first. Most cells have one.
    findings: list[Finding]

    @property
    def status(self) -> Status:
        return self.findings[0].status

    @property
    def reason(self) -> str:
        return " ".join(finding.reason for finding in self.findings)

    @property
    def observations(self) -> list[Observation]:
        return [each for finding in self.findings for each in finding.observations]

    @property
    def place(self) -> str:
        labels = filter(None, map(" / ".join, (self.row_names or self.row_labels, self.column_labels)))
        return ", ".join(labels) or f"row {self.row + 1}, column {self.column + 1}"


@dataclass(frozen=True)
class CheckedTable:
    label: str
    table: Table
    cells: list[CheckedCell]


@dataclass(frozen=True)
class Check:
    tables: list[CheckedTable]
    # Why the document, or one of its tables, may be misread.
    doubts: list[str]

    @property
    def cells(self) -> list[CheckedCell]:
        return [cell for table in self.tables for cell in table.cells]

    @property
    def counts(self) -> dict[Status, int]:
        counts = Counter(cell.status for cell in self.cells)
        return {status: counts[status] for status in Status}

    def as_json(self) -> dict[str, Any]:
        cells = [
            {
                "table": table.label,
                "row": cell.row_labels,
                "column": cell.column_labels,
                "text": cell.text,
                "status": cell.status,
                "reason": cell.reason,
                "observations": [each.pk for each in cell.observations],
            }
            for table in self.tables
            for cell in table.cells
        ]
        return {"cells": cells, "counts": self.counts, "doubts": self.doubts}


def check_document(reading: Reading, name: str = "", *, without: Collection[Source] = ()) -> Check:
    """`name` is the file's. The scores of the sources in `without` are left out of the record."""
    bench = _bench(reading, name)
    registry = bench.context.vocabulary.registry
    kin = kin_in(registry)
    labels = Labels(bench, kin, undated_models(), models_by_variant(without))
    drafts = [
        DraftTable(reading.tables[number - 1], dict(labels.claims(number)), bench.harvest(number).decimal_mark)
        for number in bench.chosen
    ]
    for draft, originals in zip(drafts, load_originals([draft.layout for draft in drafts], without), strict=True):
        draft.follow(originals)
    of_tables = [list(draft.claims.values()) for draft in drafts]
    every = [claim for claims in of_tables for claim in claims]
    owners = load_owners(every, without)
    for claims in of_tables:
        recognise_labels(claims, owners, registry)
    scores = load_scores(every, kin, without)
    verdicts: dict[Claim, Verdict] = {}
    for claims in of_tables:
        verdicts |= judge_table(claims, scores, kin)
    reasons = Reasons(verdicts.values(), registry)

    tables = []
    for number, draft in zip(bench.chosen, drafts, strict=True):
        findings: dict[tuple[int, int], list[Finding]] = defaultdict(list)
        for (r, c, part), claim in draft.claims.items():
            verdict = verdicts[claim]
            reason = draft.which_figure(r, c, part) + reasons.of(claim, verdict)
            findings[r, c].append(Finding(verdict.status, reason, reasons.evidence(verdict)))
        if cells := list(_cells(bench.plan(number), findings, bench.harvest(number).unread)):
            tables.append(CheckedTable(bench.labels[number - 1], draft.table, cells))
    if not tables:
        raise BadInput(f"No table with figures was found in {name or 'the text'}.")
    return Check(tables, reading.doubts + [f"{each.label}: {doubt}" for each in tables for doubt in each.table.doubts])


def _bench(reading: Reading, name: str) -> Workbench:
    """With no hash, so that the document is never taken for a recorded source and read by that one's aliases."""
    choices = {"chosen": list(range(1, len(reading.tables) + 1))}
    draft = Draft(document=Document(name=name), reading=reading_to_json(reading), choices=choices)
    return Workbench(draft, site_registry(), record=no_record, may_guess=False)


def _cells(
    plan: Plan, findings: dict[tuple[int, int], list[Finding]], unread: dict[tuple[int, int], str]
) -> Iterator[CheckedCell]:
    table, gravity = plan.table, list(Status)
    naming = [c for c in range(table.label_columns) if plan.facts(f"column-{c + 1}")["role"] not in _NAMING_NOTHING]
    for r in range(table.header_rows, len(table.rows)):
        for c, cell in enumerate(table.rows[r]):
            if found := findings.get((r, c)):
                found = sorted(found, key=lambda finding: gravity.index(finding.status))
            elif c >= table.label_columns and not cell.spanned and ((r, c) in unread or looks_numeric(cell.text)):
                why = unread.get((r, c), "It is not taken for a benchmark's score, as an average or a size is not.")
                found = [Finding(Status.UNKNOWN, why)]
            if found:
                names = levels_of(table.rows[r][column] for column in naming)
                yield CheckedCell(r, c, cell.text, table.row_labels(r), table.column_labels(c), names, found)
