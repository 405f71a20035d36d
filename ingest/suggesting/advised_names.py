"""Puts an adviser's model or measure in place of the one that the rules guessed."""

from collections.abc import Sequence

from catalog.identity.metrics import UNSPECIFIC
from catalog.identity.registry import KnownMeasure, KnownModel
from catalog.names import make_slug
from ingest.suggesting.advice import NewMeasure, NewModel
from ingest.suggesting.checkpoints import ModelGuess
from ingest.suggesting.figures import Taken
from ingest.suggesting.measures import MeasureGuess
from ingest.suggesting.scales import rescaled
from ingest.suggesting.vocabulary import Vocabulary

_GONE = "The adviser took it for “{}”, which is known no more."


def model_meant(said: str | NewModel, vocabulary: Vocabulary) -> KnownModel | None:
    """An adviser is shown only some of the registry, and may take a known model for a new one."""
    if isinstance(said, str):
        return vocabulary.model_named(said)
    found = vocabulary.model_meaning(said.name, said.stage.replace("reasoning", "instruct"))
    return None if found.facts else found.model


def measure_meant(said: str | NewMeasure, vocabulary: Vocabulary) -> KnownMeasure | None:
    if isinstance(said, str):
        return vocabulary.measure_named(said)
    metric = said.metric * (said.metric not in UNSPECIFIC)
    known = vocabulary.measure_named(" ".join(filter(None, [said.benchmark, said.subset, metric])))
    return known if known and known.higher_is_better != said.lower_is_better else _at_its_address(said, vocabulary)


def _at_its_address(said: NewMeasure, vocabulary: Vocabulary) -> KnownMeasure | None:
    """A new measure with a known one's slug would be recorded as that one."""
    benchmark, own = vocabulary.benchmark_named(said.benchmark), f"{said.subset} {said.metric or 'score'}"
    known = vocabulary.registry.measures.get(f"{benchmark.slug}/{make_slug(own)}") if benchmark else None
    return vocabulary.registry.surviving_measure(known) if known and own.isascii() else None


def follow_model_advice(guess: ModelGuess, scores: Sequence[Taken], vocabulary: Vocabulary) -> None:
    """What an adviser says never becomes an alias for other sources."""
    said = scores[0].advised and scores[0].advised.model
    known = model_meant(said, vocabulary) if said else None
    if known or isinstance(said, NewModel):
        guess.others = [other for other in (guess.known, *guess.others) if other and other != known]
        guess.known, guess.is_local = known, True
    if isinstance(said, NewModel):
        guess.proposal |= {"name": said.name, "stage": said.stage}
        guess.proposal["organisation"] = said.organisation or guess.proposal["organisation"]
    if isinstance(said, str) and not known:
        guess.doubt, guess.is_local = _GONE.format(said), True
    elif all(score.is_vouched_for for score in scores):
        guess.doubt = ""


def follow_measure_advice(guess: MeasureGuess, scores: Sequence[Taken], vocabulary: Vocabulary) -> None:
    said = scores[0].advised and scores[0].advised.measure
    known = measure_meant(said, vocabulary) if said else None
    fitting = [known] if known else []
    if (known or isinstance(said, NewMeasure)) and fitting != guess.fitting:
        guess.others = [other for other in (*guess.fitting, *guess.others) if other != known]
        guess.fitting, guess.stated = fitting, {key: fact for key, fact in guess.stated.items() if key != "scale"}
        # An adviser cannot give a scale, so it is worked out anew.
        values = [float(score.figure.value or 0) for score in scores]
        if known and not scores[0].figure.percent and (found := rescaled(known, (), min(values), max(values))):
            guess.stated["scale"], guess.doubt = found.scale, found.doubt
    if isinstance(said, NewMeasure):
        guess.proposal |= said.model_dump(exclude={"lower_is_better"})
        guess.proposal["direction"] = "lower" if said.lower_is_better else "higher"
    guess.is_local |= bool(said)
    if isinstance(said, str) and not known:
        guess.doubt = _GONE.format(said)
    elif all(score.is_vouched_for for score in scores) and "scale" not in guess.stated:
        guess.doubt = ""
