"""One reader for each format. A new format is one new module and one line in FORMATS."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Literal

from ingest.cell_values import STRUCK
from ingest.tables import Reading
from inputs.decoding import Decoded, decode
from inputs.errors import BadInput, OverLimit
from inputs.limits import check_cell_count, check_document_size

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Format:
    # "module:function" in this package, imported only when a document needs it.
    reader: str
    suffixes: tuple[str, ...]
    # Searched for in the document. It decides for a binary format, and for text whose name does not.
    signature: str
    # The reader is called with (text), with (data, progress), or with (data, encoding).
    takes: Literal["text", "pages", "container"] = "text"


_ARCHIVE = r"(?s)\A(?:PK\x03\x04|\x1f\x8b|.{257}ustar)"
_MARKDOWN = r"(?mi)^ *\|?(?: *:?-+:? *\|)+ *:?-+:? *\|? *$|<table\b"
_LATEX = r"(?m)\\begin ?\{(?:tabular|longtable|tblr|NiceTabular|document)|&[^&\n]*\\\\ *$"
_EVERY_EVAL_EVER = r'(?s)\A\s*[\[{](?=.*"schema_version"\s*:)(?=.*"evaluation_results"\s*:)'
_MODEL_CARD = r"\A\s*---[ \t]*\n(?=(?:(?!---).*\n)*+---)(?:(?!---).*\n)*?model[-_]index:"
_HUB_YAML = r"\A(?:(?:#.*|---)?\n)*+(?:model[-_]index|- +dataset):"
# An indented field, and no line but fields, items and comments.
_YAML_RECORDS = r"\A(?=(?s:.*?)\n +\w[^:\n]*: )(?: *+(?:#.*|---|- .*|[^\s:][^:\n]*+:(?: .*)?)?(?:\n|\Z))++\Z"
_INSPECT_ARCHIVE = r"(?s)\APK\x03\x04.*(?:_journal/start|summaries)\.json"
_HARNESS_RESULTS = r'(?s)\A\s*\{.*"(?:n-shot|bootstrap_iters|task_version)"\s*:'

FORMATS = (
    Format("pdf:read_pdf", (".pdf",), r"(?s)\A(?:%PDF-|.{1,1024}%PDF-\d\.\d[\r\n])", "pages"),
    Format("xlsx:read_xlsx", (".xlsx", ".xlsm"), r"(?s)\APK\x03\x04.*xl/workbook\.xml", "container"),
    Format("harness_results:read_inspect_archive", (".eval",), _INSPECT_ARCHIVE, "container"),
    Format("archived:read_archive", (".gz", ".tgz", ".tar", ".zip"), _ARCHIVE, "container"),
    Format("every_eval_ever:read_every_eval_ever", (".json", ".jsonl", ".ndjson"), _EVERY_EVAL_EVER),
    Format("harness_results:read_harness_results", (".json",), _HARNESS_RESULTS),
    Format("built_table:read_built_table", (".json",), r'\A\s*\{\s*"format"\s*:\s*"scoretrace-table/1"'),
    Format("records:read_records", (".json", ".jsonl", ".ndjson"), r'\A\s*(?:\{\s*"|\[\s*[\[{]\s*["\[{])'),
    Format("html:read_html", (".html", ".htm", ".xhtml"), r"(?i)\A\s*<(?:!doctype html|html|\?xml|meta)"),
    Format("hugging_face:read_model_card", (".md", ".markdown"), _MODEL_CARD),
    Format("hugging_face:read_hub_yaml", (".yaml", ".yml"), _HUB_YAML),
    Format("markdown:read_markdown", (".md", ".markdown", ".mdx"), _MARKDOWN),
    Format("latex.document:read_latex", (".tex", ".ltx"), _LATEX),
    Format("records:read_yaml_records", (".yaml", ".yml"), _YAML_RECORDS),
    Format("delimited:read_delimited", (".csv", ".tsv", ".tab"), r"(?i)\Asep=.\n"),
    Format("plain_text:read_plain_text", (".csv", ".tsv", ".tab"), r""),
)

_UNREADABLE = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx without a password, or as CSV",
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis": "an OpenDocument file. Save it as .xlsx or CSV",
    rb"PK\x03\x04.*word/document\.xml": "a Word file. Save it as PDF or HTML, or paste the table",
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP": "a picture. Paste the table as text",
    rb"version https://git-lfs": "a Git LFS pointer. Download the file that it points to",
}
# A whole document in one code fence, as chat programs copy it.
_FENCED = re.compile(r"\s*```\w*\n([^`]*)```\s*")
_DECLARED_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)
_HUB_ID = re.compile(r"huggingface\.co/(?!(?:collections|datasets|spaces|papers|docs|blog|front)/)([\w.-]+/[\w.-]*\w)")
_MOST_HUB_IDS = 500


def read_document(data: bytes, name: str, *, encoding: str | None = None, progress: Progress | None = None) -> Reading:
    """All tables of a document. `name` is its file name, and may be empty for pasted text."""
    check_document_size(len(data))
    if not data.strip():
        raise BadInput("The document is empty.")
    for signature, kind in _UNREADABLE.items():
        if re.match(signature, data, re.DOTALL):
            raise BadInput(f"This is {kind}.")
    binary = next((f for f in FORMATS if f.takes != "text" and re.match(f.signature.encode(), data)), None)
    try:
        if binary is None:
            reading = _read_text(_decode(data, encoding), name.lower())
        else:
            reading = _reader(binary)(data, progress if binary.takes == "pages" else encoding)
    except RecursionError:
        raise OverLimit("The document is nested too deeply to be read.") from None
    check_cell_count(sum(len(row) for table in reading.tables for row in table.rows))
    _doubt_struck_figures(reading)
    if not (binary and binary.takes == "pages"):
        _tell_labels_apart(reading)
        if progress:
            progress(1, 1)
    return reading


def _reader(format: Format) -> Callable[..., Reading]:
    return resolve_name(f"{__name__}.{format.reader}")


def _decode(data: bytes, encoding: str | None) -> Decoded:
    decoded = decode(data, encoding)
    if decoded.guessed and (declared := _DECLARED_CHARSET.search(data, 0, 4096)):
        with suppress(BadInput):
            # Browsers read both of these as Windows-1252.
            return decode(data, re.sub(r"(?i)^(iso-8859-1|us-ascii)$", "windows-1252", declared[1].decode()))
    return decoded


def _read_text(decoded: Decoded, name: str) -> Reading:
    text = decoded.text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    text_formats = [format for format in FORMATS if format.takes == "text"]
    by_name = [format for format in text_formats if name.endswith(format.suffixes)]
    by_content = next(format for format in text_formats if re.search(format.signature, text))
    # A file may be misnamed, so its content has the second try.
    for format in dict.fromkeys([*by_name, by_content]):
        reading = _reader(format)(text)
        if reading.tables or (by_content is text_formats[-1] and format in by_name[-1:]):
            break
    if not reading.tables and name.endswith(tuple(s for f in FORMATS if f.takes != "text" for s in f.suffixes)):
        raise BadInput(f"The file is named {name[name.rfind('.') :]}, but holds text with no table. Download it again.")
    reading.hub_ids = list(dict.fromkeys(_HUB_ID.findall(text)))[:_MOST_HUB_IDS]
    if decoded.guessed:
        reading.doubts.append(
            f"The encoding was guessed to be {decoded.encoding}. If names look wrong, choose another."
        )
    return reading


def _doubt_struck_figures(reading: Reading) -> None:
    for table in reading.tables:
        if count := sum(STRUCK in cell.text and not cell.spanned for row in table.rows for cell in row):
            cells = "1 cell" if count == 1 else f"{count:,} cells"
            table.doubts.append(f"Figures that are struck out are left out of the scores, in {cells}.")


def _tell_labels_apart(reading: Reading) -> None:
    """Without page numbers, the label alone says which table a score came from."""
    seen: Counter[str] = Counter()
    for table in reading.tables if len(reading.tables) > 1 else ():
        label = table.label or "Untitled table"
        seen[label] += 1
        table.label = label if seen[label] == 1 else f"{label} ({seen[label]})"
