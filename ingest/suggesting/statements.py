"""What a sentence states about an evaluation: "For AIME we average 64 samples at a temperature of 0.6"."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from catalog.identity.configurations import SCAFFOLD, effort_named, scaffold_named
from catalog.identity.setups import Facts
from catalog.identity.windows import take_window
from ingest.suggesting.vocabulary import Vocabulary
from ingest.tables import Passage

_SENTENCE_END = re.compile(r"(?<!\bal\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?])\s+(?=[A-Z•*∗†‡§τ])|(?<=。)")
_CLAUSE_END = re.compile(r";\s|,? (?:while|whereas|but)\b|, and (?=for|on|we)\b")
_EXCEPTION = re.compile(r"(?i)\b(?:except|other than|apart from|excluding)\b.*?(?=, (?:we|all|the)\b|\.?$)")
_BRACKETED = re.compile(r"([^(),;]{1,60}?) ?\(([^()]+)\)")
_SETUP_IN_BRACKETS = re.compile(r"(?i) ?\([^()]*(?:shot|@|cot\b|effort)[^()]*\)")
_COUNTS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "eight": "8", "ten": "10"}
_COUNT = rf"(\d{{1,4}}|{'|'.join(_COUNTS)})"
_IS = r"\$?\s*(?:(?:value |parameter )?(?:is |was |are )?(?:set |fixed )?(?:of|to|at|as|is|=|:)\s*)?\$?(?:[Tτ] ?= ?)?"
_TRIES = r"(?:independent |repeated |sampled )?(?:runs|samples|trials|times|responses|generations|attempts|seeds)"
_LEVEL = r"(minimal|low|medium|x-?high|high|max)"
_THINKING = r"(?:thinking|reasoning)"
_HARNESSES = r"OpenCompass|VLMEvalKit|lm-eval(?:uation)?-harness|lmms-eval|simple-evals|LightEval|OLMES|NeMo[- ]Skills"


def _count(text: str) -> str:
    return _COUNTS.get(text.lower()) or str(int(text))


def _always(value: str) -> Callable[[str], str]:
    return lambda _: value


# Each fact, how it is said, and the value that the first group gives it.
_WORDINGS: list[tuple[str, str, Callable[[str], str]]] = [
    ("shots", rf"{_COUNT}[- ]?shots?\b", _count),
    ("temperature", rf"temp(?:erature)?{_IS}(\d(?:\.\d+)?)(?!\.?\d)", str),
    ("temperature", r"(greedy) (?:decod|search|sampl)", _always("0")),
    ("top_p", rf"top[-_ ]?\$?p{_IS}(0\.\d+|1(?:\.0)?)(?!\.?\d)", str),
    ("samples", r"(?:avg|mean|average) ?@ ?([1-9]\d{0,3})\b", _count),
    ("samples", rf"(?:averag\w+|mean)(?: \w+){{0,3}} (?:over|of|across) (?!0|zero){_COUNT} {_TRIES}", _count),
    ("samples", rf"(?:generat|sampl|repeat)\w* (?!0|zero){_COUNT} {_TRIES}(?=.*(?:pass@1\b|averag))", _count),
    ("prompting", r"(?:with|using|use|employ|adopt|(?:\w+-)?shot,?) (?:the )?(cot\b|chain.of.thought)", _always("cot")),
    ("prompting", r"(without|no) (?:cot\b|chain.of.thought)", _always("direct")),
    ("effort", rf"(?:reasoning|thinking)[ _]effort{_IS}[\"“']?{_LEVEL}\b", effort_named),
    ("effort", rf"{_LEVEL} (?:reasoning|thinking) effort", effort_named),
    ("tools", r"(without|w/o|no) (?:any |using |external )*tool", _always("no tools")),
    ("tools", r"(with|w/) (?:external )?tools\b|(tools) (?:are |were )?enabled", _always("with tools")),
    ("scaffold", f"({SCAFFOLD})", scaffold_named),
    (
        "mode",
        rf"(non?[- ]?|without (?:the )?){_THINKING} mode\b|{_THINKING}(?: mode)? (?:is )?(disabled|off)\b",
        _always("non-thinking"),
    ),
    (
        "mode",
        rf"(?<!without )(?<!without the )({_THINKING}) (?:mode\b(?! (?:is )?(?:disabled|off))|enabled)",
        _always("thinking"),
    ),
    ("mode", r"(?:in|under) (?:the |their )?(instruct) mode\b", _always("non-thinking")),
    ("harness", rf"({_HARNESSES})\b", str),
]
_SAID = [(fact, re.compile(rf"(?i)(?<![\w.-])(?:{pattern})"), value) for fact, pattern, value in _WORDINGS]
_COPIED = re.compile(
    r"(?i)\b(?:taken|copied|sourced|cited|quoted|obtained|borrowed|collected|extracted|derived|comes?|are|is)"
    r" (?:directly )?from (?:\S+ ){0,5}?"
    r"(?:reports?|papers?|publications?|leaderboards?|blogs?|cards?|websites?|official)"
    r"|\b(?:officially|self)[- ]reported|\breported (?:in|by) (?:the|their)"
)
_OWN_RUN = re.compile(
    r"(?i)\bre-?(?:evaluated|ran|run|tested)\b"
    r"|\b(?:evaluated|tested|measured|reproduced|run) (?:by us|locally|in-house)"
    r"|\bour (?:own )?(?:runs?|reproductions?|re-?implementation)\b"
)
_WORTH_READING = re.compile(
    rf"(?i)shot|cot|chain|temp|greedy|top.?.?p|@|averag|mean|effort|tool|thinking|mode\b|from|report"
    rf"|\bre-?[ert]|\bour|by us|locally|in-house|2\d[-./]?[01]\d|20\d\d|{SCAFFOLD}|{_HARNESSES}"
)
# Sentences on how a model was made, or how to use it, state settings too.
_NO_EVALUATION = re.compile(
    r"(?i)\brecommend|\bsuggest|\b(?:during|for|in) (?:\w+ )?(?:training|rl)\b|rollout|synthe"
    r"|\byou\b|\bcan\b|\bsupports?\b|outperform|surpass|achiev|improv|compared|\bfound that|results in\b|degrade"
)


@dataclass(frozen=True)
class Statement:
    sentence: Passage
    # The part of it that states the facts, without its exceptions.
    clause: str
    # Besides those of a report: `window`, and `origin`, which is `copied` or `own run`.
    facts: Facts
    benchmarks: frozenset[str]
    exception: str

    @property
    def target(self) -> str:
        return f"sentence-{hashlib.sha256(self.clause.encode(errors='replace')).hexdigest()[:10]}"


def sentences_of(text: str) -> list[str]:
    return [sentence.lstrip("• ") for sentence in _SENTENCE_END.split(text) if sentence]


def statements_in(passage: Passage, vocabulary: Vocabulary) -> Iterator[Statement]:
    for sentence in sentences_of(passage.text):
        if len(sentence) > 1500 or not _WORTH_READING.search(sentence) or _NO_EVALUATION.search(sentence):
            continue
        said = Passage(sentence, passage.page, passage.headings)
        # What stands in brackets is said of the name before them, and of no other.
        for bracket in _BRACKETED.finditer(sentence):
            named = vocabulary.benchmarks_in(bracket[1], prose=True)[-1:]
            if named and named[0][2] == len(bracket[1]) and (facts := facts_stated(bracket[2])):
                yield Statement(
                    said, f"{bracket[1][named[0][1] :]} ({bracket[2]})", facts, frozenset([named[0][0]]), ""
                )
        for whole in _clauses(_SETUP_IN_BRACKETS.sub("", sentence)):
            clause = _EXCEPTION.sub("", whole)
            if facts := facts_stated(clause):
                names = frozenset(name for name, *_ in vocabulary.benchmarks_in(clause, prose=True))
                exception = " ".join(_EXCEPTION.findall(whole))
                yield Statement(said, clause, facts, names, exception)


def _clauses(sentence: str) -> Iterator[str]:
    """In "A with thinking mode, B with high effort" each model has its own."""
    for clause in _CLAUSE_END.split(sentence):
        items = re.split(r", (?:and )?", clause)
        yield from items if len(items) > 1 and all(" with " in item for item in items) else [clause]


def facts_stated(text: str) -> Facts:
    """A fact that is given two values is not stated: which holds where is for a person to read."""
    values: dict[str, set[str]] = {}
    for fact, pattern, value in _SAID:
        for found in pattern.finditer(text):
            values.setdefault(fact, set()).add(value(next(filter(None, found.groups()))))
    for origin, pattern in (("copied", _COPIED), ("own run", _OWN_RUN)):
        if pattern.search(text):
            values.setdefault("origin", set()).add(origin)
    rest, window = take_window(re.sub(r"(?i)(between \S+(?: \d{4})?) and ", r"\1 to ", text))
    if window and not take_window(rest)[1]:
        values["window"] = {window}
    return {fact: min(said) for fact, said in values.items() if len(said) == 1}
