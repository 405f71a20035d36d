"""Advice on a stored draft: asking for it in a job, refusing a change, and forgetting it all."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from ingest.advice.asking import advice_on, site_adviser, unadvised
from ingest.apps import ADVISE
from ingest.drafts.saving import editing
from ingest.drafts.workbench import Workbench
from ingest.models import Draft
from jobs.attempts import Attempt
from jobs.control import cancel, enqueue
from jobs.models import Job

_CHANGE = re.compile(r"advice-(\d{1,6})-(\d{1,3})", re.ASCII)


def job_of(draft: Draft) -> Job | None:
    return draft.job if draft.job and draft.job.kind == ADVISE else None


def start_advising(draft: Draft, *, by: str) -> None:
    """A second click starts no second job, since each request may cost money."""
    site_adviser()
    with editing(draft):
        draft.refresh_from_db(fields=["job"])
        if not (draft.job and draft.job.is_active):
            draft.job = enqueue(ADVISE, by=by, page=f"{draft.get_absolute_url()}advice/", draft_id=draft.pk)
            draft.save(update_fields=["job"])


def advise_in_job(attempt: Attempt, draft_id: int) -> None:
    draft = Draft.objects.filter(pk=draft_id).first()
    if draft is None:
        return
    bench = Workbench(draft)
    batches = unadvised(bench)
    for done, numbers in enumerate(batches):
        waiting = partial(attempt.progress, done, len(batches), "Requests answered")
        advice = advice_on(bench, numbers, site_adviser(waiting))
        with attempt.writing(), editing(draft) as choices:
            choices["advice"] = advice | choices.get("advice", {})


def save_refusals(draft: Draft, posted: Mapping[str, Any]) -> None:
    if not (fields := list(filter(None, map(_CHANGE.fullmatch, posted)))):
        return
    with editing(draft) as choices:
        for field in fields:
            for change in choices.get("advice", {}).get(field[1], [])[int(field[2]) :][:1]:
                change["refused"] = bool(posted[field[0]])


def forget_advice(draft: Draft) -> None:
    with editing(draft) as choices:
        if (job := job_of(draft)) and job.is_active:
            cancel(job)
        choices["advice"] = {}
