"""Advice on a stored draft: asking for it in a job, refusing a change, and forgetting it all."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy, deepcopy
from functools import partial
from typing import Any

from django.db import transaction

from ingest.advice.asking import Stored, advice_on, site_adviser, unadvised
from ingest.advice.decisions import carry_decisions, yielding_to_decisions
from ingest.apps import ADVISE
from ingest.drafts.saving import editing
from ingest.drafts.workbench import Workbench
from ingest.models import Draft
from inputs.errors import BadInput
from jobs.attempts import Attempt
from jobs.control import cancel, enqueue, retry
from jobs.models import Job

_CHANGE = re.compile(r"advice-(\d{1,6})-(\d{1,3})", re.ASCII)


def job_of(draft: Draft) -> Job | None:
    return draft.job if draft.job and draft.job.kind == ADVISE else None


def start_advising(draft: Draft, *, by: str) -> None:
    """A second click starts no second job, since each request may cost money."""
    site_adviser()
    with editing(draft):
        draft.refresh_from_db(fields=["job"])
        if (job := job_of(draft)) and job.status in Job.STOPPED:
            # Beside a new job, the old one could still be retried from another page.
            retry(job)
        elif not (draft.job and draft.job.is_active):
            draft.job = enqueue(ADVISE, by=by, page=f"{draft.get_absolute_url()}advice/", draft_id=draft.pk)
            draft.save(update_fields=["job"])


def advise_in_job(attempt: Attempt, draft_id: int) -> None:
    """Each request may take minutes, in which the draft may be edited, read again or recorded."""
    own = Draft.objects.filter(pk=draft_id, job=attempt.job)
    draft = own.first()
    batches = unadvised(Workbench(draft)) if draft else []
    for done, batch in enumerate(batches):
        if (draft := own.first()) is None:
            return
        bench = Workbench(draft)
        if not (numbers := [number for number in batch if number in bench.chosen]):
            continue
        waiting = partial(attempt.progress, done, len(batches), "Requests answered")
        advice = advice_on(bench, numbers, site_adviser(waiting))
        with attempt.writing():
            if (fresh := own.select_for_update().first()) is None:
                return
            if fresh.reading != draft.reading:
                raise BadInput("The document was read again while the adviser was asked, so its reply was not used.")
            with _editing_advice(fresh) as stored:
                stored |= yielding_to_decisions(advice, Workbench(fresh)) | stored


def save_refusals(draft: Draft, posted: Mapping[str, Any]) -> None:
    """`draft` stays as its page showed it, or the suggestions in the rest of a form would be taken for edits."""
    if not (fields := list(filter(None, map(_CHANGE.fullmatch, posted)))):
        return
    with _editing_advice(copy(draft)) as stored:
        for field in fields:
            for change in stored.get(field[1], [])[int(field[2]) :][:1]:
                if change.get("refused", False) != bool(posted[field[0]]):
                    change["refused"] = bool(posted[field[0]])


def forget_advice(draft: Draft) -> None:
    with transaction.atomic():
        # The job is locked before the draft, as its worker does it. It may have ended by now.
        if (job := job_of(draft)) and job.is_active:
            with suppress(BadInput):
                cancel(job)
        with _editing_advice(draft) as stored:
            stored.clear()


@contextmanager
def _editing_advice(draft: Draft) -> Iterator[Stored]:
    with editing(draft) as choices:
        before, after = copy(draft), copy(draft)
        before.choices, after.choices = deepcopy(choices), choices
        yield choices.setdefault("advice", {})
        if choices.get("names") and choices["advice"] != before.choices.get("advice", {}):
            choices["names"] = carry_decisions(Workbench(before), Workbench(after))
