"""A draft's choices, and changing them one edit at a time.

Version 1 of `Draft.choices` holds, all as text:
  citation   the source's fields; `authors` has one a line
  relation   `new`, `more:<slug>` or `replaces:<slug>`, once a person has chosen
  chosen     the numbers of the tables to import, from 1
  tables     for each table's number, the edits of its plan (ingest/suggesting/plans.py)
  names      for each printed name's key, what was decided of it (ingest/drafts/names.py)
  checked    the keys of the tables' doubts that a person has ticked (ingest/drafts/doubts.py)
  advice     for each table's number, an adviser's changes (ingest/suggesting/advice.py), which are not all text
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from ingest.documents import remove_if_unused
from ingest.models import Draft
from inputs.errors import BadInput
from jobs.control import cancel

GONE = "This draft has been recorded or discarded."


@contextmanager
def editing(draft: Draft) -> Iterator[dict[str, Any]]:
    """The newest choices, to change in place. Edits from two tabs both survive."""
    with transaction.atomic():
        stored = Draft.objects.select_for_update().only("choices", "revision").filter(pk=draft.pk).first()
        if stored is None:
            raise BadInput(GONE)
        yield stored.choices
        draft.choices, draft.revision = stored.choices, stored.revision + 1
        draft.save(update_fields=["choices", "revision", "saved_at"])


def discard(draft: Draft) -> None:
    with transaction.atomic():
        if draft.job and draft.job.is_active:
            cancel(draft.job)
        Draft.objects.filter(pk=draft.pk).delete()
        remove_if_unused(draft.document)
