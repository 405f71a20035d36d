"""What a table's caption, headings and company say of all its rows and columns."""

import re

from catalog.identity.metrics import SHARE_SOLVED, take_metric
from catalog.identity.setups import Facts, take_setup
from ingest.suggesting.context import Context
from ingest.suggesting.groupings import is_category
from ingest.suggesting.labels import metrics_of_double_cells
from ingest.suggesting.lines import Line, combine
from ingest.suggesting.stages import bare_beside_tuned, likely_stage
from ingest.suggesting.subjects import (
    benchmark_of_parts,
    part_in_title,
    subset_in_title,
    title_lines,
    unnamed_benchmark,
    with_part_in_title,
)
from ingest.suggesting.wholes import whole_of
from ingest.suggesting.words import mode_in_heading, stage_in_name
from ingest.tables import Table


def read_surroundings(table: Table, context: Context, rows: list[Line], columns: list[Line]) -> tuple[Facts, str]:
    """The facts of the whole table, and why they are unsure. What holds only for some lines is added to those."""
    known, lines = context.vocabulary, rows + columns
    on_one_axis = not all(any("measure" in line.facts for line in axis) for axis in (rows, columns))
    models = list(dict.fromkeys(line.facts["model"] for line in lines if "model" in line.facts))
    labels = list(dict.fromkeys(line.facts["measure"] for line in lines if "measure" in line.facts))
    stage, in_names = context.stage(table), set(map(stage_in_name, models)) - {""}
    # A table may float under another section's heading, as its own names then show.
    if in_names and (stage == "base") != ("base" in in_names):
        stage = ""
    whole = {"stage": stage, "model": context.family(models) if models else context.only_model(table)}
    whole["likely_stage"] = "" if stage else likely_stage(models, labels, known)
    bare = set() if stage else bare_beside_tuned(models)
    whole["usual_mode"] = next(
        filter(None, map(mode_in_heading, [*title_lines(table), *table.headings[:0:-1] * (not table.page)])), ""
    )
    # Among `Knowledge` and `Coding`, `Math` is a category too, and not the benchmark of that name.
    named = [label for label in labels if known.benchmarks_in(label) or known.measure_named(label)]
    are_categories = sum(map(is_category, labels)) > max(2, len(labels) / 2) and all(map(is_category, named))
    whole["among_benchmarks"] = "yes" * (len(named) < len(labels) <= 3 * len(named) and not are_categories)
    if are_categories or not named:
        whole["measure"] = context.benchmark(table, labels)
    if not whole.get("measure") and on_one_axis and labels:
        whole["measure"] = benchmark_of_parts(table, labels, context)
    doubt = ""
    if not whole.get("measure") and on_one_axis:
        name, doubt = whole_of(table, labels, models, context)
        whole["measure"] = name or unnamed_benchmark(table, labels, context)
    whole["measure"] = with_part_in_title(whole.get("measure", ""), table, context)
    subset = subset_in_title(table, context) or part_in_title(whole["measure"], table, labels, context)
    if are_categories and not whole["measure"]:
        for line in lines:
            if known.measure_named(line.facts.get("measure", "")):
                line.facts["measure"] += " tasks"
    in_caption = [name for name, *_ in known.benchmarks_in(table.caption, prose=True)]
    sole_stage = min(in_names) if len(in_names) == 1 else ""
    setups = {label: context.setup_in_prose(table, label, stage or sole_stage) for label in labels}
    metric = context.lower_metric(table) if on_one_axis and not any(map(known.looks_like_measure, labels)) else ""
    paired = metrics_of_double_cells(" ".join([table.caption, *table.notes]))
    for line in lines:
        if label := line.facts.get("measure"):
            if line.figures == len(paired) and not (line.parts or take_metric(label)[1]):
                line.parts = [{"role": "scores", "measure": each} for each in paired]
            line.facts = setups.get(label, {}) | line.facts
            if (
                in_caption
                and on_one_axis
                and not whole.get("measure")
                and context.needs_benchmark(label, in_caption[0])
            ):
                line.facts["measure"] = f"{in_caption[0]} / {label}"
            line.add(measure=metric)
            line.add(measure=subset * (subset.lower() not in label.lower()))
            line.facts = known.measure_meaning(label).facts | line.facts
        if line.facts.get("model") in bare:
            line.add(likely_stage="base")
        if "(" in table.caption and "model" in line.facts:
            line.facts = context.mode_in_caption(table, line.facts["model"]) | line.facts
    rest, said = take_metric(" ".join(title_lines(table)[:1]))
    if said not in (*SHARE_SOLVED, "loss") and not take_metric(rest)[1]:
        whole["usual_metric"] = said
    # A short caption speaks of the whole table; a long one has exceptions.
    stated = take_setup(table.caption)[1] if len(table.caption) < 120 else {}
    # A "long-CoT" model is one that thinks, however it was prompted.
    speaks_of_cot = len(re.findall(r"(?i)(?<!long.)(?<!short.)cot", table.caption)) == 1
    if speaks_of_cot and not any("prompting" in line.facts for line in lines):
        whole["prompting"] = stated.get("prompting", "")
    if table.caption.count("shot") == 1:
        whole["shots"] = stated.get("shots", "")
    if "greedy" in table.caption.lower() and not re.search(r"(?i)sampl|temp|@(?!1\b)", f"{table.caption} {labels}"):
        whole["temperature"] = stated.get("temperature", "")
    return combine(whole, {"direction": stated.get("direction", "")}), doubt
