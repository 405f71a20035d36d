"""Asks the operator's adviser about a draft's tables."""

from collections.abc import Callable, Sequence
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from ingest.advice.prompts import batches_of, prompt_for
from ingest.advice.replies import read_advice
from ingest.drafts.workbench import Workbench
from inputs.errors import BadInput

# Gives the reply to a prompt.
Ask = Callable[[str], str]
# As a draft's choices hold it.
Stored = dict[str, list[dict[str, Any]]]


def site_adviser(waiting: Callable[[], None] = lambda: None) -> Ask:
    """`waiting` is called several times a second until the reply comes, and may raise to give it up."""
    if not settings.ADVISER:
        raise BadInput("This site has no adviser. Set SCORETRACE_ADVISER to ENDPOINT/MODEL.")
    ask = import_string(settings.ADVISER_BACKEND)
    return lambda prompt: ask(settings.ENDPOINTS, settings.ADVISER, prompt, settings.ADVISER_TOKENS, waiting)


def unadvised(bench: Workbench) -> list[list[int]]:
    """The chosen tables that an adviser could still review, for each request."""
    return batches_of(bench, [number for number in bench.chosen if bench.advice(number) is None])


def advice_on(bench: Workbench, numbers: Sequence[int], ask: Ask) -> Stored:
    advice = read_advice(ask(prompt_for(bench, numbers)), bench, numbers)
    return {
        str(number): [change.model_dump(mode="json", exclude_defaults=True) for change in changes]
        for number, changes in advice.items()
    }


def advised(bench: Workbench, ask: Ask) -> Workbench:
    """For a draft that is not stored."""
    parts = [advice_on(bench, numbers, ask) for numbers in unadvised(bench)]
    bench.draft.choices["advice"] = {number: changes for part in parts for number, changes in part.items()}
    return bench.anew()
