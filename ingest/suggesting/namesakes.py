"""Rows or columns that would share a board's row, and the variants that keep them apart."""

import re
from collections.abc import Iterable, Sequence

_LONGEST = 60


def variants_for(descriptions: Sequence[Sequence[str]], shots: Sequence[str]) -> list[str]:
    """From their shots, or else from the first description in which they all differ. The plainest needs none."""
    if all(shots) and len(set(shots)) == len(shots):
        return [f"{count}-shot" * (count != min(shots, key=int)) for count in shots]
    telling = next(texts for texts in zip(*descriptions, strict=True) if len(set(texts)) == len(texts))
    brief = [text[:_LONGEST] for text in _without_shared_words(telling)]
    return brief if len(set(brief)) == len(brief) else [text[-_LONGEST:] for text in telling]


def _without_shared_words(texts: Sequence[str]) -> Iterable[str]:
    """Where one has no others, or they would be too long. A number keeps the words that say what it counts."""
    words = [re.findall(r"[^\s()]+", text) for text in texts]
    shared = set(words[0]).intersection(*words[1:])
    own = [" ".join(word for word in said if word not in shared) for said in words]
    is_needed = not all(own) or max(map(len, texts)) > _LONGEST
    return own if is_needed and all(re.search(r"[^\W\d]{2}", text) for text in own if text) else texts
