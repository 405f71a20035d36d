"""What each column and row of a table is for, and which way round the table stands."""

import re
from collections.abc import Callable, Sequence

from catalog.identity.metrics import take_metric
from catalog.identity.setups import take_setup
from ingest.cell_values import looks_numeric, states_no_score
from ingest.suggesting.groupings import is_category, is_only_qualifier
from ingest.suggesting.labels import configuration_named, split_parts
from ingest.suggesting.vocabulary import Vocabulary
from ingest.suggesting.words import CROSSES, NO_SCORE, SIZE, STAGE_WORD, TICKS, is_no_score, spaced
from ingest.tables import Table

ROLES = {
    "scores": "Scores",
    "ignore": "No scores",
    "model": "Model names",
    "measure": "Benchmark names",
    "parameters": "Total parameters",
    "active_parameters": "Active parameters",
    "stage": "Stage",
    "organisation": "Organisation",
    "shots": "Shots and prompt",
    "prompting": "Chain of thought",
    "variant": "Variant",
    "mode": "Thinking mode",
    "effort": "Reasoning effort",
    "budget": "Thinking budget",
    "tools": "Tools",
    "scaffold": "Agent scaffold",
    "quantisation": "Quantisation",
    "temperature": "Temperature",
    "top_p": "Top-p",
    "samples": "Samples",
    "tries": "The k of pass@k",
    "harness": "Harness",
    "item_coverage": "Item coverage",
    "uncertainty": "Uncertainty (±)",
    "scale": "Unit or scale",
    "direction": "Higher or lower is better",
    "flag": "Flag",
    "note": "Notes",
}
_BENCHMARK = r"(?:benchmarks?|data ?sets?|evals?|evaluations?)(?: name)?(?: ?\(.*\))?"
_HEADINGS = {
    "model": r"(?:language |evaluat\w+ )?(?:models?|llms?|systems?|methods?|checkpoints?)(?:\(s\))?"
    r"(?: name| id| family| used)?|模型(?:名称)?",
    "measure": rf"{_BENCHMARK}|tasks?|groups?|contests?|exams?|metrics?(?:/score)?|measures?|subsets?|splits?"
    r"|数据集|评测集|基准",
    "active_parameters": r"ap|.*\bactiv\w+ (?:param|size).*",
    "parameters": r"tp|(?:model |total |llm )?(?:size|params?\.?|parameters?)(?: ?\(.*\))?|activ\w+ ?/ ?#? ?total.*",
    "stage": r"stage",
    "organisation": r"organi[sz]ation|developer|creator|org",
    "shots": r"(?:n|k|num|few|num few)?[- ]?shots?|setting|setup",
    "prompting": r"cot|chain.of.thought|prompting",
    "variant": r"variant|config(?:uration)?|filter",
    "mode": r"(?:think(?:ing)? |reasoning |inference )?mode",
    "scaffold": r"(?:agent )?scaffold(?:ing)?|agent framework",
    "effort": r"(?:reasoning )?effort",
    "budget": r"(?:think(?:ing)?|reasoning) budget|extended thinking",
    "tools": r"tools",
    "quantisation": r"quant(?:i[sz]ation)?(?: (?:type|method))?|量化",
    "temperature": r"temp(?:erature)?\.?",
    "top_p": r"top.p",
    "samples": r"(?:n |num )?samples|repeats|epochs",
    "harness": r"harness|framework",
    "tries": r"sample budget|budget|pass@k",
    "item_coverage": r"(?:item )?coverage",
    "uncertainty": r"±|se|sem|sd|std\.?(?: ?(?:err|dev)\w*\.?)?|standard (?:error|deviation)|uncertainty|95% ci",
    "scale": r"unit|scale",
    "direction": r"direction|(?:higher|lower) is better",
    "flag": r"flags?|status",
    "note": r"notes?|comments?|remarks?|cited source|cell",
}
_ROLES_OF_A_ROW = ("parameters", "active_parameters", "shots", "temperature", "samples", "budget")
# Ticks under these describe the model, and change no question.
_AVAILABILITY = re.compile(r"(?i)commercial|licen[cs]|^open(?:[ _-]?(?:source|weights?|data))?\W*$|public|availab")
_LENGTH = re.compile(r"\d+ ?[kK]")
_SAMPLE = 200


def role_named(label: str) -> str:
    text = spaced(label[:100]).lstrip("# ").lower()
    return next((role for role, said in _HEADINGS.items() if re.fullmatch(said, text)), "")


def is_section(table: Table, row: int) -> bool:
    """A heading across the table, or one with nothing beside it."""
    texts = [cell.text for cell in table.rows[row] if cell.text and not cell.spanned]
    return len(texts) == 1 and not looks_numeric(texts[0])


def column_roles(table: Table, vocabulary: Vocabulary, columns_are: str = "") -> tuple[list[str], str]:
    """Each column's role, and whether the columns of scores are `models` or `measures`, unless that is given."""
    body = [r for r in range(table.header_rows, len(table.rows)) if not is_section(table, r)][:_SAMPLE]
    texts = [
        [text for r in body if not states_no_score(text := table.rows[r][c].text) or text.lower() in CROSSES]
        for c in range(len(table.rows[0]))
    ]
    roles = [_column_role(table, c, column, vocabulary) for c, column in enumerate(texts)]
    # Where "Model" names every row by itself, a "Checkpoint" or "Method" beside it is a link or a kind.
    if whole := [c for c, role in enumerate(roles) if role == "model" and _names_each_row(table, c, texts[c], body)]:
        for c, role in enumerate(roles):
            if role == "model" and "model" not in _heading(table, c).lower() and c > whole[0]:
                roles[c] = "ignore"
    # Beside the models that they drive, agents are scaffolds.
    if "model" in roles:
        roles = ["scaffold" if _heading(table, c).lower() in ("agent", "agents") else r for c, r in enumerate(roles)]
    scored = [c for c, role in enumerate(roles) if role == "scores"]
    heads = [
        _heading(table, c) if vocabulary.looks_like_model(_heading(table, c)) else " ".join(table.column_labels(c))
        for c in scored
    ]
    unnamed = [c for c, role in enumerate(roles) if not role]
    # Of several label columns, categories repeat and names do not.
    main = max(unnamed, key=lambda c: (c < max(table.label_columns, 1), len(set(texts[c])), c), default=None)
    naming = [c for c, role in enumerate(roles) if role in ("model", "measure")] or ([] if main is None else [main])

    def leaning(labels: Sequence[str]) -> float:
        return _share(labels, vocabulary.looks_like_model) - _share(labels, vocabulary.looks_like_measure)

    if not columns_are:
        beside = max((leaning(texts[c]) for c in naming), default=0)
        stated = 0.6 if "model" in roles else -0.6 if "measure" in roles else 0
        # Only models have a size, so a row of sizes puts them in the columns.
        lower = table.column_labels(0)[1:] * (_share([_heading(table, c) for c in scored], SIZE.match) > 0.5)
        if any(role_named(text).endswith("parameters") for c in naming for text in [*lower, *texts[c][:5]]):
            stated = -1
        both = "model" in roles and "measure" in roles
        columns_are = "models" if not both and leaning(heads) > beside + stated else "measures"
        # Columns that are quantisations or modes stand for a model, unless the rows name it.
        if beside <= 0 and "model" not in roles and _share(heads, _is_configuration) > 0.5:
            columns_are = "models"
    if columns_are == "models":
        roles = ["measure" if role == "model" else role for role in roles]
    wanted = "measure" if columns_are == "models" else "model"
    if wanted not in roles and main is not None and not ("measure" in roles and leaning(texts[main]) <= 0):
        roles[main] = wanted
    elif wanted not in roles and columns_are == "measures" and len(heads) > 1 and roles.count("measure") == 1:
        roles[roles.index("measure")] = "model" if leaning(texts[roles.index("measure")]) >= 0 else "measure"
    for c in unnamed:
        if not roles[c] and "measure" not in roles and columns_are == "measures" and len(heads) == 1:
            roles[c] = "measure" if leaning(texts[c]) < -0.5 else ""
    # Languages divide a benchmark that is listed once for each, and only describe one that is not.
    if any(role == "measure" and len(set(texts[c])) < len(texts[c]) for c, role in enumerate(roles)):
        for c in unnamed:
            if not roles[c] and _heading(table, c).lower() in ("language", "lang", "lang."):
                roles[c] = "measure" if len(set(texts[c])) > 2 else ""
    # A "Task" left of the benchmark is its category.
    named = [c for c in range(len(roles)) if re.fullmatch(_BENCHMARK, _heading(table, c).lower())]
    for c in range(named[0] if named else 0):
        if roles[c] == "measure" and _heading(table, c).lower().startswith(("task", "group")):
            roles[c] = ""
    # One "Benchmark" may head both the categories and, to their right, the names.
    for c in range(table.label_columns - 1):
        categories = roles[c] == "measure" and _share(list(set(texts[c])), is_category) > 0.5
        names = roles[c + 1] in ("", "measure") and _share(texts[c + 1], is_only_qualifier) < 0.5
        if categories and names and len(set(texts[c + 1])) > len(set(texts[c])):
            roles[c : c + 2] = "", "measure"
    return [role or "ignore" for role in roles], columns_are


def row_role(table: Table, row: int, roles: Sequence[str], vocabulary: Vocabulary) -> str:
    cells = table.rows[row]
    scores = [cell.text for cell, role in zip(cells, roles, strict=True) if role == "scores" and not cell.spanned]
    figures = [text for text in scores[:_SAMPLE] if looks_numeric(text)]
    labels = [(cell.text, role) for cell, role in zip(cells, roles, strict=True) if role in ("model", "measure")]
    for text, _ in labels:
        if (named := role_named(text)) in _ROLES_OF_A_ROW:
            return named
    # Over the models, a row may give each benchmark's metric.
    if not figures and any(role == "model" and text.lower() in ("metric", "metrics") for text, role in labels):
        return "measure"
    # A misread figure must not take its row away unseen.
    misread = any(re.search(r"\d", t) and not (SIZE.search(t) or _LENGTH.fullmatch(t)) for t in scores[:_SAMPLE])
    if (
        not (figures or misread)
        or is_section(table, row)
        or _are_differences(figures)
        or any(cell.text in ("Δ", "∆") for cell in cells)
    ):
        return "ignore"
    for text, role in labels:
        if role == "model":
            if is_no_score(text) and not vocabulary.looks_like_model(text):
                return "ignore"
        elif _names_no_score(text, vocabulary):
            return "ignore"
    return "scores"


def _column_role(table: Table, column: int, texts: list[str], vocabulary: Vocabulary) -> str:
    """Blank for a column of names that only the whole table can explain."""
    heading = _heading(table, column)
    numeric = _share(texts, looks_numeric) >= 0.4
    named = role_named(heading)
    # `Parameters` under `Benchmark` names the header's row of sizes, not this column.
    if named in ("parameters", "active_parameters") and not numeric and _share(texts, SIZE.fullmatch) < 0.3:
        named = next(filter(None, map(role_named, table.column_labels(column)[:-1])), "")
    # Under `Quantization` or `Setting` may stand whole names: `Acme-7B (Int4)`.
    if named in ("quantisation", "variant", "mode", "shots") and _share(texts, vocabulary.looks_like_model) > 0.6:
        return "model"
    if named == "harness" and _share(texts, _is_configuration) > 0.5:
        return "scaffold"
    # Among a benchmark's own abbreviations, `AP` and `SE` are no parameters and no standard error.
    is_abbreviation = len(heading) == 2 and not (named == "uncertainty" and _are_small_beside_left(table, column))
    if named and not (numeric and (named in ("model", "measure") or is_abbreviation)):
        return named
    if not texts:
        return "ignore"
    if numeric:
        levels = table.column_labels(column)
        if column < table.label_columns and not any(map(vocabulary.looks_like_measure, levels)):
            return "ignore"
        unwanted = any(
            _names_no_score(level, vocabulary) and not vocabulary.looks_like_model(level) for level in levels
        )
        return "ignore" if unwanted or _are_differences([t for t in texts if looks_numeric(t)]) else "scores"
    if all(text in ("↑", "↓") for text in texts):
        return "direction"
    if _share(texts, lambda text: text.lower() in TICKS | CROSSES) > 0.6 or _share(texts, _is_configuration) > 0.6:
        return "ignore" if _AVAILABILITY.search(heading) else "variant"
    if _share(texts, lambda text: not take_setup(text)[0]) > 0.6:
        return "shots"
    if heading.lower() == "length" and _share(texts, _LENGTH.fullmatch) > 0.5 and column < table.label_columns:
        return "shots" if "model" not in _heading(table, 0).lower() else "ignore"
    if NO_SCORE.search(spaced(heading)) or _share(texts, lambda text: text.startswith("http")) > 0.5:
        return "ignore"
    if _share(texts, SIZE.fullmatch) > 0.6:
        return "parameters"
    if _share(texts, STAGE_WORD.fullmatch) == 1 and len(set(texts)) < len(texts):
        return "stage"
    return ""


def _is_configuration(text: str) -> bool:
    return bool(configuration_named(text).keys() - {"effort"})


def _names_each_row(table: Table, column: int, texts: list[str], body: list[int]) -> bool:
    return "model" in _heading(table, column).lower() and len(set(texts)) == len(body) > 1


def _are_small_beside_left(table: Table, column: int) -> bool:
    pairs = [[re.match(r"\d+(?:\.\d+)?", row[c].text) for c in (column - 1, column)] for row in table.rows[:_SAMPLE]]
    numbers = [(float(left[0]), float(own[0])) for left, own in pairs if left and own]
    return 4 * sum(own for _, own in numbers) < sum(left for left, _ in numbers)


def _names_no_score(label: str, vocabulary: Vocabulary) -> bool:
    if vocabulary.names_measure(label) or take_metric(label)[1] == "mean score":
        return False
    head, parts = split_parts(label)
    return all(is_no_score(f"{head} {part}".strip()) for part in parts) or ("|" not in label and is_no_score(label))


def _are_differences(figures: list[str]) -> bool:
    signs = [text.lstrip("(")[:1] for text in figures if text.strip("0.%")]
    return all(sign in "+-−–↑↓" for sign in signs) and any(sign in "+↑↓" for sign in signs)


def _heading(table: Table, column: int) -> str:
    return (table.column_labels(column) or [""])[-1]


def _share(texts: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(text)) for text in texts) / len(texts) if texts else 0
