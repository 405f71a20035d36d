"""Which cells of a table each of the document's statements covers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from catalog.identity.keys import benchmark_words
from catalog.identity.setups import Facts
from catalog.names import name_key
from ingest.suggesting.context import Context
from ingest.suggesting.marks import explain_marks, marks_of_label
from ingest.suggesting.statements import Statement, facts_stated, statements_in
from ingest.suggesting.words import stage_in_prose
from ingest.tables import Passage, Table

# A setup is stated shortly before its tables; further off, it is another evaluation's.
_PAGES_BEFORE, _PAGES_AFTER = 3, 1
_MOST_STATEMENTS = 60
_OF_EVALUATION = re.compile(r"(?i)evaluat|benchmark|result|performance|experiment|评测|评估")
_OF_ALL_MODELS = re.compile(r"(?i)\b(?:all|each|every) (?:\w+ ){0,2}(?:models?|baselines|results|scores)\b")
_OF_EVERYTHING = re.compile(r"(?i)\b(?:we|our|all|default)\b")
_OF_OWN_MODELS = re.compile(r"(?i)\bour (?:\w+ )?models?\b")
_OF_OTHER_MODELS = re.compile(
    r"(?i)\b(?:other|baseline|compet\w+|closed-source|proprietary) (?:\w+ )?models\b|baselines"
)
# It speaks of some cells, and does not say which.
_OF_SOME = re.compile(
    r"(?i)\b(?:some|certain|most|several|if|when|where|unless|otherwise|remaining|requiring|marked)\b"
)
# A default, which whatever names its cells outranks.
_BY_DEFAULT = re.compile(r"(?i)\bunless (?:otherwise \w+|\w+ otherwise)")
# A kind of benchmark, or one that is not known.
_OF_OTHERS = re.compile(
    r"(?i:\b(?:cod(?:e|ing)|math\w*|agent\w*|reasoning|vision|video|long.context|search|these|those)"
    r" (?:tasks|benchmarks))"
    r"|\b(?:[Ff]or|[Oo]n) (?:the )?[A-Z][\w-]*(?:Bench|Eval|QA)\b"
)
_NEEDS_A_BENCHMARK = ("window", "scaffold", "tools", "prompting")
_MOST_WITH_ONE_SCAFFOLD = 3
_SEVERAL_SETTINGS = re.compile(r"(?i)\bwith\b.*\bwith\b|\(.*\(")
_SAID_OF_A_ROW = re.compile(r"(?i)subset|text[- ]only|tool|mode\b|version|thinking|context manage|split|scaffold")


@dataclass(frozen=True)
class Covering:
    """Rows and columns count from 0."""

    statement: Statement
    facts: Facts
    rows: frozenset[int]
    columns: frozenset[int]
    # The table's own caption and notes win over prose, and what names its cells over what does not.
    rank: int
    is_refused: bool


@dataclass
class Coverage:
    coverings: list[Covering] = field(default_factory=list)
    # What each footnote mark says, and why that is unsure, by its target.
    marks: dict[str, Facts] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    _copied: set[str] = field(default_factory=set)

    def of(self, row: int, column: int, marks: Sequence[str]) -> Facts:
        facts: Facts = {}
        ranks: dict[str, int] = {}
        for covering in self.coverings:
            if row in covering.rows and column in covering.columns and not covering.is_refused:
                for key, value in covering.facts.items():
                    # Two sentences of one rank that disagree state nothing.
                    facts[key] = value if ranks.get(key) != covering.rank or facts[key] == value else ""
                    ranks[key] = covering.rank
        # How the authors ran their own evaluation says nothing of a figure that they copied.
        if facts.pop("origin", "") == "copied" or self._copied.intersection(marks):
            facts = {key: facts.get(key, "") for key in ("note", "window", "mode")}
        return {key: value for key, value in facts.items() if value}


def cover(
    table: Table, context: Context, rows: Mapping[int, Facts], columns: Mapping[int, Facts], edits: Mapping[str, Facts]
) -> Coverage:
    coverage, explained = Coverage(), explain_marks(table, context.passages)
    for mark, sentence in explained.items():
        said = facts_stated(sentence)
        if said.pop("origin", "") == "copied":
            coverage._copied.add(mark)
        said.pop("window", "")
        coverage.marks[f"mark-{mark}"] = {"note": sentence[:1000], **said}
        if _SAID_OF_A_ROW.search(sentence):
            coverage.doubts[f"mark-{mark}"] = f"The mark {mark} may change what was measured: “{sentence[:200]}”"

    def add(statement: Statement, facts: Facts, where: tuple[set[int], set[int]], rank: int) -> None:
        if facts and all(where):
            refused = edits.get(statement.target, {}).get("role") == "ignore"
            covered = Covering(statement, facts, frozenset(where[0]), frozenset(where[1]), rank, refused)
            coverage.coverings.append(covered)

    for statement, is_beside in _statements_near(table, context, rows, columns):
        if any(statement.sentence.text in sentence for sentence in explained.values()):
            continue
        scope = _Scope(statement, context, is_beside)
        facts = scope.facts([*rows.values(), *columns.values()])
        add(statement, facts, (scope.covered(rows), scope.covered(columns)), 2 * is_beside + scope.is_named)
    for mark, sentence in explained.items():
        statement = Statement(Passage(sentence, table.page), f"{mark} {sentence}", {}, frozenset(), "")
        facts = coverage.marks[f"mark-{mark}"] | ({"origin": "copied"} if mark in coverage._copied else {})
        marked = {r for r in rows if mark in marks_of_label(table.row_labels(r))}
        add(statement, facts, (marked, set(columns)), 4)
        add(statement, facts, (set(rows), {c for c in columns if mark in marks_of_label(table.column_labels(c))}), 4)
    for axis, lines in (("row", rows), ("column", columns)):
        for index, line in lines.items():
            meaning = context.vocabulary.measure_meaning(line.get("measure", ""))
            sentence = context.on_scaffolds.get(meaning.benchmark.name, "") if meaning.benchmark else ""
            if sentence and "scaffold" not in line:
                coverage.doubts[f"{axis}-{index + 1}"] = f"Its scaffold may differ by model: “{sentence[:200]}”"
    coverage.coverings.sort(key=lambda covering: covering.rank)
    del coverage.coverings[:-_MOST_STATEMENTS]
    return coverage


def _statements_near(
    table: Table, context: Context, rows: Mapping[int, Facts], columns: Mapping[int, Facts]
) -> Iterator[tuple[Statement, bool]]:
    """Each with whether it stands beside the table, in its caption or notes."""
    beside = [text for text in (table.caption, *table.notes) if text]
    for text in beside:
        yield from ((found, True) for found in statements_in(Passage(text, table.page), context.vocabulary))
    stages = {facts.get("stage") or facts.get("likely_stage") for facts in (*rows.values(), *columns.values())}
    for statement in context.statements:
        text, page, headings = statement.sentence.text, statement.sentence.page, statement.sentence.headings
        said_of = next(filter(None, map(stage_in_prose, [text, *reversed(headings)])), "")
        if (
            not any(text in own for own in beside)
            and not (said_of and (said_of == "base") != ("base" in stages))
            and not (page and table.page and not -_PAGES_AFTER <= table.page - page <= _PAGES_BEFORE)
            and (statement.benchmarks or _OF_EVALUATION.search(" ".join([text, *headings[-2:]])))
            and (page or statement.benchmarks or not _is_of_a_sibling(headings, table.headings))
            and not re.match(r"(?i)table|figure", text)
        ):
            yield statement, False


def _is_of_a_sibling(headings: Sequence[str], of_table: Sequence[str]) -> bool:
    """Whether it stands in another section, which is not one on the setup."""
    within = list(headings) == list(of_table[: len(headings)])
    return not within and not re.search(r"(?i)set(?:up|ting)|detail|protocol|method|note", "".join(headings[-1:]))


class _Scope:
    """The models and benchmarks that a statement speaks of."""

    def __init__(self, statement: Statement, context: Context, is_beside: bool) -> None:
        self.statement, self.context, self.is_beside = statement, context, is_beside
        self.models: set[str] = set()
        self.measures: set[str] = set()

    @property
    def is_named(self) -> bool:
        return bool(self.measures or self.models)

    def facts(self, lines: Sequence[Facts]) -> Facts:
        """Those that can be laid on this table's cells."""
        statement, clause = self.statement, _BY_DEFAULT.sub("", self.statement.clause)
        labels = {line["measure"] for line in lines if "measure" in line}
        self.measures = {label for label in labels if self._names_measure(label, clause, statement.benchmarks)}
        self.models = {name for name in {line.get("model", "") for line in lines} if _is_in(name, clause)}
        if not self.measures and (statement.benchmarks or _OF_SOME.search(clause) or _OF_OTHERS.search(clause)):
            return {}
        if not self.models and any(
            map(self.context.vocabulary.model_named, re.findall(r"\w[\w.-]*\d[\w.-]*\w", clause))
        ):
            return {}
        if not (self.is_beside or self.is_named or _OF_EVERYTHING.search(clause)):
            return {}
        unfit = set() if self.measures else {*_NEEDS_A_BENCHMARK}
        if not (self.is_beside or self.is_named):
            unfit |= {"effort", "origin", "mode", "shots"}
        # In a list of models or of benchmarks, each may have its own.
        if len(self.models) > 1 and not _OF_ALL_MODELS.search(clause):
            unfit |= {"effort", "mode"} if _SEVERAL_SETTINGS.search(clause) else set()
        # The table has a row with tools beside the one without.
        if any("tools" in line and line.get("measure") in self.measures for line in lines):
            unfit.add("tools")
        if len(statement.benchmarks) > _MOST_WITH_ONE_SCAFFOLD:
            unfit |= {"scaffold", "tools"}
        facts = {key: value for key, value in statement.facts.items() if key not in unfit}
        return facts | ({"note": statement.sentence.text[:1000]} if "origin" in facts else {})

    def covered(self, lines: Mapping[int, Facts]) -> set[int]:
        return {index for index, line in lines.items() if self._covers_measure(line) and self._covers_model(line)}

    def _covers_measure(self, line: Facts) -> bool:
        label, exception = line.get("measure"), self.statement.exception
        if not label or (exception and self._names_measure(label, exception, frozenset())):
            return not label
        return not self.measures or any(named == label or named.startswith(f"{label} / ") for named in self.measures)

    def _covers_model(self, line: Facts) -> bool:
        name, clause = line.get("model"), self.statement.clause
        if not name or _is_in(name, self.statement.exception):
            return not name
        is_own = "own" in line or self.context.is_own(name)
        if _OF_ALL_MODELS.search(clause) and not (_OF_OWN_MODELS.search(clause) or _OF_OTHER_MODELS.search(clause)):
            return True
        if self.models:
            return name in self.models
        if _OF_OTHER_MODELS.search(clause) or self.statement.facts.get("origin") == "copied":
            return not is_own
        # What "we" did, in prose, is sure only of the authors' own models. A window is the benchmark's.
        is_of_table = self.is_beside or bool(self.measures)
        return is_own or (is_of_table and not _OF_OWN_MODELS.search(clause))

    def _names_measure(self, label: str, text: str, benchmarks: frozenset[str]) -> bool:
        meaning = self.context.vocabulary.measure_meaning(label)
        known = meaning.benchmark or meaning.within
        if not known:
            return _is_in(meaning.name.partition(" / ")[0], text)
        # "AIME" speaks of each year's.
        stem = re.sub(r"[\s'’-]*v?\d[\d.]*$", "", known.name)
        words = benchmark_words(known.name)
        editions = (benchmark_words(name) for name in benchmarks)
        return (
            known.name in benchmarks
            or _is_in(stem, text)
            or any(other[:-1] == words and other[-1][0].isdigit() for other in editions)
        )


def _is_in(name: str, text: str) -> bool:
    """As a whole name: `Acme-7B` is not in `Acme-7B-Instruct`."""
    if len(name) < 2 or name_key(name)[:3] not in name_key(text):
        return False
    spelled = r"[-_ ]?".join(map(re.escape, re.split(r"[-_ ]+|(?<=[a-z])(?=\d)", name)))
    return bool(re.search(rf"(?<![\w-]){spelled}(?![\w+]|[-.]\w| v?\d+\b)", text))
