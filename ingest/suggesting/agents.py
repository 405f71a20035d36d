"""The tools that a table implies: by setting agents against unaided models, or by its benchmarks."""

import re
from collections.abc import Iterable, Iterator, Mapping

from catalog.identity.configurations import NO_TOOLS, WITH_TOOLS
from ingest.suggesting.lines import Line

OF_AGENTS = re.compile(r"(?i)\b(?:agents?|agentic models?|react|scaffold\w*|frameworks?|direct inference)\b")
_UNAIDED = re.compile(
    r"(?i)\b(?:direct(?:ly)? (?:answer\w*|inference|reasoning|generation)|closed.book|tool.free|self.contained)\b"
)
_AIDED = re.compile(r"(?i)\b(?:agents?|agentic|react|tool.(?:use|using|augmented|integrated))\b")
_NEEDS_SEARCH = re.compile(r"(?i)browse ?comp|\bgaia\b|xbench|webwalker|\bseal-|search")
_MAY_USE_SEARCH = re.compile(r"(?i)\bhle\b|last exam|\bframes\b|simpleqa|hotpot")


def tools_by_contrast(rows: Mapping[int, Line]) -> Iterator[tuple[int, str]]:
    """Adds the tools, and gives each row with its doubt. Alone, `Direct Answer` may only mean no chain of thought."""
    said = {r: _tools_of(line) for r, line in rows.items() if "model" in line.facts}
    if {NO_TOOLS, WITH_TOOLS} <= set(said.values()):
        for r, tools in said.items():
            if tools and "tools" not in rows[r].facts:
                rows[r].add(tools=tools)
                yield r, f"“{rows[r].section[:100]}” is taken to mean {tools}."


def tools_by_company(lines: Mapping[int, Line], others: Iterable[Line]) -> Iterator[tuple[int, str]]:
    """Among tasks that need a browser, an exam that can be sat without one was most likely given it too."""
    labels = {index: line.facts.get("measure", "") for index, line in lines.items()}
    searching = [label for label in labels.values() if _NEEDS_SEARCH.search(label)]
    optional = [index for index, label in labels.items() if _MAY_USE_SEARCH.search(label)]
    is_said = any("tools" in line.facts for line in [*lines.values(), *others])
    if len(searching) > 1 and 5 * (len(searching) + len(optional)) >= 4 * len(labels) and not is_said:
        for index in optional:
            lines[index].add(tools=WITH_TOOLS)
            yield index, f"Beside {searching[0]} and other searches of the web, it is taken to be run with tools."


def _tools_of(line: Line) -> str:
    in_section = NO_TOOLS if _UNAIDED.search(line.section) else WITH_TOOLS if _AIDED.search(line.section) else ""
    return line.facts.get("tools", in_section)
