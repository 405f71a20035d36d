"""What an adviser is asked: the tables with their suggestions, the prose that bears on them, and the known names."""

import json
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any, get_args

from ingest.advice.candidates import known_measures, known_models
from ingest.cell_values import looks_numeric
from ingest.drafts.doubts import doubts_in
from ingest.drafts.names import NEW, Name
from ingest.drafts.workbench import Workbench, grid_of
from ingest.reports.factoring import Figures, factor_meanings
from ingest.suggesting.advice import Fact
from ingest.tables import Passage

# They keep a request to some 30,000 tokens.
MOST_CELLS, _MOST_PROSE = 2_500, 45_000
_LONGEST_CELL, _LONGEST_TEXT, _MOST_NOTES = 120, 2_500, 60
_ON_EVALUATION = re.compile(r"(?i)evaluat|benchmark|baseline|report|shot|prompt|temperature|releas|subset|评测|评估")


def batches_of(bench: Workbench, numbers: Sequence[int]) -> list[list[int]]:
    """The tables of each request. One with no figure, or with too many cells, is in none."""
    batches: list[list[int]] = []
    room = 0
    for number in numbers:
        cells = [cell.text for row in bench.reading.tables[number - 1].rows for cell in row]
        if len(cells) <= MOST_CELLS and any(map(looks_numeric, cells)):
            if len(cells) > room:
                batches.append([])
                room = MOST_CELLS
            batches[-1].append(number)
            room -= len(cells)
    return batches


def prompt_for(bench: Workbench, numbers: Sequence[int]) -> str:
    meanings = [meant for number in numbers for meant in bench.meanings(number)]
    models = list({meant.model.key: meant.model for meant in meanings}.values())
    measures = list({meant.measure.key: meant.measure for meant in meanings}.values())
    prose = _prose(bench, [name.printed.partition(" / ")[0] for name in (*models, *measures)])
    cited = {key: bench.citation[key] for key in ("title", "organisation", "published") if bench.citation.get(key)}
    sections = {
        "The document": [json.dumps(cited, ensure_ascii=False), *_links(bench), *prose],
        "The tables": ["\n".join(_table(bench, number)) for number in numbers],
        "Known models": ["\n".join(known_models(models, bench.context.vocabulary))],
        "Known benchmarks": known_measures(measures, prose, bench.context.vocabulary),
    }
    instructions = files(__package__).joinpath("instructions.md").read_text(encoding="utf-8")
    return "\n\n".join(
        [instructions.strip(), *(text for name, said in sections.items() for text in (f"# {name}", *said))]
    )


def _links(bench: Workbench) -> list[str]:
    ids = bench.reading.hub_ids[:_MOST_NOTES]
    return [f"It links these models: {', '.join(ids)}"] if ids else []


def _prose(bench: Workbench, names: Sequence[str]) -> list[str]:
    """All of it if there is room, else the paragraphs that say most on evaluation. They keep their order."""
    passages, wanted = bench.reading.passages, {name.casefold() for name in names if len(name) > 2}

    def bearing(passage: Passage) -> float:
        text = passage.text[:_LONGEST_TEXT].casefold()
        words = _ON_EVALUATION.findall(" ".join([*passage.headings[-2:], text]))
        return (len(words) + 2 * sum(name in text for name in wanted)) / (len(text) + 300)

    kept, room = set(), _MOST_PROSE
    for place in sorted(range(len(passages)), key=lambda place: -bearing(passages[place])):
        if (room := room - len(passages[place].text[:_LONGEST_TEXT])) < 0:
            break
        kept.add(place)
    prose, last = [], ""
    for passage in (passages[place] for place in sorted(kept)):
        where = " > ".join(passage.headings[-2:]) or (f"page {passage.page}" if passage.page else "")
        prose.append(f"[{where}] " * (where not in ("", last)) + passage.text[:_LONGEST_TEXT])
        last = where
    return prose


def _table(bench: Workbench, number: int) -> Iterator[str]:
    table = bench.reading.tables[number - 1]
    grid = grid_of(table)
    yield f"## Table {number}"
    around = {"Label": table.label, "Page": table.page, "Under": " > ".join(table.headings), "Caption": table.caption}
    yield from (f"{name}: {str(text)[:_LONGEST_TEXT]}" for name, text in around.items() if text)
    yield from (f"Note: {note[:_LONGEST_TEXT]}" for note in table.notes[:_MOST_NOTES])
    for r, row in enumerate(grid, 1):
        yield f"row {r}: " + " | ".join(f"[{c}] {text[:_LONGEST_CELL]}" for c, text in enumerate(row, 1) if text)
    yield "Suggested (rows and columns that are not listed are left out):"
    suggested = factor_meanings(_figures(bench, number), grid)
    for name, entries in suggested.items():
        listed = entries.items() if name in ("rows", "columns") else [(name, entries)]
        yield from (f"- {place}: {json.dumps(facts, ensure_ascii=False)}" for place, facts in listed)
    yield from (f"Note of the rules on {doubt.subject}: {doubt.reason}" for doubt in doubts_in(bench, [number]))


def _figures(bench: Workbench, number: int) -> Figures:
    figures: Figures = {}
    for meant in bench.meanings(number):
        facts: dict[str, Any] = {
            "model": _meaning(meant.model, "name", "stage", "organisation"),
            "measure": _meaning(meant.measure, "benchmark", "subset", "metric", "unit", "direction"),
        }
        facts |= {key: meant.facts[key] for key in (*get_args(Fact), "scale") if key in meant.facts}
        score = meant.score
        figures.setdefault((score.row, score.column), [None] * score.parts)[score.part] = facts
    return figures


def _meaning(name: Name, *fields: str) -> str | dict[str, str]:
    if name.choice != NEW:
        return name.choice or "undecided"
    return {"new": "yes"} | {key: name.facts[key] for key in fields if name.facts[key]}
