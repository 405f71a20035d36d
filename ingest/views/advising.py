"""The adviser's page of a draft: asking it, and its changes."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from ingest.advice.asking import unadvised
from ingest.advice.drafts import forget_advice, job_of, save_refusals, start_advising
from ingest.advice.prompts import MOST_CELLS
from ingest.views.advised_changes import changes_of
from ingest.views.steps import autosaved, open_bench, render_step
from inputs.errors import BadInput


def advice(request: HttpRequest, pk: int) -> HttpResponse:
    bench = open_bench(pk)
    draft = bench.draft
    if not bench.chosen:
        return redirect(draft)
    if request.method == "POST":
        try:
            if "ask" in request.POST:
                start_advising(draft, by=request.user.get_username())
            elif "forget" in request.POST:
                forget_advice(draft)
            else:
                save_refusals(draft, request.POST)
        except BadInput as error:
            messages.error(request, str(error))
        return autosaved(request, {}) or redirect(request.path)
    reviewed = [number for number in bench.chosen if bench.advice(number) is not None]
    waiting = [number for batch in unadvised(bench) for number in batch]
    return render_step(
        request,
        bench,
        "advice",
        0,
        job=job_of(draft),
        tables=[(number, bench.labels[number - 1], changes_of(bench, number)) for number in reviewed],
        waiting=[bench.labels[number - 1] for number in waiting],
        unsent=[bench.labels[number - 1] for number in bench.chosen if number not in (*reviewed, *waiting)],
        most_cells=MOST_CELLS,
    )
