"""Which model a table's name is taken for, what a new one would be, and why that is unsure."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from catalog.identity.configurations import THINKING
from catalog.identity.keys import ModelKey, model_key
from catalog.identity.model_names import ModelMeaning
from catalog.identity.registry import KnownModel
from catalog.identity.setups import Facts
from catalog.names import name_key
from catalog.values import parse_parameters
from ingest.suggesting.context import Context
from ingest.suggesting.lookalikes import ACTIVE, KINDS, OTHER_JOB, Lookalikes, count_of, may_be_spelling_of
from ingest.suggesting.makers import maker_of
from ingest.suggesting.near_names import model_nearly_named
from ingest.suggesting.short_names import model_described, model_in_full
from ingest.suggesting.vocabulary import Vocabulary
from ingest.suggesting.words import NO_NAME, SIZE, stage_in_name

# Reports count one model's parameters differently, with or without embeddings and extra heads, but within this ratio.
_SAME_MODEL = 1.12
EDITION_UNSTATED = "(edition unstated)"
_DATE = re.compile(r"[- ](?:\d{4}|\d{8})\b")
_TRAILING_SIZE = re.compile(r"(?i) (?:[\d.]+B/)?(\d{1,4}(?:\.\d{1,3})?[BT])(?:[ -]A[\d.]+B)?$")


@dataclass(frozen=True)
class Mention:
    """A model as a table names it. The stage may come from a heading, and the size from a row or column."""

    name: str
    stage: str = ""
    parameters: str = ""
    active_parameters: str = ""
    organisation: str = ""
    # What the table's other models and its benchmarks make likely, where no stage is stated.
    likely_stage: str = ""
    mode: str = ""
    # Whether it is marked as "ours".
    own: str = ""
    # The mode that a heading gives to all its models.
    usual_mode: str = ""

    @classmethod
    def of(cls, facts: Facts) -> "Mention":
        said = (facts.get(key, "") for key in ("parameters", "active_parameters", "organisation", "likely_stage"))
        stage, mode = stage_in_name(facts["model"]) or facts.get("stage", ""), facts.get("mode", "")
        return cls(
            facts["model"], stage, *said, mode=mode, own=facts.get("own", ""), usual_mode=facts.get("usual_mode", "")
        )  # type: ignore[misc]

    @property
    def full_name(self) -> str:
        """With the stage that only a heading gave, since the bare name may be another model's."""
        return f"{self.name} {self.stage.title()}" if self.stage and not stage_in_name(self.name) else self.name


@dataclass(eq=False)
class ModelGuess:
    known: KnownModel | None
    # The fields that it would have as a new model.
    proposal: Facts
    # The configuration that ends the name of a known model: `o3-high`.
    stated: Facts = field(default_factory=dict)
    others: list[KnownModel] = field(default_factory=list)
    doubt: str = ""
    is_own: bool = False
    # Whether the name means this in no other document.
    is_local: bool = False


class ModelGuesser:
    def __init__(self, context: Context, citation: Facts, mentions: Sequence[Mention]) -> None:
        self.context, self.vocabulary, self.citation = context, context.vocabulary, citation
        self.lookalikes = Lookalikes(self.vocabulary)
        self.named = {known for mention in mentions if (known := self._resolve(mention).model)}
        # `Acme-8B` among tuned models is the `Acme-8B-Instruct` of another table.
        tuned = (mention.name for mention in mentions if stage_in_name(mention.name) == "instruct")
        self.sizes: dict[ModelKey, set[tuple[str, ...]]] = defaultdict(set)
        for key in map(model_key, (mention.name for mention in mentions)):
            self.sizes[_unsized(key)].update([key.sizes] if key.sizes else [])
        self.names = {name_key(mention.name) for mention in mentions}
        bases = (m.name for m in mentions if (m.stage or m.likely_stage) == "base")
        self.bases = {model_key(name)._replace(stage="") for name in bases}
        self.tuned = {model_key(name)._replace(stage=""): name for name in tuned}

    def guess(self, mention: Mention) -> ModelGuess:
        is_own = bool(mention.own) or self.context.is_own(mention.name)
        if NO_NAME.fullmatch(mention.name):
            return self._named_for_source(mention)
        mention = self._without_needless_size(mention)
        released = self._released_as(mention) if is_own else []
        if len(released) == 1:
            mention = replace(mention, name=released[0])
        found, proposal = self._resolve(mention), self._propose(mention, is_own)
        guess = ModelGuess(found.model, proposal, found.facts if found.model else {}, is_own=is_own)
        if found.model:
            self._doubt_known(mention, found.model, guess)
        else:
            self._doubt_new(mention, guess)
        if released and not guess.doubt:
            guess.doubt = f"The name is cut short, and the document releases {' and '.join(released[:3])}."
        guess.is_local |= bool(released)
        return guess

    def _released_as(self, mention: Mention) -> list[str]:
        """Not as one that another label names in full."""
        if not self.context.may_guess or self._resolve(mention).model:
            return []
        fuller = self.context.releases.fuller_than(mention.name)
        return [name for name in fuller if name_key(name) not in self.names]

    def _without_needless_size(self, mention: Mention) -> Mention:
        """A size that is printed after a name is part of it only where the name comes in several."""
        found = _TRAILING_SIZE.search(mention.name)
        if found and SIZE.search(whole := mention.name[: found.start()]) and not self._resolve(mention).model:
            return replace(mention, name=whole)
        key = _unsized(model_key(mention.name))
        if not found or self._resolve(mention).model or len(self.sizes[key]) > 1 or self.lookalikes.has_sizes(key):
            return mention
        shorter = replace(
            mention, name=mention.name[: found.start()], parameters=mention.parameters or found[1].upper()
        )
        known = self._resolve(shorter).model
        if known:
            return mention if known.parameters else shorter
        # A round size is mostly part of a name, and an exact one only describes.
        is_whole = "." in "".join(key.versions) or self.context.editions.spells_out(shorter.name)
        return shorter if mention.parameters and is_whole and "." in found[1] else mention

    def _resolve(self, mention: Mention) -> ModelMeaning:
        return resolve_mention(mention, self.vocabulary)

    def _named_for_source(self, mention: Mention) -> ModelGuess:
        source = self.citation.get("title", "").partition(": ")[0][:80] or self.context.file_name[:80]
        is_own = mention.name.lower().startswith(("our", "this", "proposed"))
        proposal = self._propose(mention, is_own) | {"name": f"{mention.name[:110]} ({source})"}
        proposal["organisation"] = self.citation.get("organisation", "") * is_own
        own = self.vocabulary.aliases.get(name_key(mention.full_name))
        known = own and self.vocabulary.registry.surviving_model(own)
        doubt = "" if known else "This names no model outside its document, so the new one is named for its source."
        return ModelGuess(known, proposal, doubt=doubt, is_own=is_own, is_local=True)

    def _propose(self, mention: Mention, is_own: bool) -> Facts:
        # A bare name that nothing says is tuned, in a document that has its tuned sibling too.
        likely = mention.likely_stage or "base" * (model_key(mention.name) in self.tuned)
        is_twin = likely == "instruct" and model_key(mention.name) in self.bases
        stage = mention.stage or likely * (likely == "base" or is_twin)
        prefix, _, name = replace(mention, stage=stage * (stage == "base")).full_name.rpartition("/")
        if not name or (prefix and (" " in prefix or self.vocabulary.model_named(name, stage))):
            # Someone's copy or fine-tune must not take the name of the model that it comes from.
            name = mention.name
        elif mention.stage and self.vocabulary.model_named(name):
            name = mention.full_name
        elif (mention.stage or mention.likely_stage) == "instruct" and not stage_in_name(name):
            name = self.tuned.get(model_key(name), name).rpartition("/")[2]
        size, active = SIZE.search(name), ACTIVE.search(name)
        # `1M` in a name is a context length.
        in_name = f"{size[2]}{size[3].upper()}" if size and not size[1] and count_of(size) >= 10**7 else ""
        publisher = self.citation.get("organisation", "") * is_own
        maker = maker_of(mention.name, self.vocabulary)
        return {
            "name": name[:200],
            "organisation": mention.organisation or (publisher if mention.own else "") or maker or publisher,
            "stage": stage or stage_in_name(name) or mention.likely_stage * is_own,
            "parameters": mention.parameters or in_name,
            "active_parameters": mention.active_parameters or (active[1].upper() if active else ""),
        }

    def _doubt_known(self, mention: Mention, known: KnownModel, guess: ModelGuess) -> None:
        siblings = {self.vocabulary.model_named(mention.name, stage) for stage in ("base", "instruct")}
        others = [] if stage_in_name(mention.name) else [model for model in siblings - {known} if model]
        publisher = self.citation.get("organisation", "")
        guess.others, guess.is_local = others, bool(others)
        thinker = self.vocabulary.model_named(f"{mention.name} Thinking") if stage_in_name(known.name) else None
        snapshot = self.context.editions.of_model(known)
        if snapshot and snapshot not in self.named:
            pair = [known, snapshot] if self.context.editions.names_plainly(known) else [snapshot, known]
            guess.known, guess.others = pair[0], [pair[1], *others]
            guess.doubt = f"The table names no snapshot, and the document names {snapshot.name} elsewhere."
        elif others and not (mention.stage or mention.likely_stage or mention.mode or _is_called(known, mention.name)):
            guess.doubt = f"Nothing says whether this is {known.name} or {others[0].name}."
        elif (
            thinker
            and thinker != known
            and not (mention.mode or mention.usual_mode or stage_in_name(mention.name) or known.stage == "base")
        ):
            guess.others.append(thinker)
            if unstated := self.vocabulary.model_named(f"{mention.name} {EDITION_UNSTATED}"):
                guess.known, guess.others, guess.is_local = unstated, [known, *guess.others], True
            guess.doubt = f"Nothing says whether this is {known.name} or {thinker.name}."
        elif guess.stated.get("mode") == THINKING and (dated := self.lookalikes.dated(mention.name)):
            guess.others += dated
            guess.doubt = f"It may be {known.name} in thinking mode, or {dated[0].name} without its date."
        elif mention.own and publisher and known.organisation not in ("", publisher):
            guess.doubt = f"It is marked as the authors' own, but {known.name} is by {known.organisation}."

    def _doubt_new(self, mention: Mention, guess: ModelGuess) -> None:
        stage = guess.proposal["stage"] or mention.likely_stage
        siblings = [self.vocabulary.model_named(mention.name, other) for other in ("instruct", "base")]
        like = self.lookalikes.of(mention.name, stage, mention.parameters)
        fuller = [
            model
            for model in self.lookalikes.spelled_more_fully(mention.name)
            if not stage or (stage == "base") == (model.stage == "base")
        ]
        near = [
            *fuller,
            *like,
            *filter(None, siblings),
            *self.lookalikes.nearly_its_size(mention.name) * (not guess.is_own),
            *self.lookalikes.sharing_words(mention.name) * (not guess.is_own),
        ]
        undated = self.vocabulary.model_named(_DATE.sub("", mention.name), stage.replace("reasoning", ""))
        guess.others = list(dict.fromkeys([*filter(None, [undated]), *near]))[:4]
        is_spelled_out = self.context.editions.spells_out(mention.name)
        is_vouched = guess.is_own and (is_spelled_out or not _DATE.search(mention.name))
        # A document's own model may be a new size of a known one.
        if len(fuller) == 1 and (not guess.is_own or _has_size_of(mention, fuller[0])):
            guess.known, guess.others, guess.is_local = fuller[0], guess.others[1:], True
            guess.doubt = f"The name is cut short, and {fuller[0].name} is the one known model that it fits."
        elif not guess.is_own and (full := model_in_full(mention.name, stage, self.vocabulary)):
            guess.known, guess.others = full, [other for other in guess.others if other != full]
            guess.doubt = f"The name is taken for an abbreviation of {full.name}."
        elif described := model_described(mention.name, stage, self.vocabulary):
            guess.known, guess.is_local = described, True
            guess.others = [other for other in guess.others if other != described]
            guess.doubt = f"It is taken for {described.name}, with words that only describe it."
        elif near_one := self._nearly_named(mention, stage):
            (guess.known, guess.doubt), guess.is_local = near_one, True
            guess.others = [other for other in guess.others if other != guess.known]
        elif confusable := [
            other for other in guess.others if may_be_spelling_of(mention.name, stage, other, is_vouched)
        ]:
            guess.doubt = f"It would be a new model, though its name is near that of {confusable[0].name}."
        elif guess.is_own and not stage and self._may_be_base(mention.name):
            guess.doubt = "It would be a new model, and nothing says whether it is the base or the tuned one."
        elif is_spelled_out:
            return
        elif SIZE.fullmatch(mention.name) or re.search(r"[+|]", mention.name) or self._adds_a_remark(mention.name):
            guess.doubt = "It would be a new model, but reads like a size or a way of running one."
        elif not (SIZE.search(mention.name) or guess.is_own):
            guess.doubt = "It would be a new model, and its name gives no size to tell it from others of its family."

    def _nearly_named(self, mention: Mention, stage: str) -> tuple[KnownModel, str] | None:
        """Not one that another name of the document means already."""
        if mention.own or not self.context.may_guess:
            return None
        found = model_nearly_named(mention.name, stage, self.vocabulary, self.lookalikes)
        return found if found and found[0] not in self.named else None

    def _may_be_base(self, name: str) -> bool:
        """A guard or an embedding model has no base sibling."""
        return bool(SIZE.search(name) and self.context.speaks_of_base_models and not OTHER_JOB.search(name.lower()))

    def _adds_a_remark(self, name: str) -> bool:
        """`Acme-7B TIR`: words after a whole name, which are no size, stage or kind."""
        words = name.split()
        for cut in range(1, len(words)):
            head, word = " ".join(words[:cut]), words[cut]
            is_whole = name_key(head) in self.names or self.vocabulary.model_named(head) or SIZE.search(words[cut - 1])
            if is_whole and not (
                SIZE.match(word) or ACTIVE.match(word) or stage_in_name(word) or KINDS.fullmatch(word.lower())
            ):
                return True
        return False


def _has_size_of(mention: Mention, model: KnownModel) -> bool:
    counts = [parse_parameters(mention.parameters) if mention.parameters else 0, model.parameters or 0]
    return 0 < max(counts) <= _SAME_MODEL * min(counts)


def _is_called(model: KnownModel, name: str) -> bool:
    return model_key(model.name) == model_key(name)


def _unsized(key: ModelKey) -> ModelKey:
    return key._replace(sizes=(), stage="")


def resolve_mention(mention: Mention, vocabulary: Vocabulary) -> ModelMeaning:
    """Never against what the table says of the stage."""
    if own := vocabulary.aliases.get(name_key(mention.full_name)):
        return ModelMeaning(vocabulary.registry.surviving_model(own), mention.name, {})
    names = [mention.name]
    if mention.parameters and not model_key(mention.name).sizes:
        names.append(f"{mention.name} {mention.parameters}")
    if (mention.mode or mention.usual_mode) == THINKING or mention.stage == "reasoning":
        # There may be a checkpoint of that name.
        thinker = vocabulary.model_meaning(f"{mention.name} Thinking")
        if thinker.model and "mode" not in thinker.facts:
            return thinker
    if stage_in_name(mention.name):
        stages = [""]
    elif stage := mention.stage or mention.likely_stage:
        stages = ["base" if stage == "base" else "instruct", *[""] * (not mention.stage)]
    else:
        stages = ["instruct"] * bool(mention.mode) + ["", "base", "instruct"]
    for stage in stages:
        for name in names:
            if (found := vocabulary.model_meaning(name, stage)).model:
                return found
    return ModelMeaning(None, mention.name, {})


def tell_sizes_apart(mentions: Sequence[Mention], vocabulary: Vocabulary) -> list[Mention]:
    """A name without a size gets its own, where another mention or the known model of that name has another."""
    bare = {mention for mention in mentions if mention.parameters and not model_key(mention.name).sizes}
    counts: dict[str, list[float]] = defaultdict(list)
    for mention in bare:
        known = resolve_mention(mention, vocabulary).model
        both = (parse_parameters(mention.parameters), known and known.parameters)
        counts[name_key(mention.full_name)] += [count for count in both if count]
    clashing = {key for key, found in counts.items() if found and max(found) > _SAME_MODEL * min(found)}
    return [
        replace(mention, name=f"{mention.name} {mention.parameters}")
        if mention in bare and name_key(mention.full_name) in clashing
        else mention
        for mention in mentions
    ]
