"""From verdicts to scores: pass@k, majority vote, and either for each group of problems."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from evaluator.scorers.statistics import Estimate, estimate, estimate_of_scores
from evaluator.scorers.verdicts import Count, Outcome, Reason, Verdict, count


@dataclass
class Tally:
    """One rule set's counts for each problem so far, and why answers did not pass."""

    counts: list[Count] = field(default_factory=list)
    reasons: Counter[str] = field(default_factory=Counter)
    unscored: int = 0
    # For each problem whose answers were given, the chance that their majority is right.
    votes: list[float] = field(default_factory=list)

    def add(self, verdicts: Sequence[Verdict], answers: Sequence[str] = ()) -> None:
        self.counts.append(count(verdicts))
        self.reasons.update(str(verdict.reason) for verdict in verdicts if verdict.reason)
        self.unscored += sum(verdict.outcome is Outcome.UNSCORED for verdict in verdicts)
        if len(answers) == len(verdicts) > 1:
            self.votes.append(_vote(answers, verdicts))

    def of(self, places: Sequence[int]) -> Self:
        """The counts and votes of some of its problems."""
        votes = [self.votes[at] for at in places] if len(self.votes) == len(self.counts) else []
        return type(self)([self.counts[at] for at in places], unscored=self.unscored, votes=votes)


def _vote(answers: Sequence[str], verdicts: Sequence[Verdict]) -> float:
    """Right answers vote together, wrong ones by their text, and missing or refused ones not at all. Ties share."""
    right = sum(verdict.passed for verdict in verdicts)
    pairs = zip(answers, verdicts, strict=True)
    texts = ("".join(a.split()).casefold() for a, v in pairs if not v.passed and v.reason is not Reason.REFUSED)
    wrong = list(Counter(filter(None, texts)).values())
    return 1 / (1 + wrong.count(right)) if right and right >= max(wrong, default=0) else 0.0


@dataclass(frozen=True)
class Metric:
    """pass@k, or without a `k` the majority vote of all of a problem's samples.

    `slug` is that of the catalogue's measure. It may hold `{subset}`, `{samples}`, and with `by`, `{group}`.
    """

    slug: str
    k: int | None = 1
    # The rule set, where it is not the one that was asked for.
    rules: str = ""
    # A shown field, such as a subject. There is then a score for each of its values.
    by: str = ""

    @property
    def is_plain(self) -> bool:
        """Whether it is pass@k over all problems, which is what a board takes."""
        return self.k is not None and not self.rules and not self.by

    def named(self, subset: str = "", group: str = "", samples: int = 0) -> str:
        return group_slug(self.slug.format(subset=subset, group=group, samples=samples))

    def scores(self, tally: Tally, subset: str = "", groups: Sequence[str] = ()) -> dict[str, Estimate]:
        """By slug, leaving out what is undefined. `groups` has each problem's value of `by`."""
        places: dict[str, list[int]] = {}
        for at, group in enumerate(groups):
            places.setdefault(group_slug(group), []).append(at)
        parts = {group: tally.of(places[group]) for group in sorted(places)} if self.by else {"": tally}
        return {
            self.named(subset, group, part.counts[0].counted): found
            for group, part in parts.items()
            if (found := self._estimate(part))
        }

    def _estimate(self, tally: Tally) -> Estimate | None:
        if self.k is not None:
            return estimate(tally.counts, self.k)
        is_whole = len(tally.votes) == len(tally.counts) and len({found.counted for found in tally.counts}) == 1
        return estimate_of_scores(100 * vote for vote in tally.votes) if is_whole and not tally.unscored else None


def group_slug(text: str) -> str:
    """Spellings that differ in case or spacing are one group. Signs stay, since C, C++ and C# are three."""
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFC", text).lower()).strip("-")


ACCURACY = Metric("accuracy")
MAJORITY_VOTE = Metric("majority-at-{samples}", k=None)


def pass_at(k: int, prefix: str = "", rules: str = "") -> Metric:
    return Metric(f"{prefix}pass-at-{k}", k, rules)
