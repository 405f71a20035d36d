"""The one known model that an unknown name most likely is. Each is a guess, which is shown to a person as unsure."""

import re
from datetime import date

from rapidfuzz.distance import OSA

from catalog.identity.keys import ModelKey, model_key
from catalog.identity.registry import KnownModel
from ingest.suggesting.lookalikes import Lookalikes
from ingest.suggesting.vocabulary import Vocabulary
from ingest.suggesting.words import SIZE, family_of

_DATE = re.compile(r"[-_ ](?:(?:20)?(2\d)[-.]?([01]\d)(?:[-.]?([0-3]\d))?|([01]\d)-?([0-3]\d))(?!\w)")
# A snapshot is named for the day on which it was made, shortly before it came out.
_MOST_DAYS_APART = 14
_FIRST_VERSION = re.compile(r"(?i)[- ]?(?<![\d.])v?1(?:\.0)?(?![\w.]|[-‐‑_]\d\b(?!\.))")
_ACTIVE_AT_THE_END = re.compile(r"(?i)[- ]A\d+(?:\.\d+)?B$")
_LEAST_LETTERS_OF_A_SLIP = 7
# A version with its v or without, a provider's `2p5` and `-v1:0`, a day with its year, and `GPT-o3`.
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"(?<![A-Za-z])[vV](?=\d)", ""),
        (r"(?<=[A-Za-z])[- ]?(?=\d+(?:\.\d)?(?![\w.]))", " v"),
        (r"(?<=\d)p(?=\d)", "."),
        (r"-v\d:\d$", ""),
        (r"-2[3-9](?=[01]\d[0-3]\d$)", "-"),
        (r"(?i)^(?:openai )?gpt[- ]?(?=o\d)", ""),
    ]
]


def model_nearly_named(
    name: str, stage: str, known: Vocabulary, lookalikes: Lookalikes
) -> tuple[KnownModel, str] | None:
    """With the reason. Another version or kind is never near."""
    stage = stage.replace("reasoning", "instruct")
    if model := _released_then(name, stage, known):
        return model, f"{model.name} came out at the date in this name."
    if (first := _FIRST_VERSION.sub("", name, count=1)) != name and (model := known.model_named(first, stage)):
        return model, f"It is taken for {model.name}, the first version."
    for pattern, plain in _SPELLINGS:
        if (respelled := pattern.sub(plain, name)) != name and (model := known.model_named(respelled, stage)):
            return model, f"It is taken for another spelling of {model.name}."
    key = model_key(name)
    counted = [model for model in lookalikes.of_its_stem(key) if _is_counted_otherwise(name, model)]
    if len(counted := [model for model in counted if _may_be_of(model, stage or key.stage)]) == 1:
        return counted[0], f"Its size is taken for another count of {counted[0].name}."
    whole = _ACTIVE_AT_THE_END.sub("", name)
    model = known.model_named(whole, stage) if whole != name else None
    # Not through an alias: a maker's bare name may stand for its first model.
    if model and model_key(model.name).letters == key.letters:
        return model, f"It is taken for {model.name}, with its active parameters."
    of_stage = [(k, m) for k, m in lookalikes.by_numbers.get(key[1:4], ()) if _may_be_of(m, stage or key.stage)]
    if len(respelt := [model for other, model in of_stage if _is_slip(key, other)]) == 1:
        return respelt[0], f"The name is taken for a slip for {respelt[0].name}."
    fuller = [
        model
        for _, model in lookalikes.by_family.get(family_of(name), ())
        if _may_be_of(model, stage or key.stage) and _is_cut_from(key, model_key(model.name))
    ]
    if len(fuller) == 1:
        return fuller[0], f"The name is cut short, and {fuller[0].name} is the one known model that it fits."
    return None


def _released_then(name: str, stage: str, known: Vocabulary) -> KnownModel | None:
    """`Acme-2-0905`, where Acme-2 is known without a date."""
    found = _DATE.search(name)
    model = known.model_named(name.replace(found[0], ""), stage) if found else None
    if not (found and model and model.published[5:] and not model_key(model.name).date):
        return None
    year, month, day = found[1] or model.published[2:4], found[2] or found[4], found[3] or found[5]
    if not (day and model.published[8:]):
        return model if model.published.startswith(f"20{year}-{month}") else None
    try:
        apart = date(2000 + int(year), int(month), int(day)) - date.fromisoformat(model.published)
    except ValueError:
        return None
    return model if abs(apart.days) <= _MOST_DAYS_APART else None


def _is_counted_otherwise(name: str, model: KnownModel) -> bool:
    """`Acme-1.54B` is Acme-1.5B, and `Acme-2.61B` is Acme-2B. And 7B may be 6.7B, but 8B is never 7B."""
    said, named = SIZE.search(name), SIZE.search(model.name)
    if not (said and named) or said[1]:
        return False
    if "." not in said[2]:
        return "." in named[2] and said[3].upper() == named[3].upper() and abs(float(said[2]) - float(named[2])) <= 0.5
    digits = len(named[2].partition(".")[2])
    is_finer = said[3].upper() == named[3].upper() and len(said[2].partition(".")[2]) > digits
    return is_finer and -0.5 < (float(said[2]) - float(named[2])) * 10**digits < 1


def _may_be_of(model: KnownModel, stage: str) -> bool:
    return not stage or (stage == "base") == (model.stage == "base")


def _is_slip(said: ModelKey, known: ModelKey) -> bool:
    """At either end a letter makes another model: Ring and Ling, VL and VLA."""
    if said.letters.replace("thinking", "think") == known.letters.replace("thinking", "think"):
        return said.letters != known.letters
    if len(known.letters) < _LEAST_LETTERS_OF_A_SLIP or not (said.versions or said.sizes):
        return False
    letters = said.letters.replace("distilled", "distill")
    has_its_ends = letters[:1] + letters[-2:] == known.letters[0] + known.letters[-2:]
    # And so does one letter in place of another: LLM and VLM.
    is_replaced = sorted(letters) != sorted(known.letters) and len(letters) == len(known.letters)
    return has_its_ends and not is_replaced and OSA.distance(letters, known.letters) <= 1


def _is_cut_from(said: ModelKey, known: ModelKey) -> bool:
    """`Acme Ultra` from Acme 1.0 Ultra, and `Acme-3 MoE-2507` from the one Acme-3 of that date."""
    if said.letters.removesuffix("moe") != known.letters or said.date != known.date:
        return False
    is_first = known.versions == ("1",) and not said.versions and said.sizes == known.sizes
    return is_first or bool(said.date and said.versions == known.versions and set(said.sizes) < set(known.sizes))
