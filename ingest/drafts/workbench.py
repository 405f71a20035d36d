"""A draft with all that follows from its choices. None of it is stored: each part is worked out on demand."""

import re
from collections import Counter
from functools import cached_property

from catalog import models as catalog
from catalog.identity.registry import Registry
from catalog.identity.setups import Facts
from catalog.models import Source
from catalog.resolving import site_registry, source_aliases
from ingest.drafts.copies import Record, site_record
from ingest.drafts.meanings import Meant, maybe_fractions, meanings_of
from ingest.drafts.names import LEAVE_OUT, Names
from ingest.models import Document, Draft
from ingest.readers.stored import reading_from_json
from ingest.suggesting.advice import Change
from ingest.suggesting.context import Context
from ingest.suggesting.figures import Harvest, Taken, harvest
from ingest.suggesting.plans import Plan, plan_table
from ingest.suggesting.vocabulary import Vocabulary
from ingest.tables import Reading, Table
from inputs.errors import BadInput


class Workbench:
    """Tables are numbered from 1, as `extract_tables` lists them.

    Given a registry, it suggests without the site's registry and sources. `record` has the scores that a table may
    have copied. `may_guess` allows the bold readings, which need a person to confirm them.
    """

    def __init__(
        self,
        draft: Draft,
        registry: Registry | None = None,
        *,
        record: Record = site_record,
        may_guess: bool = True,
    ) -> None:
        if draft.version != Draft.VERSION:
            raise BadInput(f"This draft is stored in version {draft.version}, and this release reads {Draft.VERSION}.")
        self.draft, self._registry = draft, registry
        self._record, self._may_guess = record, may_guess
        self._meanings: dict[int, list[Meant]] = {}
        self._plans: dict[int, Plan] = {}
        self._harvests: dict[int, Harvest] = {}

    @cached_property
    def reading(self) -> Reading:
        return reading_from_json(self.draft.reading) if self.draft.reading else Reading([])

    @property
    def citation(self) -> Facts:
        return self.draft.choices.get("citation", {})

    @property
    def chosen(self) -> list[int]:
        count = len(self.reading.tables)
        return [number for number in self.draft.choices.get("chosen", [1] if count == 1 else []) if number <= count]

    @cached_property
    def own_source(self) -> Source | None:
        """The source that was read from this very file."""
        if self._registry or not self.draft.document:
            return None
        return Source.objects.filter(sha256=self.draft.document.sha256).first()

    @cached_property
    def relation(self) -> tuple[str, Source | None]:
        """`new`, or `more` of a source, or `replaces` one. The default keeps a score from counting twice."""
        if self.own_source:
            return "more", self.own_source
        if chosen := self.draft.choices.get("relation"):
            kind, _, slug = chosen.partition(":")
            source = Source.objects.filter(slug=slug).first()
            return (kind, source) if source else ("new", None)
        holders = None
        for number in self.chosen:
            same = catalog.Table.objects.filter(grid=grid_of(self.reading.tables[number - 1]))
            sources = set(same.values_list("source", flat=True))
            holders = sources if holders is None else holders & sources
        if holders:
            return "more", Source.objects.get(pk=max(holders))
        address = re.sub(r"(arxiv\.org/abs/.+?)v\d+$", r"\1", self.citation.get("url", ""))
        for source in Source.objects.filter(replaced_by=None, url__startswith=address) if address else ():
            if re.fullmatch(r"(v\d+)?", source.url.removeprefix(address)):
                # A paste is one more table, unless it cites another version by its number.
                cited = self.citation["url"]
                is_other_version = address not in (cited, source.url) and cited != source.url
                return "more" if self.is_pasted and not is_other_version else "replaces", source
        titled = Source.objects.filter(replaced_by=None, title__iexact=self.citation.get("title", ""))
        if self.is_pasted and not address and (namesake := titled.first()):
            return "more", namesake
        return "new", None

    @property
    def is_pasted(self) -> bool:
        return bool(self.draft.document and self.draft.document.name == Document.PASTED)

    @cached_property
    def context(self) -> Context:
        name = self.draft.document.name if self.draft.document else ""
        registry, reading = self._registry or site_registry(), self.reading
        vocabulary = Vocabulary(registry, source_aliases(self.own_source, registry))
        title = self.citation.get("title", "")
        return Context(
            vocabulary, reading.title, name, reading.passages, reading.tables, title, self._may_guess, reading.hub_ids
        )

    def advice(self, number: int) -> list[Change] | None:
        """None if no adviser has reviewed the table."""
        stored = self.draft.choices.get("advice", {}).get(str(number))
        return None if stored is None else list(map(Change.model_validate, stored))

    def anew(self) -> "Workbench":
        """For after the draft has changed."""
        return Workbench(self.draft, self._registry, record=self._record, may_guess=self._may_guess)

    def plan(self, number: int) -> Plan:
        if number not in self._plans:
            edits = self.draft.choices.get("tables", {}).get(str(number))
            table = self.reading.tables[number - 1]
            plan = self._plans[number] = plan_table(table, self.context, edits, self.advice(number))
            plan.suggested["table"]["label"] = self.labels[number - 1]
        return self._plans[number]

    def harvest(self, number: int) -> Harvest:
        if number not in self._harvests:
            self._harvests[number] = harvest(self.plan(number))
        return self._harvests[number]

    @cached_property
    def labels(self) -> list[str]:
        """One for each table, and no two alike."""
        seen: Counter[str] = Counter()
        labels = []
        for table in self.reading.tables:
            label = table.label[:190] or (f"Table on page {table.page}" if table.page else "Table 1")
            seen[label] += 1
            labels.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
        return labels

    @cached_property
    def names(self) -> Names:
        taken = (score for number in self.chosen for score in self.harvest(number).taken)
        cited = self.citation | ({"organisation": str(self.own_source.organisation or "")} if self.own_source else {})
        return Names(taken, self.context, self.draft.choices.get("names", {}), cited, self._record)

    def scores(self, number: int) -> list[Taken]:
        names = self.names
        return [
            score
            for score in self.harvest(number).taken
            if names.model_of(score).choice != LEAVE_OUT and names.measure_of(score).choice != LEAVE_OUT
        ]

    def meanings(self, number: int) -> list[Meant]:
        if number not in self._meanings:
            self._meanings[number] = meanings_of(self.scores(number), self.names, self.plan(number))
        return self._meanings[number]

    def maybe_fractions(self, number: int) -> list[Taken]:
        return maybe_fractions(self.scores(number), self.names)


def grid_of(table: Table) -> list[list[str]]:
    return [[cell.text.strip() for cell in row] for row in table.rows]
