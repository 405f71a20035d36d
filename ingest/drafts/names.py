"""The models and measures that the chosen tables name, and what each is taken for."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from catalog.identity.metrics import SHARE_SOLVED
from catalog.identity.registry import KnownMeasure, KnownModel
from catalog.identity.setups import Facts
from catalog.names import name_key
from ingest.drafts.copies import Guessed, Record, recognise_copies
from ingest.suggesting.advised_names import follow_measure_advice, follow_model_advice
from ingest.suggesting.checkpoints import Mention, ModelGuess, ModelGuesser, tell_sizes_apart
from ingest.suggesting.context import Context
from ingest.suggesting.figures import Taken
from ingest.suggesting.measures import MeasureGuess, MeasureGuesser
from ingest.suggesting.new_measures import Label
from ingest.suggesting.parts import take_known_parts

_OF_A_MENTION = ("model", "stage", "parameters", "likely_stage", "mode", "usual_mode")

# What a name can be taken for, besides a model's slug or a measure's reference. No slug has a colon.
NEW, LEAVE_OUT, OTHER = ":new", ":leave-out", ":other"


@dataclass
class Name:
    # Stable across requests, and fit for a form's field names.
    key: str
    printed: str
    # Whether a known name or alias resolves it.
    is_known: bool = False
    candidates: list[KnownModel] | list[KnownMeasure] = field(default_factory=list)
    # `choice`, and the fields of a new record. A blank choice is for a person to make.
    suggested: Facts = field(default_factory=dict)
    edits: Facts = field(default_factory=dict)
    scores: int = 0
    # Why the suggestion is unsure. Blank if it is sure.
    reason: str = ""
    # The configuration that is part of the printed name, if it is the suggested model's.
    stated: Facts = field(default_factory=dict)
    is_own: bool = False
    # Of a new model: whether the document speaks of it thinking and not thinking.
    has_modes: bool = False
    # Whether some table says in which mode it ran.
    is_given_a_mode: bool = False
    # Whether it means this in its own document only, and so must not become an alias.
    is_local: bool = False
    is_advised: bool = False

    @property
    def doubt(self) -> str:
        """The reason, until a person has settled it."""
        return "" if any(self.edits.values()) else self.reason

    @property
    def facts(self) -> Facts:
        return self.suggested | self.edits

    @property
    def choice(self) -> str:
        return self.facts["choice"]

    def count(self, scores: list[Taken]) -> None:
        self.scores += len(scores)
        self.is_advised |= scores[0].is_vouched_for


class Names:
    def __init__(
        self, taken: Iterable[Taken], context: Context, edits: dict[str, Facts], citation: Facts, record: Record
    ) -> None:
        self.context, self.vocabulary, self.edits = context, context.vocabulary, edits
        self.models: dict[str, Name] = {}
        self.measures: dict[str, Name] = {}
        by_model: dict[tuple, list[Taken]] = defaultdict(list)
        by_measure: dict[tuple, list[Taken]] = defaultdict(list)
        for score in taken:
            by_model[_model_as_printed(score)].append(score)
            by_measure[_measure_as_printed(score)].append(score)
        mentions = tell_sizes_apart([Mention.of(found[0].facts) for found in by_model.values()], self.vocabulary)
        labels = [_label(text, window, metric, found) for (text, window, metric, _), found in by_measure.items()]
        models = dict(zip(by_model, map(ModelGuesser(context, citation, mentions).guess, mentions), strict=True))
        measures = dict(zip(by_measure, map(MeasureGuesser(context, labels).guess, labels), strict=True))
        take_known_parts(list(measures.values()), self.vocabulary)
        cells = (
            Guessed(models[printed], measures[_measure_as_printed(score)], score.figure)
            for printed, scores in by_model.items()
            for score in scores
        )
        recognise_copies(cells, record, self.vocabulary)
        for printed, scores in by_model.items():
            follow_model_advice(models[printed], scores, self.vocabulary)
        for printed, scores in by_measure.items():
            follow_measure_advice(measures[printed], scores, self.vocabulary)
        self._by_model = self._name_models(by_model, mentions, list(models.values()))
        self._by_measure = self._name_measures(by_measure, labels, list(measures.values()))
        self._share_metrics()

    def model_of(self, score: Taken) -> Name:
        return self._by_model[_model_as_printed(score)]

    def measure_of(self, score: Taken) -> Name:
        return self._by_measure[_measure_as_printed(score)]

    def unit_of(self, name: Name) -> str:
        known = self.vocabulary.measures.get(name.choice)
        return known.unit if known else name.facts["unit"]

    @property
    def undecided(self) -> list[Name]:
        return [name for name in [*self.models.values(), *self.measures.values()] if not name.choice]

    def _name_models(
        self, scores: dict[tuple, list[Taken]], mentions: list[Mention], guesses: list[ModelGuess]
    ) -> dict[tuple, Name]:
        outcomes = [guess.known.slug if guess.known else name_key(guess.proposal["name"]) for guess in guesses]
        keys = _keys("model", [mention.full_name for mention in mentions], outcomes)
        keys = self._as_decided(keys, [[_key("model", mention.full_name)] for mention in mentions])
        names = {}
        for printed, key, mention, guess in zip(scores, keys, mentions, guesses, strict=True):
            names[printed] = self._model(key, mention, guess)
            names[printed].count(scores[printed])
            names[printed].is_given_a_mode |= bool(mention.mode or mention.usual_mode)
        return names

    def _model(self, key: str, mention: Mention, guess: ModelGuess) -> Name:
        if name := self.models.get(key):
            # One table may give the size that another leaves out.
            name.suggested = guess.proposal | {field: value for field, value in name.suggested.items() if value}
            return name
        known = guess.known
        suggested = guess.proposal | {"choice": known.slug if known else NEW}
        name = Name(key, mention.full_name, bool(known), [*filter(None, [known]), *guess.others], suggested)
        name.reason, name.is_own, name.is_local = guess.doubt, guess.is_own, guess.is_local
        name.has_modes = guess.is_own and self.context.speaks_of_modes and guess.proposal["stage"] != "base"
        name.stated = guess.stated
        self.models[key] = name
        self._apply_edits(name, self.vocabulary.models)
        return name

    def _name_measures(
        self, scores: dict[tuple, list[Taken]], labels: list[Label], guesses: list[MeasureGuess]
    ) -> dict[tuple, Name]:
        outcomes = [
            g.fitting[0].reference if g.fitting else _subject(g.proposal) + g.proposal["metric"] for g in guesses
        ]
        keys = _keys("measure", [label.text for label in labels], outcomes)
        keys = self._as_decided(keys, [[_key("measure", text) for text in _shorter(label.text)] for label in labels])
        names = {}
        for printed, key, guess in zip(scores, keys, guesses, strict=True):
            names[printed] = self.measures.get(key) or self._measure(key, printed[0], guess)
            names[printed].count(scores[printed])
        return names

    def _measure(self, key: str, printed: str, guess: MeasureGuess) -> Name:
        fitting = guess.fitting
        suggested = guess.proposal | {"choice": NEW if not fitting else "" if fitting[1:] else fitting[0].reference}
        candidates = list(dict.fromkeys([*fitting, *guess.others]))
        name = Name(key, printed, len(fitting) == 1, candidates, suggested, reason=guess.doubt, is_local=guess.is_local)
        name.stated = guess.stated
        self.measures[key] = name
        self._apply_edits(name, self.vocabulary.measures)
        return name

    def _as_decided(self, keys: list[str], former: list[list[str]]) -> list[str]:
        """A decision stays with its name when suggestions come to add to that name, as a new release's may."""
        orphans = self.edits.keys() - keys
        claims = defaultdict(set)
        for key, candidates in zip(keys, former, strict=True):
            if key not in self.edits and (orphan := next((each for each in candidates if each in orphans), None)):
                claims[orphan].add(key)
        adopted = {min(claimants): orphan for orphan, claimants in claims.items() if len(claimants) == 1}
        return [adopted.get(key, key) for key in keys]

    def _share_metrics(self) -> None:
        """A new `AIME` in one table and a new `AIME (Pass@1)` in the next are to be one measure."""
        new = [name.suggested for name in self.measures.values() if name.suggested["choice"] == NEW]
        stated = {_subject(facts): facts["metric"] for facts in reversed(new) if facts["metric"] in SHARE_SOLVED}
        for facts in new:
            if _subject(facts) in stated and facts["metric"] in (*SHARE_SOLVED, "score"):
                facts |= {"metric": stated[_subject(facts)], "unit": facts["unit"] or "%"}

    def _apply_edits(self, name: Name, known: dict) -> None:
        name.edits = dict(self.edits.get(name.key, {}))
        if name.choice in known:
            if known[name.choice] not in name.candidates:
                name.candidates.append(known[name.choice])
        elif name.choice not in (NEW, LEAVE_OUT):
            # What was chosen has since been merged away or removed.
            name.edits["choice"] = ""


def _subject(proposal: Facts) -> str:
    return name_key(f"{proposal['benchmark']} {proposal['subset']}")


def _model_as_printed(score: Taken) -> tuple:
    return *map(score.facts.get, _OF_A_MENTION), score.advised and score.advised.model


def _measure_as_printed(score: Taken) -> tuple:
    advised = score.advised and score.advised.measure
    return score.facts["measure"], score.stated.get("window", ""), score.facts.get("usual_metric", ""), advised


def _label(text: str, window: str, metric: str, scores: list[Taken]) -> Label:
    values = [float(score.figure.value or 0) for score in scores]
    percent = any(score.figure.percent for score in scores)
    facts = scores[0].facts
    direction, is_among_benchmarks = facts.get("direction", ""), "among_benchmarks" in facts
    return Label(text, window, metric, direction, min(values), max(values), percent, is_among_benchmarks)


def _shorter(label: str) -> list[str]:
    """Itself, then without the benchmark before it or the language after it."""
    return [label, label.partition(" / ")[2], label.rpartition(" / ")[0]] if " / " in label else [label]


def _keys(kind: str, printed: list[str], outcomes: list[str]) -> list[str]:
    """A name that is taken for two things in two tables is two names."""
    plain = [_key(kind, name) for name in printed]
    taken_for = defaultdict(set)
    for key, outcome in zip(plain, outcomes, strict=True):
        taken_for[key].add(outcome)
    pairs = zip(plain, outcomes, strict=True)
    return [_key(kind, f"{key} {outcome}") if len(taken_for[key]) > 1 else key for key, outcome in pairs]


def _key(kind: str, printed: str) -> str:
    return f"{kind}-{hashlib.sha256((name_key(printed) or printed).encode()).hexdigest()[:12]}"
