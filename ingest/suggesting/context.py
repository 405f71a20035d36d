"""What the document says around a table: in its caption, headings, title, file name and prose."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from catalog.identity.configurations import SCAFFOLD
from catalog.identity.metrics import LOWER_IS_BETTER, take_metric
from catalog.identity.model_names import split_model_name
from catalog.identity.setups import Facts, take_setup
from catalog.names import name_key
from ingest.suggesting.abbreviations import Glossary
from ingest.suggesting.editions import Editions
from ingest.suggesting.releases import Releases
from ingest.suggesting.statements import Statement, sentences_of, statements_in
from ingest.suggesting.vocabulary import WORD, Vocabulary
from ingest.suggesting.words import BENCHMARK_NAME, SIZE, SUBSET, family_of, stage_in_prose
from ingest.tables import Passage, Table

# A setup is stated shortly before its tables; further off, it is another evaluation's.
_PAGES_BEFORE, _PAGES_AFTER = 4, 1
_NAMED_AFTER_ON = re.compile(
    r"\bon (?:the )?((?=\S*[A-Z]\S*[A-Z])[A-Z][\w+-]*+(?: [A-Z][\w+-]*| v?\d[\d.]*\d)*+)(?! and|,? [A-Z])"
)
# The rest of a longer name, or a second benchmark.
_GOES_ON = re.compile(r"[-+]\w|\w-|(?:,| and| &) [A-Z]\w*[A-Z]")
_OF_AN_AGENT = re.compile(rf"(?i)scaffold|\bagent(?:ic)? (?:framework|harness)|\breact\b|{SCAFFOLD}")
_SETUP_WORDS = re.compile(r"(?i)shot|\bcot\b|chain.of.thought|temperature|greedy|sampl|prompt|harness|pipeline")


@dataclass
class Context:
    vocabulary: Vocabulary
    title: str = ""
    file_name: str = ""
    passages: Sequence[Passage] = ()
    tables: Sequence[Table] = ()
    # As the citation has it, where the document has no title of its own.
    cited_title: str = ""
    # Whether a person will confirm a bold reading: an unknown word as a variant, or a name as one that is near it.
    may_guess: bool = True
    hub_ids: Sequence[str] = ()

    @cached_property
    def sentences(self) -> list[Passage]:
        return [Passage(text, p.page, p.headings) for p in self.passages for text in sentences_of(p.text)]

    @cached_property
    def statements(self) -> list[Statement]:
        return [found for passage in self.passages for found in statements_in(passage, self.vocabulary)]

    @cached_property
    def editions(self) -> Editions:
        beside = [text for table in self.tables for text in (table.caption, *table.notes)]
        return Editions([*(passage.text for passage in self.passages), *beside], self.vocabulary)

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.editions.text)

    @cached_property
    def releases(self) -> Releases:
        return Releases(self.hub_ids, self.editions.text, self.title or self.cited_title)

    @cached_property
    def speaks_of_modes(self) -> bool:
        said = re.compile(
            r"(?i)non?[- ]?(?:think|reasoning mode)|hybrid (?:reason|think)"
            r"|(?:thinking|reasoning|instruct) modes?\b|fast.thinking|reasoning (?:on|off)\b"
        )
        return bool(said.search(self.editions.text) or any(said.search(" ".join(t.headings)) for t in self.tables))

    @cached_property
    def on_scaffolds(self) -> dict[str, str]:
        """By a benchmark's name: a sentence on the agent that it was run in."""
        said = (text for text in sentences_of(self.editions.text.replace("\n", ". ")) if _OF_AN_AGENT.search(text))
        return {name: text for text in said for name, *_ in self.vocabulary.benchmarks_in(text, prose=True)}

    @cached_property
    def speaks_of_base_models(self) -> bool:
        return bool(re.search(r"(?i)\b(?:base|pre-?trained) (?:\w+ ){0,2}models?\b|-base\b", self.editions.text))

    def is_own(self, model: str) -> bool:
        """Whether the title names the model's family."""
        family = family_of(model)
        titles = " ".join(title.partition(": ")[0] for title in (self.title, self.cited_title))
        if len(family) == 1:
            # `A.X 3.1`: one letter is no name, but its first word is.
            return len(word := model.split()[0]) > 2 and word in titles.split()
        return bool(family) and family in re.findall(r"[^\W\d_]+", titles.casefold())

    def calls_a_benchmark(self, name: str) -> bool:
        """As in "on the MMEB-V2 benchmark", so that the name is whole."""
        return name in self._called_benchmarks

    @cached_property
    def _called_benchmarks(self) -> set[str]:
        return set(re.findall(r"\bthe ([A-Z][\w.+-]*) benchmark\b", self.editions.text))

    def stage(self, table: Table) -> str:
        return _stage_of(table.caption, table.headings)

    def benchmark(self, table: Table, labels: Sequence[str]) -> str:
        """The benchmark that the labels leave out, if the table's surroundings name it."""
        known = self.vocabulary.benchmarks_in
        caption = table.caption.removeprefix(table.label).lstrip(".:| ").partition(". ")[0]
        if not any(name_key(label) in name_key(caption) for label in labels if len(label) > 4 and " / " not in label):
            found = known(caption, prose=True)
            whole = [name for name, _, right in found if not _GOES_ON.match(caption, right)]
            if len({name for name, *_ in found}) == 1 and whole:
                return whole[0]
            if not found and (named := _NAMED_AFTER_ON.search(caption)):
                return re.sub(r" (?:Task|Benchmark|Dataset|Evaluation)s?$", "", named[1])
        for text in [caption, *table.headings[::-1], *table.notes, self.file_name.rpartition(".")[0], self.title]:
            for name, *_ in known(text, prose=" " in text):
                if all(self.needs_benchmark(label, name) for label in labels):
                    return name
        heading = "".join(table.headings[-1:])
        if any(map(BENCHMARK_NAME.search, labels)):
            return ""
        if not caption and (named := re.search(r"\bon (?:the )?([A-Z][a-z]+[A-Z][\w-]*)(?: \(.*\))?$", heading)):
            return named[1]
        return heading if BENCHMARK_NAME.fullmatch(heading) else ""

    def lower_metric(self, table: Table) -> str:
        """Perplexity or an error rate, where the caption or heading names no other metric. It turns a board round."""
        rest, metric = take_metric(table.caption or "".join(table.headings[-1:]))
        # A caption's "loss" is mostly the one that was trained with.
        return metric if metric in LOWER_IS_BETTER - {"loss"} and take_metric(rest)[1] in ("", metric) else ""

    def needs_benchmark(self, label: str, benchmark: str) -> bool:
        """Whether the label holds nothing but a metric, a task of this benchmark or a usual subset."""
        tasks = " ".join(f"{m.task} {m.subset}" for m in self.vocabulary.measures_of(benchmark)).lower().split()
        rests = [take_metric(piece)[0] for piece in label.split(" / ")]
        words = [word.lower() for rest in rests if not SUBSET.fullmatch(rest) for word in WORD.findall(rest)]
        return all(any(word in (task, task[0]) for task in tasks) for word in words)

    def only_model(self, table: Table) -> str:
        """The model of a table that names none."""
        if found := re.search(r"pretrained=([\w./-]+)", " ".join([table.caption, *table.notes])):
            return found[1]
        texts = [text.rstrip(":") for text in [table.caption, *table.headings[::-1], self.title.partition(": ")[0]]]
        short = (text for text in texts if text.count(" ") < 3 and self.vocabulary.looks_like_model(text))
        return split_model_name(next(short, ""))[0]

    def family(self, names: Sequence[str]) -> str:
        """`Acme-2`, where a card entitled `Acme-2-Tiny` heads its columns `Tiny` and `Small`."""
        if " " in self.title or any(self.vocabulary.makers.get(family_of(name)) for name in names):
            return ""
        if all(map(SIZE.fullmatch, names)):
            return self.title
        used = {word.lower() for name in names for word in WORD.findall(name)}
        shared = next((word for word in WORD.finditer(self.title) if word[0].lower() in used), None)
        return self.title[: shared.start()].rstrip("-_") if shared else ""

    def mode_in_caption(self, table: Table, model: str) -> Facts:
        found = re.search(rf"{re.escape(model)}(?: ?/ ?[\w.-]+)* (\([^()]+\))", table.caption)
        return split_model_name(f"model {found[1]}")[1] if found else {}

    def setup_in_prose(self, table: Table, label: str, stage: str) -> Facts:
        """From `MMLU (Hendrycks et al., 2021) (5-shot)`, where the pages nearby state one setup for this stage."""
        name = take_metric(label)[0]
        if not name or not self._stating_shots:
            return {}
        stated = re.compile(
            rf"(?<![\w-])(?i:{re.escape(name)})(?: of [\w-]+)? ?(?:\([^()]*\) ?)??\(([^()]*shot[^()]*)\)"
        )
        setups = [
            take_setup(found[1])[1]
            for passage, said_of in self._stating_shots
            if not (stage and said_of) or (stage == "base") == (said_of == "base")
            if not (table.page and passage.page) or -_PAGES_AFTER <= table.page - passage.page <= _PAGES_BEFORE
            for found in stated.finditer(passage.text)
        ]
        return setups[0] if setups and all(setup == setups[0] for setup in setups) else {}

    @cached_property
    def _stating_shots(self) -> list[tuple[Passage, str]]:
        return [(p, _stage_of(p.text, p.headings)) for p in self.passages if "shot" in p.text]

    def sentences_naming(self, table: Table, names: Iterable[str], most: int = 12) -> list[Passage]:
        """Those that state a setup come first, then the nearest."""
        wanted = sorted({name for name in names if len(name) > 1})[:200]
        if not wanted:
            return []
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, wanted))})(?!\w)")
        found = [sentence for sentence in dict.fromkeys(self.sentences) if pattern.search(sentence.text)]
        # The caption is shown already, and a run-in heading says nothing.
        found = [s for s in found if s.text not in table.caption and len(s.text.split()) > 3]
        found.sort(key=lambda s: (-min(3, len(_SETUP_WORDS.findall(s.text))), abs((s.page or 0) - (table.page or 0))))
        return found[:most]


def _stage_of(text: str, headings: Sequence[str]) -> str:
    return next(filter(None, map(stage_in_prose, [text, *reversed(headings)])), "")
