"""What an evaluation found: titled tables of plain rows.

A candidate is one version with one method, such as `riley@1 weighted`. Shares and scores are
between 0 and 1, and are None where there is nothing to divide by. A table that does not apply,
or has no rows, is absent.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]
Tables = dict[str, list[Row]]

SETUP = "Set-up"
"""setting, value: the split, the kind of query, the sample and the seed."""

SUMMARY = "Summary"
"""candidate, proteins, coverage, precision, recall, hF, hF_low, hF_high, threshold, hF_at_half,
calibration_error. Hierarchical measures at the best threshold, with hF's 95% interval."""

COMPARISON = "Comparison"
"""candidate, against, measure, difference, low, high: paired 95% intervals against the first."""

CAFA = "CAFA measures"
"""candidate, branch, proteins, Fmax, Fmax_low, Fmax_high, threshold, Smin, roots. Ontologies only;
`roots` is `counted` or `left out`."""

LEVELS = "Accuracy levels"
"""candidate, level, sensitivity, specificity, correctness, underprediction, calls, calls_right.
`level` is high, medium or low; `calls_right` is the share of the calls that are true classes."""

CURVE = "Coverage and precision"
"""candidate, threshold, coverage, precision, recall; by rising threshold."""

CALIBRATION = "Calibration"
"""candidate, confidence (the bin's mean), right (its share of true classes), count."""

BY_CLASS = "By class"
"""candidate, class, name, depth, proteins, called, precision, recall, F1; the largest first."""

BY_IDENTITY = "By identity of the nearest instance"
"""candidate, identity (a range such as `30-40%`, or `no hit`), proteins, coverage, precision,
recall, hF."""

CONFUSIONS = "Confusions"
"""candidate, true, called, count; the commonest first. `true` is `(no class)` for a negative."""

INCONSISTENCY = "Inconsistency"
"""version, check, checked, inconsistent, share: the counts of the 2003 paper's Tables 6 and 7."""

INCONSISTENT_HOMOLOGUES = "Inconsistent homologues"
"""version, protein, name, classes, homologues_class, agreeing, homologues, nearest, identity;
the likeliest mistakes first."""

INCONSISTENT_INSTANCES = "Inconsistent instances"
"""version, protein, name, classes, neighbour, neighbour_classes, similarity, disagreeing,
neighbours; the likeliest mistakes first."""

TWELVE_WAY = "Twelve-way error"
"""term, name, proteins, learner, feature_selection, weighted_interpro, error. The two switches are
booleans. Other methods tried on the same folds have their name as `learner`, and None for both."""


@dataclass(frozen=True)
class Evaluation:
    number: int | None
    """None when it was not stored."""
    title: str
    tables: Mapping[str, list[Row]]
