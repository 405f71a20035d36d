"""Whether a table's bare names mean base or tuned models, where no heading says."""

import re
from collections import Counter
from collections.abc import Sequence

from catalog.identity.keys import model_key
from ingest.suggesting.vocabulary import Vocabulary
from ingest.suggesting.words import stage_in_name

# Only a tuned model can be asked these, and the others are all but kept for base models.
_OF_TUNED = re.compile(
    r"(?i)ifeval|ifbench|arena|mt-?bench|alpaca|align|aime|swe-|bfcl|tau|τ|livebench|hmmt|mmmu|mmbench|docvqa|mathvista"
    r"|video-?mme|mvbench|mmstar|ocrbench|browsecomp|terminal|\bhle\b"
)
_OF_BASE = re.compile(r"(?i)hella|piqa|winogrande|lambada|\bpile|openbookqa|boolq|arc-?e|triviaqa|natural ?q")
_OF_EITHER = re.compile(r"(?i)mmlu|gsm|bbh|humaneval|mbpp|c-?eval")


def likely_stage(models: Sequence[str], measures: Sequence[str], vocabulary: Vocabulary) -> str:
    """By the company that they keep: the stages in other names, the benchmarks, and models that are only tuned."""
    labels = " ".join(measures)
    named = Counter("base" if stage == "base" else "instruct" for stage in map(stage_in_name, models) if stage)
    # Tuned models are often shown beside the one that they were trained from.
    is_rare = 6 * named["base"] < len(models) and not _OF_BASE.search(labels) and not _OF_EITHER.search(labels)
    if is_rare or (named["base"] == 1 and len(models) > 3 and _OF_TUNED.search(labels)):
        del named["base"]
    if len(named) == 1 and (4 * named.total() >= len(models) or "base" in named):
        return min(named)
    if _OF_TUNED.search(labels) or _OF_BASE.search(labels):
        return "instruct" if _OF_TUNED.search(labels) else "base"
    # Base models are often shown beside one or two that are behind an API.
    return "instruct" if 3 * sum(_is_only_tuned(name, vocabulary) for name in models) >= len(models) > 0 else ""


def bare_beside_tuned(models: Sequence[str]) -> set[str]:
    """`Acme-7B` in a table that has `Acme-7B-Chat` too is the base model."""
    tuned = {model_key(name)._replace(stage="") for name in models if stage_in_name(name) == "instruct"}
    return {name for name in models if not stage_in_name(name) and model_key(name) in tuned}


def _is_only_tuned(name: str, vocabulary: Vocabulary) -> bool:
    # Of an open model that is known in one stage, the other may only be missing from the registry.
    tuned = vocabulary.model_named(name, "instruct")
    return bool(tuned and (tuned.weights == "closed" or tuned.mode == "thinking"))
