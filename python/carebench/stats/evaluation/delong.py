"""DeLong's interval for an AUC, and the paired test of two (Biometrics 1988;44:837).

A case's placement is the share of cases of the other outcome that it is ranked rightly against,
ties counting half. With m events and n non-events,

    var(AUC) = var(events' placements) / m + var(non-events' placements) / n

and the same holds for a difference of two AUCs, on the differences of their placements.
"""

from dataclasses import dataclass
from typing import Self

from carebench.stats.arrays import Floats, Mask
from carebench.stats.evaluation.discrimination import placements
from carebench.stats.evaluation.estimate import Estimate


@dataclass(frozen=True)
class Placements:
    """One score's placements, for rows that stand for some cases each."""

    events: Floats
    others: Floats
    event_counts: Floats
    other_counts: Floats

    @classmethod
    def of(cls, scores: Floats, is_event: Mask, counts: Floats) -> Self:
        """There must be at least two cases of each outcome."""
        split_counts = counts[is_event], counts[~is_event]
        return cls(*placements(scores[is_event], scores[~is_event], *split_counts), *split_counts)

    def auc(self) -> Estimate:
        return self._estimate(self.events, self.others)

    def gain_over(self, baseline: Self) -> Estimate:
        """This AUC minus that of another score on the same rows."""
        return self._estimate(self.events - baseline.events, self.others - baseline.others)

    def _estimate(self, events: Floats, others: Floats) -> Estimate:
        by_events = Estimate.of_mean(events, self.event_counts)
        by_others = Estimate.of_mean(others, self.other_counts)
        return Estimate(by_events.value, by_events.variance + by_others.variance)
