"""Reads an adviser's reply. It is text from outside, so each change is checked as if a person had typed it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from ingest.drafts.edits import checked
from ingest.drafts.workbench import Workbench
from ingest.suggesting.advice import Change, NewMeasure, NewModel
from ingest.suggesting.advised_names import measure_meant, model_meant
from ingest.suggesting.vocabulary import Vocabulary
from ingest.tables import Table
from inputs.errors import BadInput

_MOST_CHANGES, _LONGEST_REASON = 500, 400


class _OfTable(BaseModel):
    table: int
    changes: list[dict[str, Any]]


class _Reply(BaseModel):
    tables: list[_OfTable]


def read_advice(reply: str, bench: Workbench, numbers: Sequence[int]) -> dict[int, list[Change]]:
    """For those of the tables that it speaks of. A change that cannot be used becomes a doubt about its cells."""
    try:
        # Models put a fence or a sentence around it.
        found = _Reply.model_validate(json.JSONDecoder().raw_decode(reply, reply.index("{"))[0])
    except (ValueError, RecursionError):
        raise BadInput(f"The adviser's reply is not the JSON that was asked for. It begins: {reply[:200]!r}") from None
    advice: dict[int, list[Change]] = {}
    for listed in (listed for listed in found.tables if listed.table in numbers):
        changes = advice.setdefault(listed.table, [])
        if len(changes) + len(listed.changes) > _MOST_CHANGES:
            raise BadInput(f"The adviser gave more than the limit of {_MOST_CHANGES} changes for one table.")
        changes += (_change(said, bench, bench.reading.tables[listed.table - 1]) for said in listed.changes)
    if not advice:
        raise BadInput("The adviser's reply speaks of none of the tables that it was asked about.")
    return advice


def _change(said: dict[str, Any], bench: Workbench, table: Table) -> Change:
    why = "".join(filter(str.isprintable, str(said.get("why") or "")))[:_LONGEST_REASON]
    where = Change()
    try:
        placed = Change.model_validate({key: said[key] for key in ("rows", "columns", "figure") if said.get(key)})
        if max(placed.rows, default=0) > len(table.rows) or max(placed.columns, default=0) > len(table.rows[0]):
            raise BadInput("The table has no such row or column.")
        where = placed
        stated = {key: value for key, value in said.items() if value is not None}
        change = Change.model_validate(stated | {"why": why, "refused": False})
        _check(change, bench)
        return change.model_copy(update={"summary": "; ".join(_what(change, bench.context.vocabulary))})
    except ValidationError as error:
        fault = f"It has no valid “{ascii(error.errors()[0]['loc'][:1])[2:-3][:40]}”."
    except BadInput as error:
        fault = str(error)
    return where.model_copy(
        update={"unsure": True, "why": f"A change by the adviser was not used. {fault} {why}".strip()}
    )


def _check(change: Change, bench: Workbench) -> None:
    vocabulary = bench.context.vocabulary
    if isinstance(change.model, str) and not model_meant(change.model, vocabulary):
        raise BadInput(f"No model is known as “{change.model}”.")
    if isinstance(change.measure, str) and not measure_meant(change.measure, vocabulary):
        raise BadInput(f"No measure is known as “{change.measure}”.")
    for key, value in change.facts.items():
        try:
            checked(key, value)
        except BadInput:
            raise BadInput(f"“{value}” is no valid {key}.") from None


def _what(change: Change, vocabulary: Vocabulary) -> Iterator[str]:
    if change.scores is not None:
        yield "scores" if change.scores else "no scores"
    if change.model and (model := model_meant(change.model, vocabulary)):
        yield model.name
    elif isinstance(change.model, NewModel):
        yield f"a new model, {change.model.name}"
    if change.measure and (measure := measure_meant(change.measure, vocabulary)):
        yield measure.name
    elif isinstance(new := change.measure, NewMeasure):
        yield f"a new measure, {' '.join(filter(None, [new.benchmark, new.subset, new.metric]))}"
    for key, value in change.facts.items():
        yield f"{key.replace('_', '-')} {value or 'unstated'}"
