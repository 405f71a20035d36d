"""Starts a draft and reads its document: at once if that is short, else in a job."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import F

from catalog.identity.registry import Registry
from catalog.identity.setups import Facts
from catalog.resolving import site_registry
from ingest.apps import READ_DOCUMENT
from ingest.citations import Citation, arxiv_id, arxiv_page_url, arxiv_pdf_url, fetch_arxiv_citation
from ingest.documents import content_of, store_document
from ingest.drafts.refusals import discard_if_refused
from ingest.drafts.saving import editing
from ingest.importing import NamedFile
from ingest.models import Draft
from ingest.readers.capped import read_capped
from ingest.readers.stored import reading_to_json
from ingest.suggesting.citing import propose_citation
from ingest.suggesting.vocabulary import Vocabulary
from ingest.tables import Reading
from inputs.addresses import raw_file_url
from inputs.decoding import decode
from inputs.errors import BadInput
from inputs.fetching import fetch_public
from inputs.limits import MAX_DOCUMENT_BYTES
from jobs.attempts import Attempt
from jobs.control import enqueue

READ_AT_ONCE_BYTES = 200_000
_REPORT_FILE = re.compile(
    r"""(?m)\A(?:(?:#.*|---|\s*)\n)*+(?:\{\s*)?["']?(?:format|source|models|benchmarks|tables)["']?:"""
)
_PDF_MADE = re.compile(rb"/CreationDate ?\(D:(20\d\d)(0[1-9]|1[0-2])")
_PROSE_FILES = ("", ".md", ".mdx", ".markdown", ".html", ".htm", ".txt")


def start_from_data(data: bytes, name: str, *, by: str, citation: Facts | None = None) -> Draft:
    """A document that has an open draft leads back to it."""
    with transaction.atomic():
        document = store_document(data, name, by=by)
        if draft := document.drafts.filter(refusal="").first():
            return draft
        choices = {"citation": citation or {}}
        draft = Draft.objects.create(document=document, choices=choices, created_by=by)
    start_reading(draft, by=by)
    discard_if_refused(draft)
    return draft


def start_from_address(address: str, *, by: str, citation: Facts | None = None) -> Draft:
    draft = Draft.objects.create(address=address, choices={"citation": citation or {}}, created_by=by)
    start_reading(draft, by=by)
    return draft


def start_reading(draft: Draft, *, by: str) -> None:
    if draft.document and not draft.document.is_pdf and draft.document.size <= READ_AT_ONCE_BYTES:
        _read(draft, transaction.atomic)
        return
    with transaction.atomic():
        job = enqueue(READ_DOCUMENT, by=by, page=draft.get_absolute_url(), draft_id=draft.pk)
        Draft.objects.filter(pk=draft.pk).update(job=job, reading=None, refusal="")


def read_in_job(attempt: Attempt, draft_id: int) -> None:
    draft = Draft.objects.filter(pk=draft_id).first()
    if draft is None:
        return
    if draft.document is None:
        attempt.progress(step="Fetching the document")
        _fetch(draft, attempt)
    attempt.progress(step="Reading the document")
    _read(draft, attempt.writing, lambda done, total: attempt.progress(done, total, "Pages read"))


def citation_facts(citation: Citation) -> Facts:
    published = citation.published_on.isoformat() if citation.published_on else str(citation.year or "")
    facts = {"title": citation.title[:500], "authors": "\n".join(citation.authors), "url": citation.url[:500]}
    return {key: value for key, value in (facts | {"published": published}).items() if value}


def _fetch(draft: Draft, attempt: Attempt) -> None:
    identifier = arxiv_id(draft.address)
    url = arxiv_pdf_url(identifier) if identifier else raw_file_url(draft.address)
    fetched = fetch_public(url, max_bytes=MAX_DOCUMENT_BYTES)
    cited = {"url": arxiv_page_url(identifier) if identifier else draft.address}
    if identifier:
        # The tables are worth having even while arXiv's catalogue is down.
        with suppress(BadInput):
            cited |= citation_facts(fetch_arxiv_citation(identifier, fetch=fetch_public))
    if url != cited["url"]:
        cited["document_url"] = url[:500]
    with attempt.writing():
        draft.document = store_document(fetched.data, fetched.name, by=draft.created_by)
        with editing(draft) as choices:
            choices["citation"] = cited | choices.get("citation", {})
        draft.save(update_fields=["document"])


def _read(
    draft: Draft,
    writing: Callable[[], AbstractContextManager[Any]],
    progress: Callable[[int, int], None] | None = None,
) -> None:
    assert draft.document
    data = content_of(draft.document)
    found: dict[str, Any] = {"reading": None, "refusal": "", "is_report_file": _is_report_file(data)}
    cited: Facts = {}
    if not found["is_report_file"]:
        try:
            reading = read_capped(data, draft.document.name, encoding=draft.encoding or None, progress=progress)
        except BadInput as error:
            found["refusal"] = str(error).replace("\0", "")
        else:
            found["reading"] = _without_nul(reading_to_json(reading))
            address = draft.address or draft.choices.get("citation", {}).get("url", "")
            cited = cited_by_itself(reading, NamedFile(draft.document.name, data), address, draft.encoding)
    with writing():
        with editing(draft) as choices:
            choices["citation"] = _without_nul(cited) | choices.get("citation", {})
            # It was given on other text.
            choices.pop("advice", None)
        Draft.objects.filter(pk=draft.pk).update(revision=F("revision") + 1, **found)
    draft.refresh_from_db()


def _is_report_file(data: bytes) -> bool:
    with suppress(BadInput):
        start = decode(data[:1_000_000]).text.replace("\r", "")
        return bool(_REPORT_FILE.match(start)) and "scoretrace-report/" in start
    return False


def cited_by_itself(
    reading: Reading, file: NamedFile, address: str = "", encoding: str = "", registry: Registry | None = None
) -> Facts:
    text = ""
    if Path(file.name).suffix.lower() in _PROSE_FILES and not any(table.page for table in reading.tables):
        with suppress(BadInput):
            text = decode(file.data, encoding or None).text
    cited = propose_citation(reading, text, file.name, address, Vocabulary(registry or site_registry()))
    # Most papers print no date, and the file says in which month it was typeset.
    # Its figures are older, and may bring dates of their own.
    made = _PDF_MADE.findall(file.data) if file.data.startswith(b"%PDF") else []
    return ({"published": b"-".join(max(made)).decode()} if made else {}) | cited


def _without_nul(stored: Any) -> Any:
    """PostgreSQL's JSON cannot hold one."""
    if isinstance(stored, str):
        return stored.replace("\0", "")
    if isinstance(stored, dict):
        return {key: _without_nul(value) for key, value in stored.items()}
    return [_without_nul(item) for item in stored] if isinstance(stored, list) else stored
