"""Scores unedited suggestions against reviewed mappings: python -m benchmarks.suggestions FOLDER [SOURCE ...]

FOLDER holds the documents, which are found by their hashes. Each reviewed score is one cell. It is fully right if its
model, measure and configuration are; a cell that was not suggested at all is missed, and is wrong in all three. A new
model or measure is right if its proposed name resolves, in the bundled registries, to the reviewed one, and that one
was not known already. It is right but for its name if it gathers exactly that one's cells under another name.

For a fair figure, give `--registry` the registries as they were before the documents were reviewed. `--unrecorded`
imitates that for any source, which serves to tune the rules on and gives no fair figure.
"""

import argparse
import hashlib
import itertools
import os
import pickle
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import django

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "scoretrace.settings")
django.setup()

from benchmarks.suggestion_verdicts import Verdict, configuration_of, judge
from benchmarks.unrecorded import record_of, uses_of, without_source
from ingest.advice.asking import Ask, advised, site_adviser
from ingest.bundled.files import read_registries, read_report, report_paths
from ingest.drafts.names import NEW
from ingest.drafts.unaided import unaided_bench
from ingest.importing import NamedFile
from ingest.readers import read_document
from ingest.suggesting.advice import SETUP
from ingest.tables import Reading
from inputs.errors import BadInput

GOAL_RIGHT, GOAL_CAUGHT, GOAL_MARKED = 0.95, 0.90, 0.15


def count(verdict: Verdict, counts: Counter[str]) -> None:
    meant = verdict.suggested
    is_marked = meant is not None and meant.is_unsure
    counts.update(
        cells=1,
        missed=meant is None,
        model=verdict.model,
        measure=verdict.measure,
        configuration=verdict.configuration,
        right=verdict.is_right,
        renamed=verdict.is_right_but_for_names,
        misplaced_caught=is_marked and not verdict.is_right_but_for_names,
        marked=is_marked,
        caught=is_marked and not verdict.is_right,
    )
    for fact in SETUP if meant else ():
        assert meant
        wanted, got = verdict.reviewed.facts.get(fact), meant.facts.get(fact)
        counts["setup reviewed"] += wanted is not None
        counts["setup proposed"] += got is not None
        counts["setup right"] += wanted is not None and got is not None and float(got) == wanted


def faults(verdict: Verdict) -> Iterator[str]:
    """What is wrong with one cell's suggestion, or why it is unsure although it is right."""
    if not (meant := verdict.suggested):
        yield f"missed   {verdict.table}"
        return
    state, reviewed = "unsure" if meant.is_unsure else "sure", verdict.reviewed.facts
    for kind, name, is_right in (("model", meant.model, verdict.model), ("measure", meant.measure, verdict.measure)):
        proposal = " / ".join(filter(None, map(name.facts.get, ("name", "benchmark", "subset", "metric"))))
        if not is_right:
            taken_for = f"a new {proposal}" if name.choice == NEW else name.choice or "nothing"
            yield f"{state:9}“{name.printed}” is {reviewed[kind]}, and was taken for {taken_for}"
    if not verdict.configuration:
        wanted, got = configuration_of(reviewed, ""), configuration_of(meant.facts, "")
        yield f"{state:9}“{meant.model.printed}” has {wanted}, and got {got}"
    if verdict.is_right:
        yield from (f"right    {doubt}" for doubt in meant.doubts)
        yield from (f"right    “{name.printed}”: {name.doubt}" for name in (meant.model, meant.measure) if name.doubt)


def summary(counts: Counter[str]) -> str:
    def share(part: str, whole: int) -> str:
        return f"{counts[part] / whole if whole else 0:6.1%}  ({counts[part]:,} of {whole:,})"

    cells, documents = counts["cells"], counts["documents"]
    lines = {
        "model right": share("model", cells),
        "measure right": share("measure", cells),
        "configuration right": share("configuration", cells),
        "all three right": f"{share('right', cells)}  goal: {GOAL_RIGHT:.0%}",
        "wrong ones marked unsure": f"{share('caught', cells - counts['right'])}  goal: {GOAL_CAUGHT:.0%}",
        "all cells marked unsure": f"{share('marked', cells)}  goal: under {GOAL_MARKED:.0%}",
        "right, but for a new thing's name": share("renamed", cells),
        "the others marked unsure": share("misplaced_caught", cells - counts["renamed"]),
        "missed": share("missed", cells),
        "suggested, but left out in review": f"{counts['unreviewed']:,} more cells of the reviewed tables",
        "reviewed setup facts proposed": share("setup right", counts["setup reviewed"]),
        "proposed setup facts as reviewed": share("setup right", counts["setup proposed"]),
        "organisation right": f"{share('organisation right', documents)}  proposed: {counts['organisation proposed']}",
        "date right, to the month": f"{share('published right', documents)}  proposed: {counts['published proposed']}",
    }
    return "\n".join(f"{name:35}{value}" for name, value in lines.items())


def _reading(file: NamedFile, sha256: str, cache: Path | None) -> Reading:
    kept = cache / f"{sha256}.pickle" if cache else None
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    reading = read_document(file.data, file.name)
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(reading))
    return reading


def _kept_adviser(folder: Path, slug: str) -> Ask:
    """Asks only for the replies that the folder lacks. Without an adviser, it leaves the prompt there."""
    numbers = itertools.count(1)

    def ask(prompt: str) -> str:
        kept = folder / f"{slug}-{next(numbers)}.reply"
        if not kept.exists():
            folder.mkdir(parents=True, exist_ok=True)
            kept.with_suffix(".prompt").write_text(prompt, encoding="utf-8")
            kept.write_text(site_adviser()(prompt), encoding="utf-8")
        return kept.read_text(encoding="utf-8")

    return ask


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the documents")
    parser.add_argument("sources", nargs="*", help="slugs; without any, every report whose document is in the folder")
    parser.add_argument("--registry", type=Path, default=ROOT / "fixtures", help="what suggestions may use")
    parser.add_argument("--reports", type=Path, default=ROOT / "fixtures/reports", help="the reviewed mappings")
    parser.add_argument("--cache", type=Path, help="a folder of your own to keep readings in between runs")
    parser.add_argument("--faults", action="store_true", help="list what is wrong, and what is right but unsure")
    parser.add_argument("--unrecorded", action="store_true", help="hide from each document what only its source uses")
    parser.add_argument("--advice", type=Path, help="ask the adviser too, and keep prompts and replies in this folder")
    options = parser.parse_intermixed_args()
    known, full = (read_registries(folder).as_registry() for folder in (options.registry, ROOT / "fixtures"))
    if not known.models:
        sys.exit(f"{options.registry} holds no registries: it needs models/, benchmarks/ and organisations.yaml.")
    paths = {path.stem: path for path in sorted(options.reports.rglob("*.yaml"))}
    if unknown := set(options.sources) - paths.keys():
        sys.exit(f"{options.reports} has no report of {', '.join(sorted(unknown))}.")
    documents = {hashlib.sha256(p.read_bytes()).hexdigest(): p for p in options.folder.rglob("*") if p.is_file()}
    uses = {path.stem: uses_of(read_report(path).report) for path in report_paths(options.registry)}
    total: Counter[str] = Counter()
    for slug in options.sources or paths:
        report = read_report(paths[slug]).report
        if not report.source or report.source.sha256 not in documents:
            print(f"{slug:45}its document is not in the folder")
            continue
        file, counts = NamedFile.read(documents[report.source.sha256]), Counter(documents=1)
        listed: Counter[str] = Counter()
        others, registry = [used for other, used in uses.items() if other != slug], known
        if options.unrecorded and slug in uses:
            registry = without_source(known, uses[slug], others)
            # A maker's card and report print the same tables, which no unseen document could count on.
            others = [used for used in others if used.organisation != uses[slug].organisation]
        reading = _reading(file, report.source.sha256, options.cache)
        bench = unaided_bench(file, reading, registry=registry, record=record_of(others))
        if options.advice:
            try:
                bench = advised(bench, _kept_adviser(options.advice, slug))
            except BadInput as error:
                print(f"{slug:45}is judged without advice. {error}")
        for verdict in judge(report, bench, full, counts):
            count(verdict, counts)
            listed.update(faults(verdict) if options.faults else ())
        print(f"{slug:45}{counts['cells']:6,} cells {counts['right']:6,} right {counts['marked']:6,} unsure")
        for fault, cells in listed.most_common():
            print(f"{cells:8,} {fault}")
        total.update(counts)
    if not total["cells"]:
        sys.exit(f"No document of a reviewed report is in {options.folder}.")
    print(f"\n{total['documents']} documents\n{summary(total)}")
    cells, wrong = total["cells"], total["cells"] - total["right"]
    met = total["right"] >= GOAL_RIGHT * cells and total["caught"] >= GOAL_CAUGHT * wrong
    return 0 if met and total["marked"] < GOAL_MARKED * cells else 1


if __name__ == "__main__":
    sys.exit(main())
