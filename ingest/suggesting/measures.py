"""Which measure a table's label is taken for, and why that is unsure."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from catalog.identity.configurations import CONTEXT_MANAGEMENT, variant_named
from catalog.identity.likeness import measures_like
from catalog.identity.measure_names import MeasureMeaning
from catalog.identity.metrics import UNSPECIFIC, metric_kind, take_metric
from catalog.identity.registry import KnownMeasure
from catalog.identity.setups import Facts
from catalog.identity.subsets import LANGUAGES, spell_subset
from catalog.identity.windows import UNSTATED
from ingest.suggesting.context import Context
from ingest.suggesting.groupings import is_category, is_only_qualifier
from ingest.suggesting.new_measures import Label, doubt_of_new, propose_measure
from ingest.suggesting.rereadings import known_otherwise, with_benchmark_in_full
from ingest.suggesting.scales import rescaled
from ingest.suggesting.short_names import benchmark_in_full
from ingest.suggesting.vocabulary import Vocabulary
from ingest.suggesting.words import SUBSET, is_name_like

# In brackets or under a benchmark's name, these say how it was run and name no part of it.
_VARIANT = re.compile(r"(?i)(?:w/|with )(?!.*\b(?:sub|audio|mask)).+|\d+ steps|multiple attempts|tries ?= ?\d+")
_PROTOCOL = re.compile(
    r"(?i)(?!.*\b(?:hard|easy)\b).*\b(?:agentic|agent mode|single (?:attempt|patch)|framework|online"
    r"|official|\dk average|m-avg|options?"
    r"|opts|(?:raw|[a-z]+_[a-z]+)[ _]score|score \d|\d+\*\d+|coding$)\b.*"
)
# `Easy (82)` says how many problems are easy.
_COUNTED = re.compile(r"(?i)\b(easy|medium|hard|full|overall|all) ?\(\d+\)")
# So do `Val-165` and `Biology/10`, unless that is the most points.
_NUMBERED = re.compile(r"(?i)(?<= / )(?:(val|dev|test|text)-|([a-z][a-z ]{3,})/)\d{2,4}(?![\w./])")
# `TableTEDS`. Many a benchmark's name ends in `Edit`, so that is a distance only after a part of a page.
_METRIC_RUN_IN = re.compile(r"(?<=[a-z]{3})(?:TEDS|CDM|Acc|F1)\b")
_EDIT_RUN_IN = re.compile(r"(Text|Table|Formula|Order|Overall)Edit\b")
_INITIALS = re.compile(r"(.+?) / ([A-Z]{2})\b")
_SPLIT = re.compile(r"\b(?:val|dev|test)")


@dataclass(eq=False)
class MeasureGuess:
    # Several are a question; none is a new measure.
    fitting: list[KnownMeasure]
    proposal: Facts
    others: list[KnownMeasure] = field(default_factory=list)
    doubt: str = ""
    # Whether the label means this in no other document.
    is_local: bool = False
    # What the label says of how the benchmark was run.
    stated: Facts = field(default_factory=dict)


class MeasureGuesser:
    def __init__(self, context: Context, labels: Sequence[Label]) -> None:
        self.context, self.vocabulary = context, context.vocabulary
        meaning_of = self.vocabulary.measure_meaning
        self.named = {meaning.benchmark.name for label in labels if (meaning := meaning_of(label.text)).benchmark}
        categories = {label.text for label in labels if is_category(label.text)}
        self.among_categories = categories if len(categories) > 1 else set()
        initials = Counter(
            (found[1], spell_subset(found[2]) in LANGUAGES)
            for label in labels
            if (found := _INITIALS.match(label.text))
        )
        self.with_initials = {name for name, _ in initials if initials[name, False] >= initials[name, True]}
        # What stands over one known benchmark is a heading over the unknown ones too.
        self.headings = {
            pieces[0]
            for pieces in (label.text.split(" / ") for label in labels)
            if not (meaning_of(pieces[0]).benchmark or (is_name_like(pieces[0]) and not pieces[0][:3].isupper()))
            if any(meaning_of(piece).benchmark and not is_category(piece) for piece in pieces[1:])
        }
        self.namesakes = _headings_named_like_benchmarks(labels, self.vocabulary)

    def guess(self, label: Label) -> MeasureGuess:
        is_known = self.vocabulary.measure_named(label.text)
        if (found := _INITIALS.match(label.text)) and found[1] in self.with_initials:
            label = replace(label, is_among_initials=True)
        uncounted = label.text if is_known else _NUMBERED.sub(r"\1\2", label.text)
        text = self._without_headings(_COUNTED.sub(r"\1", uncounted))
        text, stated = self._without_conditions(self._spelled_out(text))
        meaning, doubt = self._as_the_document_says(self.vocabulary.measure_meaning(text), label)
        if not meaning.benchmark and (
            full := benchmark_in_full(meaning.name, self.context) or with_benchmark_in_full(meaning, self.context)
        ):
            doubt = f"“{meaning.name}” is taken for {full}."
            meaning = self.vocabulary.measure_meaning(f"{full} {meaning.window} {meaning.metric}".strip())
        if not (meaning.measure or label.is_among_initials) and (fitting := known_otherwise(meaning, self.context)):
            meaning, doubt = fitting, f"“{meaning.name}” is taken for {fitting.name}."
        if not meaning.measure and (fitting := self._in_another_edition(meaning)):
            meaning, doubt = fitting, f"Only {fitting.name} is known to have this part."
        guess = _guess(meaning, label, self.context)
        guess.doubt, guess.stated = guess.doubt or doubt, guess.stated | stated
        if stated.get("variant") not in (None, CONTEXT_MANAGEMENT):
            guess.doubt = guess.doubt or f"“{stated['variant']}” is taken for a way of running it, and no part of it."
        if not guess.doubt:
            self._doubt_edition(guess)
        if uncounted != label.text:
            guess.doubt = guess.doubt or "The number in its name is taken for a count of problems or a maximum."
        if label.text in self.among_categories:
            guess.doubt = guess.doubt or "It may be a category here, and not the benchmark of that name."
        guess.is_local = meaning is not self.vocabulary.measure_meaning(label.text) or bool(meaning.facts)
        return guess

    def _spelled_out(self, text: str) -> str:
        """As the document explains it. A benchmark keeps its printed name, unless the long one is known."""
        meaning_of, glossary = self.vocabulary.measure_meaning, self.context.glossary
        if meaning_of(text).measure:
            return text
        text = _METRIC_RUN_IN.sub(r" \g<0>", _EDIT_RUN_IN.sub(r"\1 edit distance", text))
        name, slash, parts = text.partition(" / ")
        if not meaning_of(name).benchmark and meaning_of(glossary.spelled_out(name)).benchmark:
            name = glossary.spelled_out(name)
        kept = (part if not take_metric(part)[0] else glossary.spelled_out(part) for part in parts.split(" / "))
        return name + slash + " / ".join(kept)

    def _doubt_edition(self, guess: MeasureGuess) -> None:
        """An edition that another label names is not this one's."""
        editions = self.context.editions.left_open(guess.proposal["benchmark"]) * (not guess.proposal["subset"])
        if names := [edition.name for edition in editions if edition.name not in self.named]:
            guess.others += [measure for name in names for measure in self.vocabulary.measures_of(name)[:1]]
            guess.doubt = f"Nothing says which edition it is, and it may be {names[0]}."

    def _as_the_document_says(self, meaning: MeasureMeaning, label: Label) -> tuple[MeasureMeaning, str]:
        """With the edition, window or part that the label leaves out, and the doubt that comes with it."""
        editions, meaning_of, doubt = self.context.editions, self.vocabulary.measure_meaning, ""
        named = meaning.benchmark.name if meaning.benchmark else meaning.name
        edition = editions.of_benchmark(named) if meaning.measure or not meaning.within else ""
        is_whole = not meaning.measure or meaning.measure == self.vocabulary.measure_named(f"{named} {meaning.metric}")
        if edition and is_whole and edition not in self.named:
            meaning = meaning_of(f"{edition} {meaning.window} {meaning.metric}")
            doubt = f"The table says {named}, and the document says {edition} elsewhere."
        elif meaning.measure and is_whole and (edition := editions.of_benchmark(named, self.named)):
            doubt = f"It may be {edition}, which another label names."
        if meaning.measure and meaning.benchmark and meaning.measure.subset == UNSTATED:
            if window := label.window or editions.window_of(meaning.benchmark):
                return meaning_of(f"{meaning.benchmark.name} {window} {meaning.metric}"), doubt
        elif meaning.measure and not meaning.measure.subset and (part := editions.of_measure(meaning.measure)):
            doubt = f"The document speaks of its “{part.subset}” part, for some or all."
            return meaning if "text" in part.subset else replace(meaning, measure=part), doubt
        return meaning, doubt

    def _in_another_edition(self, meaning: MeasureMeaning) -> MeasureMeaning | None:
        """`Quiz (Hard)` where only Quiz v2 has that part; or `QZ-v2`, where `QZ` is an alias of Quiz."""
        within, known = meaning.within, self.vocabulary
        named = known.benchmarks_in(meaning.name)[:1]
        if not (within and named and named[0][1] == 0):
            return None
        rest = f"{meaning.name[named[0][2] :]} {meaning.window} {meaning.metric}"
        editions = [
            b.name
            for b in known.registry.benchmarks.values()
            if re.fullmatch(rf"{re.escape(within.name)}(?: v?[\d.]+)?", b.name)
        ]
        found = [each for name in editions if (each := known.measure_meaning(f"{name} {rest}")).measure]
        return found[0] if len(found) == 1 else None

    def _without_headings(self, text: str) -> str:
        """`Agentic / SWE-bench` is SWE-bench. Under a benchmark stand its parts, or the members of its family."""
        meaning_of = self.vocabulary.measure_meaning
        if meaning_of(text).measure or " / " not in text:
            return text
        metrics = [piece for piece in text.split(" / ") if not take_metric(piece)[0]]
        first, *pieces = [piece for piece in text.split(" / ") if piece not in metrics] or [""]
        # A heading may repeat the benchmark that the caption names.
        pieces = [piece for piece in pieces if f"({first})" not in piece]
        if first in self.namesakes and pieces:
            return " / ".join([*pieces, *metrics])
        upper = None if is_category(first) else meaning_of(first).benchmark
        for start, piece in enumerate(pieces):
            known = meaning_of(piece).benchmark or meaning_of(piece).within
            is_kin = upper and known and (upper.family or upper) == (known.family or known)
            is_free = not upper and (first in self.headings or not is_name_like(first))
            if (
                not is_category(piece)
                and not is_only_qualifier(piece)
                and (is_kin or (is_free and (known or is_name_like(piece) or first in self.headings)))
            ):
                return " / ".join([*pieces[start:], *metrics, *filter(None, [take_metric(first)[1]])])
        if (
            pieces
            and is_category(first)
            and not (SUBSET.fullmatch(first) or is_only_qualifier(pieces[0]) or is_category(pieces[0]))
        ):
            return " / ".join([*pieces, *metrics])
        return " / ".join(filter(None, [first, *pieces, *metrics]))

    def _without_conditions(self, text: str) -> tuple[str, Facts]:
        meaning = self.vocabulary.measure_meaning(text)
        if meaning.measure or not meaning.within:
            return text, {}
        # A benchmark that is known in no split has only its test set.
        if not any(_SPLIT.search(measure.subset) for measure in self.vocabulary.measures_of(meaning.within.name)):
            untested = re.sub(r"(?i)[-_ /(]+test(?: set)?(?:\)|$|(?= ?[(/]))", "", text)
            if self.vocabulary.measure_named(untested):
                return untested, {}
        name, *rest = [piece.strip() for piece in re.split(r" / |[()]", meaning.name) if piece.strip(" /")]
        variants = [piece for piece in rest if _VARIANT.fullmatch(piece)]
        notes = [piece for piece in rest if piece not in variants and _PROTOCOL.fullmatch(piece)]
        repeats = [piece for piece in rest if self.vocabulary.benchmark_named(piece) == meaning.within]
        kept = [piece for piece in rest if piece not in (*variants, *notes, *repeats)]
        stated = {
            "variant": ", ".join(map(variant_named, variants))[:100],
            "setup_notes": " ".join(f"{note}." for note in notes),
        }
        shorter = " / ".join(filter(None, [name, *kept, meaning.window, meaning.metric]))
        return (text, {}) if kept == rest else (shorter, {key: said for key, said in stated.items() if said})


def _headings_named_like_benchmarks(labels: Sequence[Label], known: Vocabulary) -> set[str]:
    """`OCR VQA` over three known benchmarks, none of them its part, is no benchmark there."""
    under: dict[str, set[str]] = defaultdict(set)
    for upper, _, lower in (label.text.partition(" / ") for label in labels):
        under[upper].add(lower)
    return {
        upper
        for upper, lowers in under.items()
        if " " in upper and len(lowers) > 2 and known.names_measure(upper) and all(map(known.names_measure, lowers))
        if not any(known.measure_named(f"{upper} / {lower}") for lower in lowers)
    }


def _guess(meaning: MeasureMeaning, label: Label, context: Context) -> MeasureGuess:
    vocabulary = context.vocabulary
    proposal = propose_measure(meaning, label, vocabulary)
    others = measures_like(meaning, vocabulary.registry)[:5]
    siblings = vocabulary.measures_of(proposal["benchmark"])
    if meaning.measure:
        known = vocabulary.registry.surviving_measure(meaning.measure)
        known = _in_usual_metric(known, siblings, label) if not meaning.metric else known
        if not meaning.metric and _is_in_another_metric(known, label):
            doubt = f"The table's title says {label.usual_metric}, and {known.name} is the known measure."
            return MeasureGuess([], proposal, [known], doubt)
        if not label.percent and (found := rescaled(known, siblings, label.smallest, label.largest)):
            stated = {"scale": found.scale} if found.scale else {}
            return MeasureGuess([found.measure], proposal, [known], found.doubt, stated=stated)
        if known.admits(label.largest) or known.admits(label.smallest):
            return MeasureGuess([known], proposal, doubt=_doubt_known(known, label, meaning.metric))
        proposal |= {"metric": "points", "unit": ""}
        return MeasureGuess([], proposal, [known], f"Its figures lie outside the bounds of {known.name}.")
    if meaning.benchmark and not proposal["subset"]:
        kind = metric_kind(meaning.metric or "accuracy")
        tasks = [m for m in siblings if m.task and not m.subset and metric_kind(m.metric) == kind]
        if len(tasks) > 1:
            return MeasureGuess(tasks, proposal, others, "It fits several measures.")
        # Many tables call every percentage an accuracy.
        if kind == "accuracy" and siblings and siblings[0].unit == "%" and not (siblings[0].subset or siblings[0].task):
            doubt = f"It is called an accuracy, and the benchmark's usual metric is {siblings[0].metric}."
            if siblings[0].higher_is_better and "F1" not in siblings[0].metric:
                return MeasureGuess(siblings[:1], proposal, others, doubt)
    return MeasureGuess([], proposal, others, doubt_of_new(meaning, label, proposal, others, context))


def _in_usual_metric(known: KnownMeasure, siblings: list[KnownMeasure], label: Label) -> KnownMeasure:
    """The whole benchmark, in the metric that the table's title names. Its parts may each have their own."""
    alike = (m for m in siblings if not (m.task or m.subset or known.task or known.subset))
    return next((m for m in alike if label.usual_metric == metric_kind(m.metric)), known)


def _is_in_another_metric(known: KnownMeasure, label: Label) -> bool:
    """A plain score or accuracy may be any metric, but an F1 is no refusal rate."""
    kind = metric_kind(known.metric)
    is_specific = kind not in (*UNSPECIFIC, "accuracy") and not known.subset
    return bool(label.usual_metric) and is_specific and label.usual_metric not in kind


def _doubt_known(known: KnownMeasure, label: Label, metric: str) -> str:
    if label.direction and (label.direction == "higher") != known.higher_is_better:
        return f"The table says that {label.direction} is better, and {known.name} is ranked the other way."
    if label.usual_metric and not metric and metric_kind(label.usual_metric) not in metric_kind(known.metric):
        return f"The table's title says {label.usual_metric}, and it is taken for {known.name}."
    return ""
