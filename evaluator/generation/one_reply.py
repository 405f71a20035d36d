"""One reply from a model on one of the operator's endpoints, through the client that runs use."""

from collections.abc import Callable
from contextlib import closing

from evaluator.answers.thinking import without_thinking
from evaluator.benchmarks.protocols import CHAT, Sampling
from evaluator.generation.client import Client, Request
from evaluator.generation.endpoints import read_endpoints
from evaluator.generation.pacing import Pacing
from inputs.errors import BadInput

_PACING = Pacing(concurrency=1, timeout=900, retries=2)


def ask(endpoints: str, served: str, prompt: str, max_tokens: int, waiting: Callable[[], None]) -> str:
    """`served` is `ENDPOINT/MODEL`, where the endpoint is one of the operator's list."""
    name, _, model = served.partition("/")
    if not (model and (endpoint := read_endpoints(endpoints).get(name))):
        raise BadInput("SCORETRACE_ADVISER must be ENDPOINT/MODEL, with an endpoint that SCORETRACE_ENDPOINTS names.")
    sampling = Sampling("", CHAT, None, None, 1, None, None, max_tokens)
    results = []
    with closing(Client(endpoint, model, sampling, _PACING).ask([Request("", 0, prompt)])) as arriving:
        for arrived in arriving:
            results += arrived
            waiting()
    reply = results[0].reply
    if reply is None:
        raise BadInput(f"{model} gave no reply: {results[0].failure}.")
    if reply.is_truncated or reply.is_refusal:
        raise BadInput(f"{model} gave no whole reply ({reply.finish_reason}). {reply.text[:200]}".strip())
    return without_thinking(reply.text)
