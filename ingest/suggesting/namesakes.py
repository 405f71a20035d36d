"""Rows or columns that would share a board's row, and the sizes or variants that keep them apart."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ingest.suggesting.lines import Line
from ingest.suggesting.words import SIZE

_LONGEST = 60


def sizes_by_section(rows: Mapping[int, Line]) -> Iterator[tuple[int, str]]:
    """One name under `2B models` and again under `8B models` is two. Gives each such row, with its doubt."""
    sized = {
        r: (line.facts["model"], found[0])
        for r, line in rows.items()
        if "model" in line.facts and not SIZE.search(line.facts["model"]) and (found := SIZE.search(line.section))
    }
    sizes_of = Counter(name for name, _ in set(sized.values()))
    for r, (name, size) in sized.items():
        if sizes_of[name] > 1:
            rows[r].add(model=size)
            yield r, f"Its size is taken from “{rows[r].section[:100]}”, and may only be near that."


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
