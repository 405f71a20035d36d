"""What a label adds to a model's name in brackets or after a plus: the rest of that name, a variant or a scaffold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from catalog.identity.configurations import WITH_TOOLS
from catalog.identity.keys import model_key
from catalog.identity.model_names import split_model_name
from catalog.identity.setups import Facts, take_setup
from catalog.names import name_key
from ingest.suggesting.checkpoints import Mention, resolve_mention
from ingest.suggesting.context import Context
from ingest.suggesting.lines import Line
from ingest.suggesting.lookalikes import KINDS
from ingest.suggesting.words import NO_NAME, STAGE_WORD

# The plus of `Acme R+ 104B` is part of its name.
_ADDED = re.compile(r"([^+]+?)(?: ?\(([^()]+)\)|(?: \+ ?|\+)([^\W\d].*))")
# Tool-integrated reasoning.
_WITH_CODE = re.compile(r"(.+?)[- ](TIR)")
_ONE_NAME = re.compile(r"[A-Z][a-z]+[A-Z]\w+")
_TRAINED = re.compile(r"(?i:tun(?:ed|ing)|train|distil)|(?:RL|PO|SFT)\b")


def read_additions(lines: Mapping[int, Line], context: Context) -> Iterator[tuple[int, str]]:
    """Changes the lines' models, and gives each line that this makes unsure, with the reason."""
    parted = {index: found for index, line in lines.items() if (found := _parted(line))}
    endings: dict[str, set[str]] = defaultdict(set)
    for index, line in lines.items():
        head, added = parted.get(index) or (line.facts.get("model", ""), "")
        endings[name_key(head)].add(added)
    for index, (head, added) in parted.items():
        line = lines[index]
        if name_key(line.facts["model"]) == name_key(head):
            stated = split_model_name(f"{head} ({added})")[1]
            # A checkpoint that is named like a mode is found by that mode.
            if "mode" not in stated and (whole := whole_name(head, added, context)):
                line.facts = {key: said for key, said in line.facts.items() if key not in stated} | {"model": whole}
        elif context.may_guess and not _is_known(line.facts["model"], context):
            is_model = len(endings[name_key(head)]) > 1 or _is_known(head, context)
            if facts := _as_configuration(head, added, is_model, context):
                line.facts["model"] = facts.pop("model")
                line.add(**facts)
                kind = "scaffold" if "scaffold" in facts else "variant" if "variant" in facts else "use of tools"
                said = facts.get(kind, added)
                yield index, f"“{said}” is taken for a {kind} of {line.facts['model']}, and no other model."


def read_agents_before(lines: Mapping[int, Line], context: Context) -> Iterator[tuple[int, str]]:
    """`SomeAgent GPT-4o`. No one else can train a closed model, so the word before it is how it was run."""
    known = context.vocabulary
    for index, line in lines.items():
        name = line.facts.get("model", "")
        agent, _, rest = name.partition(" ")
        if context.may_guess and rest and sum(map(str.isupper, agent)) > 1:
            model = None if _is_known(name, context) or known.looks_like_model(agent) else known.model_named(rest)
            if model and model.weights == "closed" and name_key(agent) not in known.registry.organisation_by_key:
                line.facts |= {"model": rest, "scaffold": agent[:100]}
                yield index, f"“{agent}” is taken for a scaffold of {rest}, and no other model."


def _parted(line: Line) -> tuple[str, str] | None:
    label = take_setup(line.model_label)[0]
    found = _ADDED.fullmatch(label) or _WITH_CODE.fullmatch(label)
    if not found or split_model_name(line.model_label)[0] != line.facts.get("model"):
        return None
    return split_model_name(found[1])[0], next(filter(None, found.groups()[1:]))


def _is_known(name: str, context: Context) -> bool:
    return bool(resolve_mention(Mention(name), context.vocabulary).model)


def whole_name(head: str, added: str, context: Context) -> str:
    """Both together, if that is another known model's name: a checkpoint may be named like a scaffold or an effort."""
    named = context.vocabulary.registry.model_named
    whole = named(f"{head} {added}")
    return f"{head} {added}" if whole and whole != named(head) and name_key(added) in name_key(whole.name) else ""


def _as_configuration(head: str, added: str, is_model: bool, context: Context) -> Facts:
    known = context.vocabulary
    # Another script mostly gives the same name once more.
    if NO_NAME.fullmatch(head) or not added.isascii():
        return {}
    if _is_known(added, context):
        # After a name with a size stands the model that it was trained from.
        is_agent = not (known.looks_like_model(head) or context.is_own(head) or re.search(r"\d", head))
        return {"model": added, "scaffold": head[:100]} if is_agent else {}
    if not is_model or _names_a_checkpoint(added) or name_key(added) in known.registry.organisation_by_key:
        return {}
    if added.lower() in ("agent", "agentic", "tir"):
        return {"model": head, "tools": WITH_TOOLS}
    if _ONE_NAME.fullmatch(added):
        return {"model": head, "scaffold": added[:100]}
    if context.editions.mentions(f"{added} mode"):
        return {"model": head, "variant": f"{added.lower()[:90]} mode"}
    return {"model": head, "variant": added[:100], "tools": WITH_TOOLS * added.lower().endswith(" tools")}


def _names_a_checkpoint(added: str) -> bool:
    """A size, version, date, stage, kind or way of training makes other weights."""
    key = model_key(added)
    is_kind = any(KINDS.fullmatch(word) or NO_NAME.fullmatch(word) for word in re.findall(r"\w+", added.lower()))
    return bool(key.sizes or key.versions or key.date or is_kind or STAGE_WORD.search(added) or _TRAINED.search(added))
