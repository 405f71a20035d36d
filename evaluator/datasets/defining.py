"""Stores a user's own benchmark, and publishes it. The command and the staff page both come here."""

import hashlib
import unicodedata
from dataclasses import asdict, replace

from django.utils import timezone

from catalog import resolving
from catalog.models import Benchmark, Change, Measure
from catalog.names import make_slug
from catalog.revisions import changing_the_record
from evaluator.benchmarks.declaration import hash_problems
from evaluator.benchmarks.defined.definition import Definition
from evaluator.benchmarks.defined.problems import GROUP, read_problems
from evaluator.benchmarks.registry import BUILT_IN
from evaluator.datasets.finding import defined_releases
from evaluator.datasets.loading import store_problems
from evaluator.models import Release
from evaluator.scorers.metrics import ACCURACY, group_slug
from evaluator.scorers.scorer import Problem
from inputs.errors import BadInput


def define_benchmark(definition: Definition, problems_file: bytes) -> Release:
    """Other problems or another scorer make a new release. An earlier one stays only if it has runs."""
    definition = replace(definition, slug=_slug_of(definition))
    problems = read_problems(definition, problems_file)
    _check_groups(problems, definition.group)
    sha256 = hashlib.sha256(f"{definition.scorer} {hash_problems(problems)}".encode()).hexdigest()
    with changing_the_record():
        current = defined_releases().get(definition.slug)
        if not current or current.is_private:
            _check_is_new(definition.slug, definition.name)
        elif (current.sha256, current.declaration.name) != (sha256, definition.name):
            raise BadInput(
                f"{current.declaration.name} is published, so its name, problems and scorer stay as they are. "
                "Give the new version a name and a slug of its own."
            )
        releases = Release.objects.filter(benchmark=definition.slug)
        releases.filter(runs=None).exclude(sha256=sha256).delete()
        release = releases.filter(sha256=sha256).first() or Release(
            benchmark=definition.slug, revision=sha256[:12], sha256=sha256, is_private=True
        )
        release.definition, release.defined_at = asdict(definition), timezone.now()
        release.licence = definition.licence or release.licence
        release.save()
        if not release.is_loaded:
            store_problems(release, problems)
    return release


def _check_groups(problems: list[Problem], column: str) -> None:
    """A stray full stop, or full-width letters, would split one group's score in two."""
    spellings: dict[str, str] = {}
    for group in dict.fromkeys(problem.shown[GROUP] for problem in problems) if column else ():
        first = spellings.setdefault(group_slug(unicodedata.normalize("NFKC", group).rstrip(".,;:。")), group)
        if group_slug(first) != group_slug(group):
            raise BadInput(
                f"“{column}” has both “{first[:60]}” and “{group[:60]}”. "
                "Spell them alike if they are one group, or further apart if they are two."
            )


def publish_benchmark(slug: str, *, by: str) -> Release:
    """Gives it a page, a board and the problem browser. Its answers stay restricted. Doing it twice changes nothing."""
    with changing_the_record():
        release = _defined(slug)
        if release.is_private:
            definition = Definition(**release.definition or {})
            _check_is_new(slug, definition.name)
            count = release.problems.count()
            facts = {name: getattr(definition, name) for name in ("slug", "name", "description", "licence")}
            benchmark = Benchmark.objects.create(size=f"{count:,} problem{'s' * (count > 1)}", **facts)
            Measure.objects.create(
                benchmark=benchmark,
                slug=ACCURACY.slug,
                name=f"{definition.name} accuracy",
                metric="accuracy",
                minimum=0,
                maximum=100,
                problem_count=count,
            )
            summary = f"Published the benchmark {definition.name}"
            Change.objects.create(kind=Change.Kind.EDIT, summary=summary, made_by=by, benchmark=benchmark)
            Release.objects.filter(pk=release.pk).update(is_private=False)
    return _defined(slug)


def discard_benchmark(slug: str) -> None:
    with changing_the_record():
        if not _defined(slug).is_private:
            raise BadInput("A published benchmark stays on the record.")
        releases = Release.objects.filter(benchmark=slug)
        if releases.exclude(runs=None).exists():
            raise BadInput("This benchmark has runs. Discard them first.")
        releases.delete()


def _defined(slug: str) -> Release:
    if not (release := defined_releases().get(slug)):
        raise BadInput(f"No benchmark “{slug}” was defined here.")
    return release


def _slug_of(definition: Definition) -> str:
    slug = make_slug(definition.slug or definition.name)[:100]
    if not slug or definition.slug not in ("", slug):
        raise BadInput("Give the definition a slug of up to 100 small Latin letters, digits and hyphens.")
    return slug


def _check_is_new(slug: str, name: str) -> None:
    if slug in BUILT_IN or Benchmark.objects.filter(slug=slug).exists():
        raise BadInput(f"This site has a benchmark “{slug}” already. Choose another name, or give another slug.")
    if namesake := resolving.find_benchmark(name):
        raise BadInput(f"“{name}” already means the benchmark {namesake}. Choose another name.")
