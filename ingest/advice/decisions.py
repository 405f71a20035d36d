"""Keeps what a person has decided of the names while advice comes and goes."""

from collections import defaultdict
from collections.abc import Iterator

from catalog.identity.setups import Facts
from ingest.advice.asking import Stored
from ingest.drafts.names import Name
from ingest.drafts.workbench import Workbench
from ingest.suggesting.advice import Change

# The edits that say which model or measure a name is.
_OF_IDENTITY = ("choice", "checked", "name", "benchmark", "subset", "metric")
_DECIDED = "You had decided on this name, so it was not followed."

# A table's number, a figure's row, column and part, and "model" or "measure".
_Place = tuple[int, int, int, int, str]


def yielding_to_decisions(advice: Stored, bench: Workbench) -> Stored:
    """A change of a name that a person has settled arrives refused."""
    decided = defaultdict(list)
    for (number, row, column, part, kind), name in _names_in(bench):
        if any(_identity(name.edits)):
            decided[number, kind].append((row, column, part))
    for table, changes in advice.items():
        for stored in changes:
            change = Change.model_validate(stored)
            places = (at for kind in ("model", "measure") if kind in stored for at in decided[int(table), kind])
            if any(change.covers(*at) for at in places):
                stored |= {"refused": True, "why": f"{change.why} {_DECIDED}".strip()}
    return advice


def carry_decisions(before: Workbench, after: Workbench) -> dict[str, Facts]:
    """The edits of names, for after the advice has changed. A name's key changes when advice splits or joins it."""
    former, sources = dict(_names_in(before)), defaultdict[str, dict[str, Facts]](dict)
    for place, name in _names_in(after):
        if old := former.get(place):
            sources[name.key][old.key] = old.edits
    edits = dict(before.draft.choices["names"])
    for key, of_old in sources.items():
        if of_old.keys() != {key}:
            # Where its parts were decided differently, a person must choose anew.
            is_agreed = len(set(map(_identity, of_old.values()))) == 1
            joined = {field: text for own in of_old.values() for field, text in own.items()}
            edits[key] = joined if is_agreed else {"choice": ""}
    return {key: own for key, own in edits.items() if own}


def _identity(edits: Facts) -> tuple[str | None, ...]:
    return tuple(map(edits.get, _OF_IDENTITY))


def _names_in(bench: Workbench) -> Iterator[tuple[_Place, Name]]:
    for number in bench.chosen:
        for score in bench.harvest(number).taken:
            yield (number, score.row, score.column, score.part, "model"), bench.names.model_of(score)
            yield (number, score.row, score.column, score.part, "measure"), bench.names.measure_of(score)
