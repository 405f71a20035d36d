"""The setup that is written into any label: `MMLU (5-shot, CoT)`, `gpt-4o+cot (n=3)`."""

import re

# What is said of some cells, as text, under the keys of the report format and a few of a draft's own.
Facts = dict[str, str]

_COUNTS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "eight": "8", "ten": "10"}
_COT = r"(?:cot|chain[- ]of[- ]thoughts?)(?![a-z])"
# Each pattern, the fact that it states, and its value where that is not the pattern's first group.
_SETUP = [
    (re.compile(rf"(?i)(?: \+ |[-+_ ])?(?<![a-z])(?:{pattern})"), key, value)
    for pattern, key, value in [
        (rf"(?<![\d.])(\d{{1,3}}|{'|'.join(_COUNTS)})[-_ ]?shots?(?![a-z])", "shots", ""),
        (rf"(?:w/o|without|no|non)[-_ ]?{_COT}", "prompting", "direct"),
        (rf"(?:w/ ?|with )?{_COT}", "prompting", "cot"),
        (r"n ?= ?([1-9]\d{0,5})\b", "samples", ""),
        (r"(?:temp(?:erature)? ?=? ?|t ?= ?)(\d(?:\.\d+)?)(?!\d)", "temperature", ""),
        (r"greedy(?: decoding)?\b", "temperature", "0"),
        (r"top[-_ ]?p ?= ?(0\.\d+|1(?:\.0)?)", "top_p", ""),
    ]
]
_DIRECTIONS = {"lower": re.compile(r"(?i)[↓⬇▼]|lower is better"), "higher": re.compile(r"(?i)[↑⬆▲]|higher is better")}
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\b"
# Footnote marks, and citations such as (Doe et al., 2021) and (Acme, 2024b).
_FOOTNOTE = re.compile(
    r"(?:\s*(?:[*∗†‡§¶⁰¹²³⁴-⁹]+|(?<![Pp]ass)\^(?![A-Za-z]{3})\S*|\[\d+\]))+$|\s*\([^()]*\bet al\b[^()]*\)"
    r"|(?<=[\w.-]{3})[*∗†‡§¶⁰¹²³⁴-⁹]+(?= ?\()"
    rf"|\s*[(\[](?!{_MONTH})[a-z]?[A-Z][^()\[\]\d,]+, (?:19|20)\d\d[a-z]?[)\]]"
)
# `AIME24x32`: after a year, how often each problem was asked.
_REPEATS = re.compile(r"(?<=[A-Za-z '’]2[3-9]) ?[x×] ?(4|8|16|32|64)$")
_SHOT_RANGE = re.compile(r"(?i)(?<![\w.-])(?:\d{1,2}[-–~/]\d{1,2}|few)[- ]?shots?(?![a-z])")


def take_setup(label: str) -> tuple[str, Facts]:
    """The label without its shots, chain of thought, sampling and arrows, and the facts that those state."""
    facts: Facts = {}
    text = _FOOTNOTE.sub("", " ".join(label[:300].replace("\ufe0f", "").replace("^+", "+").replace("⁺", "+").split()))
    # A raised word is a metric, and no mark: `Text^Edit`.
    text = re.sub(r"\^(?=[A-Za-z]{3})", " ", text)
    # No one number of shots is true of `3-5 shot` or `few-shot`.
    if found := _SHOT_RANGE.search(text):
        text, facts["setup_notes"] = text.replace(found[0], ""), f"{found[0]}."
    if found := _REPEATS.search(text):
        text, facts["samples"] = text[: found.start()], found[1]
    for pattern, key, value in _SETUP:
        if key not in facts and (found := pattern.search(text)):
            facts[key] = value or _COUNTS.get(found[1].lower(), found[1])
            text = text[: found.start()] + text[found.end() :]
    for direction, pattern in _DIRECTIONS.items():
        text, count = pattern.subn("", text)
        if count:
            facts["direction"] = direction
    if re.search(r"(?i)^direct$|\(direct\)", text):
        text, facts["prompting"] = re.sub(r"(?i)^direct$|\(direct\)", "", text), "direct"
    return tidy(text), facts


def tidy(text: str) -> str:
    text = re.sub(r"\([\s,;]*\)|\[[\s,;]*\]|(?<=\()[\s,;]+|[\s,;]+(?=\))", "", text)
    return " ".join(text.split()).strip(" ,;:-_")
