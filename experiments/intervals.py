"""Statistics over records: what two models' runs say about the difference between them."""

from collections.abc import Mapping
from statistics import mean, stdev
from typing import NamedTuple

from scipy.special import stdtrit

Scores = Mapping[tuple[int, int | None], float]  # by seed and fold


class Difference(NamedTuple):
    """A mean difference, and half the width of its 95% interval, which one pair cannot give."""

    mean: float
    margin: float | None
    pairs: int

    @property
    def excludes_zero(self) -> bool:
        """Whether the whole interval lies on one side of zero."""
        return self.margin is not None and abs(self.mean) > self.margin


def paired_difference(a: Scores, b: Scores) -> Difference | None:
    """`a - b` with Student's t interval, over the seeds and folds that both have, if any."""
    gaps = [a[key] - b[key] for key in a if key in b]
    if not gaps:
        return None
    n = len(gaps)
    margin = float(stdtrit(n - 1, 0.975)) * stdev(gaps) / n**0.5 if n > 1 else None
    return Difference(mean(gaps), margin, n)
