"""Reads an adviser's reply. It is text from outside, so each change is checked as if a person had typed it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from catalog.names import name_key
from ingest.advice.places import aimed, with_idle_marked
from ingest.drafts.edits import checked
from ingest.drafts.workbench import Workbench
from ingest.suggesting.advice import Change, NewMeasure, NewModel
from ingest.suggesting.advised_names import measure_meant, model_meant
from ingest.suggesting.plans import Plan
from ingest.suggesting.vocabulary import Vocabulary
from inputs.errors import BadInput

_MOST_CHANGES, _LONGEST_REASON = 500, 400
_START = re.compile(r'\{\s*"tables"')


class _OfTable(BaseModel):
    table: int
    changes: list[dict[str, Any]]


class _Reply(BaseModel):
    tables: list[_OfTable]


def read_advice(reply: str, bench: Workbench, numbers: Sequence[int]) -> dict[int, list[Change]]:
    """For those of the tables that it speaks of. A change that cannot be used becomes a doubt about its cells."""
    try:
        # Models put a fence or a sentence around it.
        start = opening.start() if (opening := _START.search(reply)) else reply.index("{")
        found = _Reply.model_validate(json.JSONDecoder(object_hook=_without_nulls).raw_decode(reply, start)[0])
    except (ValueError, RecursionError):
        raise BadInput(f"The adviser's reply is not the JSON that was asked for. It begins: {reply[:200]!r}") from None
    advice: dict[int, list[Change]] = {}
    for listed in (listed for listed in found.tables if listed.table in numbers):
        changes = advice.setdefault(listed.table, [])
        if len(changes) + len(listed.changes) > _MOST_CHANGES:
            raise BadInput(f"The adviser gave more than the limit of {_MOST_CHANGES} changes for one table.")
        changes += (_change(said, bench, bench.plan(listed.table)) for said in listed.changes)
    if not advice:
        raise BadInput("The adviser's reply speaks of none of the tables that it was asked about.")
    tuned, vocabulary = _tuned_names(advice, bench), bench.context.vocabulary
    for number, changes in advice.items():
        summarised = [_summarised(_apart_from(tuned, change), vocabulary) for change in changes]
        advice[number] = with_idle_marked(summarised, bench, number)
    return advice


def _without_nulls(said: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in said.items() if value is not None}


def _printable(said: object) -> str:
    return "".join(filter(str.isprintable, " ".join(str(said).split())))


def _change(said: dict[str, Any], bench: Workbench, plan: Plan) -> Change:
    why = _printable(said.get("why") or "")[:_LONGEST_REASON]
    where, table = Change(), plan.table
    try:
        placed = Change.model_validate({key: said[key] for key in ("rows", "columns", "figure") if said.get(key)})
        if max(placed.rows, default=0) > len(table.rows) or max(placed.columns, default=0) > len(table.rows[0]):
            raise BadInput("The table has no such row or column.")
        where = placed
        change = Change.model_validate(said | {"why": why, "refused": False, "turned": (), "is_idle": False})
        _check(change, bench)
        return aimed(change, plan)
    except ValidationError as error:
        field = next(iter(error.errors()[0]["loc"]), "field")
        fault = f"It has no valid “{_printable(field)[:40]}”."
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
    new = change.measure
    known = measure_meant(new, vocabulary) if isinstance(new, NewMeasure) else None
    if isinstance(new, NewMeasure) and known and known.higher_is_better == new.lower_is_better:
        raise BadInput(f"{known.name} is known, and {'higher' if known.higher_is_better else 'lower'} is better there.")
    for key, value in change.facts.items():
        try:
            checked(key, value)
        except BadInput:
            raise BadInput(f"“{value}” is no valid {key}.") from None


def _tuned_names(advice: dict[int, list[Change]], bench: Workbench) -> set[str]:
    every = [*advice.values(), *filter(None, map(bench.advice, bench.chosen))]
    models = (change.model for changes in every for change in changes if isinstance(change.model, NewModel))
    return {name_key(model.name) for model in models if model.stage in ("instruct", "reasoning")}


def _apart_from(tuned: set[str], change: Change) -> Change:
    """Two new models of one name would be recorded as one."""
    model = change.model
    if not (isinstance(model, NewModel) and model.stage == "base" and name_key(model.name) in tuned):
        return change
    return change.model_copy(update={"model": model.model_copy(update={"name": f"{model.name[:195]} Base"})})


def _summarised(change: Change, vocabulary: Vocabulary) -> Change:
    return change.model_copy(update={"summary": "; ".join(_what(change, vocabulary))})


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
