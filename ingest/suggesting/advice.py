"""What a language model advises of a table: changes to the suggestions, each for some rows and columns.

Advice can only say what cells mean. It wins over the rules, and a person's edits win over it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from catalog.identity.setups import Facts
from catalog.names import name_key


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not line.isprintable():
        raise ValueError("it holds a character that cannot be shown")
    return line


def _worded(name: str) -> str:
    if not name_key(name):
        raise ValueError("it has no letter or digit")
    return name


Text = Annotated[str, StringConstraints(max_length=100), AfterValidator(_one_line)]
Name = Annotated[str, StringConstraints(max_length=200), AfterValidator(_one_line), AfterValidator(_worded)]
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
    # These three are added when the reply is read. First, the change in words.
    summary: str = ""
    # Those of its whole rows or columns to which `scores` gives another role than they had.
    turned: frozenset[Place] = frozenset()
    # Whether it has a doubt, and no score to show that at.
    is_idle: bool = False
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
        """Such a change has no score among the review's doubts, which must list it apart."""
        return (self.scores is False or self.is_idle) and not self.refused

    @property
    def whole_lines(self) -> dict[str, int]:
        """The numbers of its rows or columns by their targets, unless it is of some of their figures only."""
        if self.figure or (self.rows and self.columns):
            return {}
        return {f"{'row' if self.rows else 'column'}-{number}": number for number in self.rows or self.columns}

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
    # Whether a change gives a meaning to this very figure of a double cell.
    is_named: bool = False
    # Whether a person has refused a change of it, so that the rules' doubts stand again.
    is_disputed: bool = False


def advised_roles(changes: Sequence[Change]) -> dict[str, Facts]:
    """Of the whole rows and columns that are said to be scores, or none."""
    roles: dict[str, Facts] = {}
    for change in (change for change in changes if change.scores is not None and not change.refused):
        for target, number in change.whole_lines.items():
            if number in change.turned:
                roles[target] = {"role": "scores" if change.scores else "ignore"}
            else:
                roles.pop(target, None)
    return roles


def advised_of(changes: Sequence[Change], row: int, column: int, part: int, edited: set[str]) -> Advised:
    """Later changes win. `edited` are the keys that a person has set for this figure."""
    offered = [change for change in changes if change.covers(row, column, part)]
    covering = [change for change in offered if not change.refused]
    models = [change.model for change in covering if change.model and not edited & {"model", "stage"}]
    measures = [change.measure for change in covering if change.measure and "measure" not in edited]
    said = [change.scores for change in covering if change.scores is not None and "role" not in edited]
    return Advised(
        models[-1] if models else None,
        measures[-1] if measures else None,
        {key: value for change in covering for key, value in change.facts.items() if key not in edited},
        tuple(dict.fromkeys(filter(None, (change.doubt for change in covering)))),
        is_left_out=said[-1:] == [False],
        is_named=any(each.figure and (each.scores or each.model or each.measure or each.facts) for each in covering),
        is_disputed=len(covering) < len(offered),
    )
