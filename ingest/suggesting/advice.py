"""What a language model advises of a table: changes to the suggestions, each for some rows and columns.

Advice can only say what cells mean. It wins over the rules, and a person's edits win over it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from catalog.identity.setups import Facts

Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100, pattern=r"^[^\x00-\x1f]*$")]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")
]
Place = Annotated[int, Field(ge=1)]
Fact = Literal[
    "prompting", "mode", "effort", "tools", "scaffold", "quantisation", "variant",
    "shots", "temperature", "top_p", "samples",
]  # fmt: skip


SETUP = ("shots", "temperature", "top_p", "samples")


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class NewModel(_Part):
    name: Name
    stage: Literal["", "base", "instruct", "reasoning"] = ""
    organisation: Text = ""


class NewMeasure(_Part):
    benchmark: Name
    subset: Text = ""
    metric: Text = "score"
    unit: Annotated[Text, Field(max_length=20)] = "%"
    lower_is_better: bool = False


class Change(_Part):
    """Rows, columns and the figures of a double cell count from 1. Without any, it is all of them."""

    rows: frozenset[Place] = frozenset()
    columns: frozenset[Place] = frozenset()
    figure: Place | None = None
    scores: bool | None = None
    # A known model's slug, and a known measure's reference.
    model: Name | NewModel | None = None
    measure: Name | NewMeasure | None = None
    # A blank takes a suggested fact back.
    facts: dict[Fact, Text] = {}
    why: str = ""
    unsure: bool = False
    # The change in words, which is added when the reply is read.
    summary: str = ""
    # By a person.
    refused: bool = False

    @property
    def doubt(self) -> str:
        """A meaning is sure only where the rules and the adviser agree, since an adviser errs with confidence."""
        is_of_meaning = self.model or self.measure or self.scores or self.facts.keys() - SETUP
        said = " ".join(filter(None, [self.summary and f"The adviser says: {self.summary}.", self.why]))
        return (said or "The adviser is unsure of it.") if self.unsure or is_of_meaning else ""

    @property
    def leaves_out(self) -> bool:
        return self.scores is False and not self.refused

    def covers(self, row: int, column: int, part: int) -> bool:
        """These count from 0."""
        is_there = (not self.rows or row + 1 in self.rows) and (not self.columns or column + 1 in self.columns)
        return is_there and self.figure in (None, part + 1)


@dataclass(frozen=True, slots=True)
class Advised:
    """Of one figure. It is there even where nothing is changed, since that confirms the suggestion."""

    model: str | NewModel | None = None
    measure: str | NewMeasure | None = None
    facts: Facts = field(default_factory=dict)
    doubts: tuple[str, ...] = ()
    is_left_out: bool = False
    # Whether a change speaks of this very figure of a double cell.
    is_named: bool = False
    # Whether a person has refused a change of it, so that the rules' doubts stand again.
    is_disputed: bool = False


def advised_roles(changes: Sequence[Change]) -> dict[str, Facts]:
    """Of the whole rows and columns that are said to be scores, or none."""
    return {
        f"{axis}-{number}": {"role": "scores" if change.scores else "ignore"}
        for change in changes
        if change.scores is not None and not (change.refused or change.figure or (change.rows and change.columns))
        for axis, numbers in (("row", change.rows), ("column", change.columns))
        for number in numbers
    }


def advised_of(changes: Sequence[Change], row: int, column: int, part: int, edited: set[str]) -> Advised:
    """Later changes win. `edited` are the keys that a person has set for this figure."""
    offered = [change for change in changes if change.covers(row, column, part)]
    covering = [change for change in offered if not change.refused]
    models = [change.model for change in covering if change.model and "model" not in edited]
    measures = [change.measure for change in covering if change.measure and "measure" not in edited]
    said = [change.scores for change in covering if change.scores is not None and "role" not in edited]
    return Advised(
        models[-1] if models else None,
        measures[-1] if measures else None,
        {key: value for change in covering for key, value in change.facts.items() if key not in edited},
        tuple(dict.fromkeys(filter(None, (change.doubt for change in covering)))),
        is_left_out=said[-1:] == [False],
        is_named=any(change.figure for change in covering),
        is_disputed=len(covering) < len(offered),
    )
