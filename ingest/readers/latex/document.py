"""A LaTeX document, given as one file or as the files of a source archive."""

import posixpath
import re
from dataclasses import replace
from itertools import islice

from ingest.readers.latex.commands import SECTIONS, TABULARS
from ingest.readers.latex.floats import read_float
from ingest.readers.latex.macros import Expander
from ingest.readers.latex.scanning import arguments, environments, without_comments
from ingest.readers.latex.text import printed
from ingest.readers.outline import Outline
from ingest.tables import Reading
from inputs.archives import inner_path
from inputs.decoding import decode

_FLOAT = re.compile(r"(?:sideways|wrap|SC)?(?:table|figure)\*?|minipage|center|threeparttable")
_NOT_PROSE = re.compile(r"(?:equation|align|gather|multline|eqnarray|algorithm|tikzpicture|thebibliography)\*?")
_SECTION = re.compile(rf"\\({'|'.join(SECTIONS)})(?![a-zA-Z])")
_BYLINE = re.compile(r"\\(?:author|date)(?![a-zA-Z])")
_NEXT_AUTHOR = re.compile(r"\\\\|\\(?:and|And|AND)(?![a-zA-Z])")
_MOST_AUTHORS = 200
_TITLE = re.compile(r"\\(?:icml)?title(?![a-zA-Z])")
_DOCUMENT = re.compile(r"\\begin\s*\{document\}")
_NAMED_FILES = 5


def read_latex(text: str) -> Reading:
    """A lone file, which can name no other."""
    expander = Expander(lambda name: None)
    source = expander.expand_file(text)
    if "&" in source and not re.search(r"\\begin\s*\{", source):
        # Rows pasted without the environment around them.
        source = f"\\begin{{tabular}}{{}}{source}\\end{{tabular}}"
    reading = _read_source(source)
    if expander.missing_files:
        reading.doubts.append(
            f"This file brings in others, which may hold tables or macros: {_some(expander.missing_files)}. "
            "Upload the whole source archive to read them."
        )
    return reading


def read_latex_files(files: dict[str, bytes], encoding: str | None) -> Reading:
    """Only `files` can be brought in: no path is ever opened."""
    guessed: list[str] = []
    used: set[str] = set()

    def text_of(path: str) -> str:
        decoded = decode(files[path], encoding)
        if decoded.guessed and path in used and path.endswith(".tex"):
            guessed.append(f"{path} ({decoded.encoding})")
        return decoded.text.replace("\r\n", "\n").replace("\r", "\n")

    def read_file(name: str) -> str | None:
        path = inner_path(posixpath.join(folder, name))
        if path is None or path not in files:
            return None
        used.add(path)
        return text_of(path)

    sources = {path: without_comments(text_of(path)) for path in sorted(files) if path.lower().endswith(".tex")}
    mains = [path for path, source in sources.items() if _DOCUMENT.search(source)]
    # The main file may be short, but then it brings in the others.
    weights = {
        path: len(sources[path]) + 10_000 * len(re.findall(r"\\(?:input|include|subfile)\b", sources[path]))
        for path in mains
    }
    starts = (
        [max(mains, key=weights.__getitem__)] if mains else sorted(sources, key=lambda path: "\\begin" in sources[path])
    )
    folder = posixpath.dirname(starts[0]) if mains else ""
    expander = Expander(read_file)
    parts = []
    for path in starts:
        if path not in used:
            used.add(path)
            parts.append(expander.expand_file(text_of(path)))
    reading = _read_source("\n\n".join(parts))
    unused = [path for path, source in sources.items() if path not in used and "\\begin{tabular" in source]
    for names, doubt in (
        (expander.missing_files, "These files are not in the archive, and were left out"),
        (unused, f"These files hold tables, but {starts[0]} does not bring them in"),
        (guessed, "The encoding of these files was guessed"),
    ):
        reading.doubts += [f"{doubt}: {_some(names)}."] if names else []
    return reading


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:_NAMED_FILES]) + (f" and {len(names) - _NAMED_FILES} more" if names[_NAMED_FILES:] else "")


def _read_source(source: str) -> Reading:
    titles = [printed(arguments(source, match.end(), "[T")[0][1]) for match in _TITLE.finditer(source)]
    body = _DOCUMENT.split(source, maxsplit=1)[-1].partition("\\end{document}")[0]
    outline = Outline()
    position = 0
    for environment in sorted(environments(body), key=lambda environment: environment.start):
        holds_tables = environment.name in TABULARS or _FLOAT.fullmatch(environment.name)
        if environment.start >= position and (holds_tables or _NOT_PROSE.fullmatch(environment.name)):
            _add_prose(body[position : environment.start], outline)
            position = environment.end
            if holds_tables:
                outline.add_tables(read_float(body[environment.start : environment.end]))
    _add_prose(body[position:], outline)
    return replace(outline.reading(next(filter(None, titles), "")), byline=_byline(source))


def _byline(source: str) -> list[str]:
    """The authors' lines, then the date."""
    said = (arguments(source, found.end(), "[T")[0][1] for found in islice(_BYLINE.finditer(source), _MOST_AUTHORS))
    lines = (printed(line) for text in said for line in _NEXT_AUTHOR.split(text)[:_MOST_AUTHORS])
    return list(filter(None, lines))


def _add_prose(source: str, outline: Outline) -> None:
    position = 0
    while True:
        section = _SECTION.search(source, position)
        for paragraph in re.split(r"\n\s*\n|(?=\\item\b)", source[position : section.start() if section else None]):
            text = printed(paragraph)
            if len(text.split()) > 2 or not text.startswith("\\"):
                outline.add_paragraph(text)
        if not section:
            return
        (*_, heading), position = arguments(source, section.end(), "*[T")
        outline.add_heading(SECTIONS[section[1]], printed(heading))
