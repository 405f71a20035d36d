"""The suggestions of a draft that a person should look at."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ingest.drafts.meanings import Meant
from ingest.drafts.saving import editing
from ingest.drafts.workbench import Workbench


@dataclass
class Doubt:
    # A printed name, or a table's label.
    subject: str
    reason: str
    scores: int = 0


@dataclass
class TableDoubt:
    """Of a table, or of some of its rows, columns or marks. Names have their own."""

    # Stable across requests, and fit for a form's field name.
    key: str
    number: int
    reason: str
    # The first of the scores that it concerns.
    first: Meant
    is_checked: bool
    scores: int = 0


def doubts_in(bench: Workbench, numbers: Iterable[int]) -> list[Doubt]:
    """Those that concern the most scores come first."""
    doubts: dict[tuple[int | str, str], Doubt] = {}
    for number in numbers:
        for meant in bench.meanings(number):
            found: list[tuple[int | str, str, str]] = [(number, bench.labels[number - 1], r) for r in meant.doubts]
            found += [(name.key, name.printed, name.doubt) for name in (meant.model, meant.measure) if name.doubt]
            for key, subject, reason in found:
                doubts.setdefault((key, reason), Doubt(subject, reason)).scores += 1
    return sorted(doubts.values(), key=lambda doubt: -doubt.scores)


def table_doubts(bench: Workbench, number: int) -> list[TableDoubt]:
    checked = bench.draft.choices.get("checked", [])
    doubts: dict[str, TableDoubt] = {}
    for meant in bench.meanings(number):
        for reason in dict.fromkeys(meant.doubts):
            if reason not in doubts:
                key = f"doubt-{number}-{hashlib.sha256(reason.encode()).hexdigest()[:12]}"
                doubts[reason] = TableDoubt(key, number, reason, meant, key in checked)
            doubts[reason].scores += 1
    return list(doubts.values())


def save_checked(bench: Workbench, posted: Mapping[str, Any]) -> None:
    if not any(field.startswith("doubt-") for field in posted):
        return
    keys = {doubt.key for number in bench.chosen for doubt in table_doubts(bench, number) if doubt.key in posted}
    with editing(bench.draft) as choices:
        choices["checked"] = sorted({*choices.get("checked", [])} - keys | {key for key in keys if posted[key]})
