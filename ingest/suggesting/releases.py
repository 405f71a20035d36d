"""The names under which a document releases its models. Its tables often shorten them: `Acme` for Acme-16B-A3B."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from catalog.identity.model_names import QUANTISATION
from catalog.names import name_key
from ingest.suggesting.words import SIZE, family_of, stage_in_name

_STAGE = re.compile(r"(?i)[-_ ](?:base|pre-?train(?:ed)?|instruct|it|chat)(?![a-z])")
# In prose, only a name with a size is taken for a whole one.
_IN_PROSE = re.compile(r"(?<![\w./-])[A-Za-z][\w.]*(?:-[\w.]*\w){1,6}")
_NO_MODEL = re.compile(r"(?i)[-_](?:hf|mlx|onnx|demo|data\w*|bench\w*)\b")
_LATER = re.compile(r"[-_ ]?v?\d(?:\.\d)?(?![\w.])")
_MOST_NAMES = 2000


class Releases:
    def __init__(self, hub_ids: Iterable[str], prose: str, title: str) -> None:
        names = [hub_id.rpartition("/")[2] for hub_id in hub_ids]
        names += [name for name, count in Counter(_IN_PROSE.findall(prose)).items() if count > 1 and SIZE.search(name)]
        self._title = _words(title.partition(": ")[0])
        # Without their stages, by family and then by key.
        self._stems: dict[str, dict[str, str]] = defaultdict(dict)
        for name in names[:_MOST_NAMES]:
            if not (QUANTISATION.search(name) or _NO_MODEL.search(name)):
                self._stems[family_of(name)].setdefault(name_key(stem := _STAGE.sub("", name)), stem)

    def fuller_than(self, name: str) -> list[str]:
        """The shortest that hold all its words, each with its own stage. None if it is a released name itself."""
        stems, stem = self._stems.get(family_of(name), {}), _STAGE.sub("", name)
        if name_key(stem) in stems:
            return []
        fuller = [other for other in stems.values() if _holds(_words(other), _words(stem))]
        fuller = [other for other in fuller if not _LATER.match(other.casefold().removeprefix(stem.casefold()))]
        # An instruct model is not short for its thinking sibling.
        fuller = [other for other in fuller if stem == name or stage_in_name(other) == stage_in_name(stem)]
        fuller = [other for other in fuller if set(self._title) <= set(_words(other))] or fuller
        shortest = [each for each in fuller if not any(set(_words(other)) < set(_words(each)) for other in fuller)]
        return [other + "".join(f"-{said[1:]}" for said in _STAGE.findall(name)) for other in shortest]


def _words(name: str) -> list[str]:
    return re.findall(r"a?\d+(?:\.\d+)*[bmt]\b|\d+(?:\.\d+)*|[^\W\d_]+", name.casefold())


def _holds(words: list[str], said: list[str]) -> bool:
    """A word may be cut short, as in `Qw3`, and a number may not."""
    return all(
        any(word == each or (each.isalpha() and each[1:] and word.startswith(each)) for word in words) for each in said
    )
