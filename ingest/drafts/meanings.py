"""All that would be recorded of each score of a table, and why it is unsure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from catalog.identity.configurations import THINKING, typed_configuration
from catalog.identity.setups import Facts
from catalog.names import name_key
from ingest.drafts.names import NEW, Name, Names
from ingest.suggesting.figures import Taken
from ingest.suggesting.plans import CONFIGURATION, Plan

_SAME_ROW = "Two cells are taken for the same model and measure, and got variants to differ."
_MODE_UNSTATED = (
    "Some of its models can think or not, and a mode is given for other scores only. Theirs stays unstated."
)


@dataclass(slots=True)
class Meant:
    score: Taken
    model: Name
    measure: Name
    facts: Facts
    # Those of its table, row, column or mark. Its names have their own.
    doubts: tuple[str, ...]

    @property
    def is_unsure(self) -> bool:
        return bool(self.doubts or self.model.doubt or self.measure.doubt)


def meanings_of(scores: Sequence[Taken], names: Names, plan: Plan) -> list[Meant]:
    blanked = {target: {key for key, value in edits.items() if not value} for target, edits in plan.edits.items()}
    meanings = [_meant(score, names, blanked) for score in scores]
    _tell_apart(meanings, plan)
    _doubt_unstated_modes(meanings, names)
    return meanings


def _doubt_unstated_modes(meanings: Sequence[Meant], names: Names) -> None:
    """Most tables give no mode, and then the blank is right. It is odd only where a document does give them."""
    gives_modes = names.context.speaks_of_modes and any("mode" in meant.facts for meant in meanings)
    for meant in meanings:
        model, known = meant.model, names.vocabulary.models.get(meant.model.choice)
        is_unstated = known and known.mode == "hybrid" and "mode" not in meant.facts and not meant.score.is_vouched_for
        if is_unstated and (gives_modes or model.is_given_a_mode) and not any(model.edits.values()):
            meant.doubts += (_MODE_UNSTATED,)


def _meant(score: Taken, names: Names, blanked: dict[str, set[str]]) -> Meant:
    model = names.model_of(score)
    in_name = model.stated if model.choice == model.suggested["choice"] else {}
    stated = score.stated | ({"mode": score.facts["usual_mode"]} if "usual_mode" in score.facts else {})
    known = names.vocabulary.models.get(model.choice)
    # A mode that is said of many models holds for those that have two, and "thinking" for a new one too.
    has_modes = known.mode == "hybrid" if known else model.has_modes
    if not has_modes and (known or score.facts.get("usual_mode") != THINKING):
        stated.pop("mode", None)
    if known and name_key(stated.get("scaffold", "")) in name_key(known.name):
        stated.pop("scaffold", None)
    for target in ("table", f"row-{score.row + 1}", f"column-{score.column + 1}") if blanked else ():
        stated = {key: value for key, value in stated.items() if key not in blanked.get(target, ())}
    measure = names.measure_of(score)
    in_name = in_name | (measure.stated if measure.choice == measure.suggested["choice"] else {})
    facts = typed_configuration(stated | in_name | score.facts | (score.advised.facts if score.advised else {}))
    if known and known.mode == facts.get("mode"):
        del facts["mode"]
    return Meant(score, model, measure, {key: value for key, value in facts.items() if value}, score.doubts)


def _tell_apart(meanings: Sequence[Meant], plan: Plan) -> None:
    """Two labels may turn out to name one thing, and a table may give a board's row one score only."""
    alike: dict[tuple, list[Meant]] = defaultdict(list)
    identities: dict[str, tuple] = {}
    for meant in meanings:
        for name in (meant.model, meant.measure):
            if name.key not in identities:
                identities[name.key] = _identity(name)
        alike[identities[meant.model.key], identities[meant.measure.key], *map(meant.facts.get, CONFIGURATION)].append(
            meant
        )
    for group in (group for group in alike.values() if len(group) > 1):
        descriptions = zip(*(_descriptions(meant.score, plan) for meant in group), strict=True)
        telling = next(texts for texts in descriptions if len(set(texts)) == len(group))
        for meant, text in zip(group, telling, strict=True):
            meant.facts["variant"] = ", ".join(filter(None, [meant.facts.get("variant", "")[:38], text]))
            meant.doubts += (_SAME_ROW,)


def _identity(name: Name) -> tuple:
    if name.choice != NEW:
        return (name.choice or name.key,)
    said = (name.facts.get(key, "") for key in ("name", "benchmark", "subset", "metric"))
    return tuple(name_key(text) or text for text in said)


def _descriptions(score: Taken, plan: Plan) -> list[str]:
    labels = (plan.table.row_labels(score.row), plan.table.column_labels(score.column))
    place = f"row {score.row + 1}, column {score.column + 1}" + f", figure {score.part + 1}" * (score.parts > 1)
    return [*(" ".join(levels)[-60:] for levels in labels), place]


def maybe_fractions(scores: Sequence[Taken], names: Names) -> list[Taken]:
    """The bare percentages that may be fractions: 0.366 may mean 36.6%, or 0.366%."""
    by_measure: dict[str, list[Taken]] = defaultdict(list)
    for score in scores:
        if not score.figure.percent and "scale" not in score.facts:
            by_measure[names.measure_of(score).key].append(score)
    found: list[Taken] = []
    by_model: dict[tuple, list[tuple[Taken, float]]] = defaultdict(list)
    for group in by_measure.values():
        if names.unit_of(names.measure_of(group[0])) != "%":
            continue
        values = [float(score.figure.value or 0) for score in group]
        if 0 < max(values) <= 1:
            found += group
        elif above := [value for value in values if value > 1]:
            usual = median(above)
            for score in group:
                by_model[names.model_of(score).key, *map(score.facts.get, CONFIGURATION)].append((score, usual))
    for line in by_model.values():
        # One model's figures are all at most 1 where the others' are large. A weak model's have no more decimals.
        figures = [score.figure.value or 0 for score, _ in line]
        is_fine = any(figure != round(figure, 1) for figure in figures)
        if is_fine and max(figures) <= 1 and median(usual for _, usual in line) > 10:
            found += [score for score, _ in line]
    return found
