"""What the import pages would suggest for a document, as a mapping for a person to check. Nothing is stored."""

import hashlib
from collections.abc import Callable, Sequence

from catalog.identity.registry import Registry
from catalog.identity.setups import Facts
from catalog.names import name_key
from ingest.drafts.compiling import compile_draft
from ingest.drafts.copies import Record, site_record
from ingest.drafts.doubts import doubts_in
from ingest.drafts.names import LEAVE_OUT, NEW
from ingest.drafts.reading import cited_by_itself
from ingest.drafts.workbench import Workbench
from ingest.importing import NamedFile
from ingest.models import Document, Draft
from ingest.readers.capped import read_capped
from ingest.readers.stored import reading_to_json
from ingest.reports.mapping import keyed_by_labels
from ingest.reports.schema import Report
from ingest.tables import Reading
from inputs.errors import BadInput


def unaided_bench(
    file: NamedFile,
    reading: Reading,
    *,
    whole: Facts | None = None,
    encoding: str = "",
    registry: Registry | None = None,
    record: Record = site_record,
) -> Workbench:
    """Of a draft that is not stored, with every table chosen. `whole` is said of each of them."""
    numbers = list(range(1, len(reading.tables) + 1))
    choices = {
        "citation": {"title": file.name} | cited_by_itself(reading, file, encoding=encoding, registry=registry),
        "chosen": numbers,
        # Neither yes nor no: the mapping asks for the scale.
        "tables": {str(number): {"table": (whole or {}) | {"fractions": "open"}} for number in numbers},
    }
    document = Document(name=file.name, sha256=hashlib.sha256(file.data).hexdigest())
    draft = Draft(document=document, reading=reading_to_json(reading), choices=choices)
    return Workbench(draft, registry, record=record)


def suggest_mapping(
    file: NamedFile,
    tables: Sequence[str],
    *,
    whole: Facts,
    encoding: str = "",
    warn: Callable[[str], None],
    advise: Callable[[Workbench], Workbench] | None = None,
) -> Report:
    """`tables` are labels or numbers; none means all that give a score. `whole` is said of each of them."""
    reading = read_capped(file.data, file.name, encoding=encoding or None)
    bench = unaided_bench(file, reading, whole=whole, encoding=encoding)
    choices = bench.draft.choices
    choices["chosen"] = sorted({number for table in tables for number in _numbers_of(table, bench)}) or bench.chosen
    if advise:
        bench = advise(bench)
        if unseen := [
            bench.labels[number - 1] for number in bench.chosen if bench.advice(number) is None and bench.scores(number)
        ]:
            warn(f"The adviser has not reviewed {', '.join(unseen)}.")

    for name in bench.names.undecided:
        warn(f"“{name.printed}” was left out, since it fits several measures. Add the one that it means.")
        name.edits["choice"] = LEAVE_OUT
    for name in bench.names.models.values():
        if name.choice == NEW and name.candidates:
            warn(f"“{name.printed}” is defined as a new model, but may be {name.candidates[0].name}.")
    for number in bench.chosen:
        _leave_out_impossible(bench, number)
    for remark in [*reading.doubts, *(remark for number in bench.chosen for remark in _remarks(bench, number))]:
        warn(remark)
    choices["chosen"] = [number for number in bench.chosen if bench.scores(number)]
    if not bench.chosen:
        raise BadInput(f"No score with a model and a measure was found in {file.name}.")

    report, entries = compile_draft(bench), []
    read_again = {"grid": "", "boxes": "", "box": None, "caption": "", "footnotes": None}
    for entry, number in zip(report.tables, bench.chosen, strict=True):
        unsure = [f"{doubt.subject}: {doubt.reason}" for doubt in doubts_in(bench, [number])]
        added = {"number": number, "unsure": unsure or None}
        entries.append(keyed_by_labels(entry, bench.plan(number).table).model_copy(update=read_again | added))
    if unsure_count := len(doubts_in(bench, bench.chosen)):
        warn(f"{unsure_count:,} suggestion(s) are unsure. Each table lists its own under `unsure`.")
    return report.model_copy(update={"tables": entries})


def _leave_out_impossible(bench: Workbench, number: int) -> None:
    """One figure outside its measure's bounds would have the whole mapping refused."""
    found, names, possible = bench.harvest(number), bench.names, []
    for score in found.taken:
        name = names.measure_of(score)
        scale = 1 if score.figure.percent else float((name.stated | score.facts).get("scale", 1))
        value = float(score.figure.value or 0) * scale
        known = names.vocabulary.measures.get(name.choice)
        if known.admits(value) if known else name.facts["unit"] != "%" or 0 <= value <= 100:
            possible.append(score)
        else:
            found.unread[score.row, score.column] = f"{score.figure.printed} is out of bounds for {name.printed}."
    found.taken = possible


def _numbers_of(table: str, bench: Workbench) -> list[int]:
    listed = list(enumerate(zip(bench.labels, bench.reading.tables, strict=True), 1))
    wanted = name_key(table)
    if found := [n for n, (label, read) in listed if table == str(n) or wanted in map(name_key, (label, read.label))]:
        return found
    known = ", ".join(f"{number}: {label}" for number, (label, _) in listed[:40]) or "it has none"
    raise BadInput(f"The document has no table “{table}” ({known}).")


def _remarks(bench: Workbench, number: int) -> list[str]:
    found, remarks = bench.harvest(number), list(bench.reading.tables[number - 1].doubts)
    if found.unread:
        remarks.append(f"{len(found.unread):,} cell(s) were left out. {next(iter(found.unread.values()))}")
    if found.unnamed_parts:
        remarks.append(f"Of {found.unnamed_parts:,} double cell(s), only the first figure is taken.")
    if bench.maybe_fractions(number):
        remarks.append(
            "Some percentages are all at most 1, and the table is not imported until you answer `ask: scale`. "
            "Add `scale: 100` if they are fractions, else `scale: 1`."
        )
    return [f"{bench.labels[number - 1]}: {remark}" for remark in remarks]
