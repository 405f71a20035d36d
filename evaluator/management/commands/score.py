import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandParser
from django.db import transaction

from catalog.commands import SiteCommand
from evaluator.answers.batches import AnswerFile
from evaluator.answers.harnesses import MAX_LOG_BYTES
from evaluator.answers.harnesses.logs import HarnessLog
from evaluator.answers.reading import read_file
from evaluator.benchmarks.declaration import Benchmark
from evaluator.benchmarks.registry import DEFAULT, PRACTICE
from evaluator.datasets.finding import find_benchmark
from evaluator.datasets.loading import load_dataset
from evaluator.datasets.recognising import naming_mix_ups
from evaluator.management.terminal import BENCHMARK_HELP, progress_bar
from evaluator.models import Release, Run
from evaluator.runs.judging import judging
from evaluator.runs.results import Result, means_of, write_percent
from evaluator.runs.submissions import Submission, batch_in, read_batched, read_submitted, subset_and_task, task_in_name
from evaluator.scorers.scorer import Judged
from inputs.errors import BadInput

if TYPE_CHECKING:
    from evaluator.runs.creating import Specification

BY = "the score command"
_RUN_FLAGS = {
    "model": "its name, slug or alias in the catalogue",
    "prompting": "direct or cot",
    "thinking_mode": "thinking or non-thinking",
    "effort": "reasoning effort",
    "tools": "what the model could use",
    "scaffold": "the agent that ran the model",
    "quantisation": "such as int4",
    "variant": "any other label that splits a row",
    "temperature": "decides which pass@k a board gets",
    "pass_at": "the k of the pass@k that a board gets, in place of the temperature's",
    "top_p": "from 0 to 1",
    "shots": "examples in the prompt",
    "harness": "what generated the answers",
    "notes": "shown with the setup",
    "answers_by": "who generated the answers",
    "answers_url": "where they are published",
    "checks": "the id of the reported observation that the run checks",
}


class Command(SiteCommand):
    help = "Scores a file of answers, or another harness's log. It stores no run and publishes nothing unless asked."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="a submission, a scored file, a log, or a folder of all")
        parser.add_argument("--generations_path", type=Path, metavar="FILE", help="the same, as the official script")
        parser.add_argument(
            "--task", "--mode", help="where there are several; by default, the one in the log or the file's name"
        )
        parser.add_argument("--rules", help="the rule set; by default, the one that ranks the boards")
        parser.add_argument("--benchmark", metavar="SLUG", default=DEFAULT, help=BENCHMARK_HELP)
        parser.add_argument("--language", "--subset", dest="subset", default="", help="where the benchmark has several")
        parser.add_argument(
            "--practice",
            action="store_const",
            dest="benchmark",
            const=PRACTICE,
            help="use the built-in practice set, and without a file its example answers",
        )
        parser.add_argument("--extractor", metavar="NAME", help="cuts the answers from whole replies")
        parser.add_argument("--k", type=int, action="append", default=[], help="also give pass@K; may be repeated")
        parser.add_argument("--partial", action="store_true", help="score just the problems in the file")
        parser.add_argument("--no-cache", action="store_true", help="neither read nor write cached verdicts")
        parser.add_argument("--json", action="store_true", help="print the scores and every verdict as JSON")
        parser.add_argument(
            "--output", "--scored_results_path", type=Path, metavar="FILE", help="write the official scored format"
        )
        storing = parser.add_argument_group("storing a run")
        storing.add_argument("--store", action="store_true", help="keep it as a run that staff can see")
        storing.add_argument("--publish", action="store_true", help="store it, and put it on its board")
        storing.add_argument("--anyway", action="store_true", help="publish it even if it looks like a mistake")
        storing.add_argument("--new-model", action="store_true", help="add the model if the catalogue lacks it")
        for name, meaning in _RUN_FLAGS.items():
            storing.add_argument(f"--{name.replace('_', '-')}", help=meaning)

    def needs_catalogue(self, options: dict[str, Any]) -> bool:
        return options["store"] or options["publish"]

    def handle(self, *args: Any, **options: Any) -> None:
        benchmark = find_benchmark(options["benchmark"])
        if any(k < 1 for k in options["k"]):
            raise BadInput("--k must be 1 or more.")
        path = self._file(benchmark, options)
        subset, task = benchmark.subset_named(options["subset"]), options["task"] or ""
        options["rules"] = options["rules"] or benchmark.ranking_rules
        data = b"" if benchmark.subsets and path.is_dir() else read_file(path, MAX_LOG_BYTES)
        if batch := batch_in(benchmark, data or path, subset, task):
            self._score_batch(benchmark, batch, options)
            return
        with naming_mix_ups(benchmark, data):
            log = benchmark.files.read_log(data, path.name)
            subset, task = subset_and_task(benchmark, path.name, subset, task)
            task = task or (log and log.task) or self._task_named_by(path, benchmark)
            benchmark.check_choice(task, subset, options["rules"])
        if (output := options["output"]) and (output.is_dir() or not output.parent.is_dir()):
            raise BadInput(f"{output} cannot be written: name a file in a folder that exists.")
        release = load_dataset(benchmark, say=self._say)
        submission = read_submitted(
            data, log, release, task, subset, partial=options["partial"], extractor=options["extractor"]
        )
        file = AnswerFile(subset, task, path.name, data)
        specification = _specify(options, file, log)
        result, judged = self._score(release, file, submission, options)
        if output:
            output.write_bytes(benchmark.files.write_scored(submission.answers, result.verdicts))
        if specification:
            result.run = _store(specification, submission, judged, options)
        self.stdout.write(json.dumps(result.as_json()) if options["json"] else "\n".join(result.lines()))

    def _score_batch(self, benchmark: Benchmark, files: list[AnswerFile], options: dict[str, Any]) -> None:
        benchmark.check_choice(files[0].task, files[0].subset, options["rules"])
        if single := [name for name in ("output", "checks", "extractor") if options[name]]:
            raise BadInput(f"--{single[0]} is for one file, not for a folder or an archive.")
        release = load_dataset(benchmark, say=self._say)
        # Every file is read before the first is scored, which can take an hour.
        read = [(f, read_batched(f, release, partial=options["partial"]), _specify(options, f, None)) for f in files]
        results = []
        for file, submission, specification in read:
            result, judged = self._score(release, file, submission, options)
            if specification and not (options["publish"] and result.tally.unscored):
                result.run = _store(specification, submission, judged, options, keep_doubted=True)
            results.append(result)
            if not options["json"]:
                self.stdout.write("\n".join(result.lines()))
        self._write_batch(benchmark, results, options["json"])
        held = [str(one.run.pk) for one in results if one.run and not one.run.is_published]
        if options["publish"] and held:
            raise BadInput(
                f"These runs look like mistakes, and are stored but not published: {', '.join(held)}. "
                "Publish them on their pages, or with --anyway."
            )

    def _write_batch(self, benchmark: Benchmark, results: list[Result], as_json: bool) -> None:
        means = means_of(results)
        if as_json:
            self.stdout.write(json.dumps({"means": means, "results": [result.as_json() for result in results]}))
            return
        for task, mean in means.items():
            undefined = f"undefined: it needs all {len(benchmark.subsets)} {benchmark.subset_word}s, whole and scored"
            self.stdout.write(
                f"Mean, {benchmark.tasks[task]}: {undefined if mean is None else write_percent(mean) + '%'}"
            )

    def _score(
        self, release: Release, file: AnswerFile, submission: Submission, options: dict[str, Any]
    ) -> tuple[Result, Judged]:
        benchmark, answers, rules = release.declaration, submission.answers, options["rules"]
        for warning in (warnings := benchmark.files.warnings(file.task, answers)):
            self._say(warning)
        needed = {rules, *(metric.rules for metric in benchmark.tasks[file.task].metrics)}
        rule_sets = [name for name in benchmark.rule_sets if name in needed or options["store"] or options["publish"]]
        with (
            progress_bar("Scoring distinct answers", options["verbosity"] > 0) as show,
            judging(release, file.subset, use_cache=not options["no_cache"]) as judge,
        ):
            judged = judge.judge(file.task, answers, rule_sets, show)
        result = Result(release, file.task, file.subset, rules, answers, judged, warnings, ks=options["k"])
        if submission.logged:
            result.describe(submission.logged.transcript)
        for warning in result.all_warnings()[len(warnings) :]:
            self._say(warning)
        return result, judged

    def _say(self, line: str) -> None:
        self.stderr.write(line, str)

    def _file(self, benchmark: Benchmark, options: dict[str, Any]) -> Path:
        if options["file"] and options["generations_path"]:
            raise BadInput("Name the file once: either alone or after --generations_path.")
        if path := options["file"] or options["generations_path"]:
            return path
        options["task"] = options["task"] or next(iter(benchmark.tasks))
        if not benchmark.files.example:
            raise BadInput("Name a file of answers, or try the built-in ones: `scoretrace score --practice`.")
        benchmark.check_choice(options["task"], options["subset"])
        path = benchmark.files.example(options["task"])
        self._say(f"Scoring the example answers in {path}")
        return path

    def _task_named_by(self, path: Path, benchmark: Benchmark) -> str:
        if not (task := task_in_name(benchmark, path.name)):
            raise BadInput(f"Say which task the answers are for: --task {' or --task '.join(benchmark.tasks)}.")
        self._say(f"Taking the task, {task}, from the file's name.")
        return task


def _specify(options: dict[str, Any], file: AnswerFile, log: HarnessLog | None) -> "Specification | None":
    if not (options["store"] or options["publish"]):
        if given := [name for name in (*_RUN_FLAGS, "new_model") if options[name]]:
            raise BadInput(f"--{given[0].replace('_', '-')} describes a stored run: add --store or --publish.")
        return None
    # Imported only here, since plain scoring should start quickly.
    from evaluator.runs.forms import SpecificationForm, catalogue_name

    if not (model := options["model"] or (log and catalogue_name(log.model))):
        raise BadInput("Say whose answers these are: --model NAME.")
    said = options | {"model": model, "task": file.task, "subset": file.subset}
    form = SpecificationForm(said, way_to_add="ask to add it")
    return form.specification(file.name, file.data)


def _store(
    specification: "Specification",
    submission: Submission,
    judged: Judged,
    options: dict[str, Any],
    keep_doubted: bool = False,
) -> Run:
    from evaluator.runs.finishing import finish_here
    from evaluator.runs.publishing import publish_run, why_unpublishable

    with transaction.atomic():
        run = submission.store(specification, by=BY, judged=judged)
        finish_here(run)
        if not options["publish"]:
            return run
        if why := why_unpublishable(run, anyway=True):
            raise BadInput(f"{why} Nothing was stored; --store keeps it unpublished.")
        if not (doubt := why_unpublishable(run, anyway=options["anyway"])):
            publish_run(run, by=BY, anyway=True)
        elif not keep_doubted:
            raise BadInput(f"{doubt} Nothing was stored; --store keeps it unpublished, and --anyway publishes it.")
    return run
