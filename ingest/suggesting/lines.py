"""What one row or column says of its scores."""

import re
from dataclasses import dataclass, field

from catalog.identity.configurations import THINKING, budget_named, mode_named
from catalog.identity.keys import model_key
from catalog.identity.metrics import take_metric
from catalog.identity.model_names import split_model_name
from catalog.identity.setups import Facts, take_setup
from catalog.names import name_key
from ingest.cell_values import states_no_score
from ingest.suggesting.labels import configuration_named, split_parts
from ingest.suggesting.words import (
    CROSSES,
    GENERIC,
    MODEL_GROUP,
    NEUTRAL,
    OURS,
    SIZE,
    TICKS,
    is_no_score,
    stage_in_name,
    stage_in_prose,
)

JOINERS = {"model": " ", "measure": " / ", "variant": ", ", "setup_notes": " ", "note": " "}
# A model's label may end in what is the measure's: `Acme-7B + maj@64`.
_OF_SEVERAL_TRIES = re.compile(r"(?i)[ +(]+((?:maj|majority|cons|pass)@\d+)\)?$")
_NUMBERS = {"shots": r"\d{1,4}", "samples": r"[1-9]\d{0,8}", "temperature": r"\d+(\.\d+)?", "top_p": r"0\.\d+|1(\.0+)?"}


def combine(*layers: Facts) -> Facts:
    """Later layers win, but names and variants add up: a row's `MMLU` and a column's `F1` are `MMLU / F1`."""
    facts: Facts = {}
    for layer in layers:
        for key, value in layer.items():
            if value:
                earlier = facts.get(key) if key in JOINERS else None
                repeats = earlier and f"{value}{JOINERS[key]}".startswith(f"{earlier}{JOINERS[key]}")
                facts[key] = earlier + JOINERS[key] + value if earlier and not repeats else value
    return facts


@dataclass
class Line:
    # How many figures its cells mostly hold.
    figures: int = 1
    facts: Facts = field(default_factory=dict)
    parts: list[Facts] = field(default_factory=list)
    # The text of the section row above it.
    section: str = ""
    # The last label that named its model, as printed.
    model_label: str = ""

    def add(self, **facts: str) -> None:
        self.facts = combine(self.facts, facts)

    def read(self, role: str, text: str, heading: str = "") -> None:
        """Takes in one label cell. `heading` is what stands over it."""
        ticked = True if text.lower() in TICKS else False if text.lower() in CROSSES else None
        if states_no_score(text) and (ticked is None or role not in ("prompting", "variant", "mode")):
            return
        if role == "model" and len(names := text.split(" / ")) == self.figures > 1 and all(map(_is_whole, names)):
            self.parts = [_part(name, "model") for name in names]
        elif role == "model":
            if tries := _OF_SEVERAL_TRIES.search(text):
                text = text.replace(tries[0], "")
                self.add(measure=tries[1])
            self.model_label = text
            name, facts = split_model_name(text)
            self.add(model=name, own="yes" * bool(OURS.search(text)), **facts)
        elif role == "measure":
            self.read_measure(text)
        elif role in ("parameters", "active_parameters"):
            self._read_size(role, text, heading)
        elif role in _NUMBERS and re.fullmatch(_NUMBERS[role], number := text.replace(",", ".").removesuffix(".0")):
            self.add(**{role: number})
        elif role == "tries":
            self.add(**{"measure": f"pass@{text}"} if text.isdecimal() else {"variant": f"{heading} {text}"[:100]})
        elif role == "shots" and re.fullmatch(r"\d+[kK]", text):
            self.add(measure=text)
        elif role == "prompting" and ticked is not None:
            self.add(prompting="cot" if ticked else "direct")
        elif role in ("prompting", *_NUMBERS):
            rest, facts = take_setup(text)
            self.add(**facts)
            self.add(setup_notes=rest and f"{heading}: {rest}.".lstrip(": "))
        elif role in ("variant", "mode") and ticked is not None and (role == "mode" or mode_named(heading)):
            self.add(mode="thinking" if ticked else "non-thinking")
        elif role == "variant" and ticked is not None:
            self.add(variant=heading[:100] * ticked)
        elif role in ("variant", "mode", "quantisation", "tools", "scaffold") and (typed := configuration_named(text)):
            self.add(**typed)
        elif role in ("variant", "mode"):
            self.add(variant="" if text.lower() in ("none", "default") else text[:100])
        elif role == "budget":
            # A checkpoint may be named for its budget.
            if not self.facts.get("model", "").lower().endswith(f"-{text.lower()}"):
                budget = budget_named(text) if re.fullmatch(r"\d{1,6}[kK]?", text) else f"{heading} {text}"[:100]
                self.add(usual_mode=THINKING, variant=budget)
        elif role == "stage":
            self.add(stage=stage_in_name(text))
        elif role == "direction":
            lower = "↓" in text or "low" in text.lower() if ticked is None else ticked == ("low" in heading.lower())
            self.add(direction="lower" if lower else "higher")
        elif role == "scale":
            fraction = re.fullmatch(r"(?i)fraction|proportion|0 ?(-|–|to) ?1", text)
            self.add(
                scale="100" if fraction else "1" if re.fullmatch(r"(?i)%|percent\w*|0 ?(-|–|to) ?100", text) else ""
            )
        elif role == "note":
            self.add(
                note=text
                if re.fullmatch(r"(?i)notes?|comments?|remarks?|", heading)
                else f"{heading}: {text.rstrip('.')}."
            )
        elif role not in ("scores", "ignore", "uncertainty"):
            self.add(**{role: text[: 200 if role in ("harness", "item_coverage") else 100]})

    def read_measure(self, text: str) -> None:
        if (typed := configuration_named(text)).keys() & {"quantisation", "tools"}:
            self.add(**typed)
            return
        head, names = split_parts(text)
        if len(names) > 1 and (len(names) == self.figures or ("|" in text and any(map(is_no_score, names)))):
            self.parts = [_part(name) for name in names]
            text = head
        name, facts = take_setup(text)
        # Without an arrow or a raised place, `Edit` may be a task.
        if facts.get("direction") == "lower" or "^edit" in text.lower():
            name = re.sub(r"(?i)(?:\bedit ?)+$", "edit distance", name)
        rest, metric = take_metric(name)
        if GENERIC.fullmatch(rest.strip("()% ")):
            name = metric and name.replace(rest.strip("()% "), "").strip("() ")
        earlier = self.facts.get("measure", "")
        # `HE+` under `HumanEval` is HumanEval+.
        if len(initials := "".join(filter(str.isupper, earlier))) > 1 and name.rstrip("+") == initials:
            name = earlier + name.removeprefix(initials)
        # `MBPP+` under `MBPP` names itself.
        if earlier and name_key(name).startswith(name_key(earlier)):
            del self.facts["measure"]
        elif metric and not rest and metric == take_metric(earlier)[1]:
            name = ""
        self.add(measure=name.removesuffix("(%)").strip(), **facts)

    def read_measure_heading(self, levels: list[str]) -> None:
        """A name may be broken over two levels at its hyphen."""
        levels = re.sub(r"(?<=\w-)\n", "", "\n".join(" ".join(level.split()) for level in levels)).splitlines()
        for level in levels:
            if not (
                levels[1:] and (MODEL_GROUP.fullmatch(level) or (level != levels[-1] and NEUTRAL.fullmatch(level)))
            ):
                self.read_measure(level)

    def read_model_heading(self, levels: list[str]) -> None:
        """Under a model's name may stand its mode, or the metric."""
        for depth, level in enumerate(levels, 1):
            bare = level.strip("()")
            is_over_models = depth < len(levels) and (MODEL_GROUP.fullmatch(level) or MODEL_GROUP.fullmatch(bare))
            if is_over_models or ("model" in self.facts and re.fullmatch(r"(?i)(?:[a-z-]+ ){2,}models?", bare)):
                self.add(stage=stage_in_prose(bare))
            elif (typed := configuration_named(bare)) and _stands_alone(typed, "model" in self.facts):
                self.add(**typed)
            elif "model" in self.facts and SIZE.fullmatch(bare):
                self._read_size("parameters", bare, "")
                self.settle_size(in_name=True)
            elif all(GENERIC.fullmatch(p) or is_no_score(p) or not take_metric(p)[0] for p in split_parts(bare)[1]):
                self.read_measure(bare)
            else:
                self.read("model", level)

    def settle_size(self, *, in_name: bool) -> None:
        """Whether a size from a cell of its own joins a name that has none."""
        size = self.facts.pop("size", "")
        if in_name and "model" in self.facts and not _has_size(self.facts["model"]):
            self.add(model=size)

    def _read_size(self, role: str, text: str, heading: str) -> None:
        if unit := re.search(r"\(([BM])\)", heading):
            text = re.sub(r"[\d.]+$", rf"\g<0>{unit[1]}", text)
        # The product in `8x7B` is no parameter count, since the experts share some.
        sizes = [found for found in SIZE.finditer(text) if not found[1]]
        sizes.sort(key=lambda found: float(found[2]) * 1000 ** "MBT".index(found[3].upper()))
        counts = [f"{found[2]}{found[3].upper()}" for found in sizes if float(found[2])]
        if counts:
            self.add(
                **{role: counts[-1]},
                **({"active_parameters": counts[0]} if role == "parameters" and counts[1:] else {}),
            )
        if role == "parameters" and (found := sizes[-1] if sizes else SIZE.search(text)):
            self.add(size=found[0])


def _has_size(name: str) -> bool:
    """Also where it is run into a word: `Acme7B`."""
    return bool(SIZE.search(name) or model_key(name).sizes)


def _is_whole(name: str) -> bool:
    return name[:1].isalpha() and _has_size(name)


def _stands_alone(typed: Facts, under_a_model: bool) -> bool:
    """`Medium` may be a model's name, and under one its effort. `FP16` and `Thinking` never name a model."""
    return under_a_model or bool(typed.keys() & {"quantisation", "mode"})


def _part(name: str, role: str = "measure") -> Facts:
    if is_no_score(name):
        return {"role": "ignore"}
    line = Line()
    line.read(role, name)
    return {"role": "scores", **line.facts}
