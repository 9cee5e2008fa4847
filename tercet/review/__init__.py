"""The verdicts of many recordings, added up: histograms, breakdowns, intervals and samples.
Unless it is asked for messages it reads no frame, so thousands of files take seconds."""

from tercet.review.cases import GROUPINGS, Case, Review
from tercet.review.intervals import difference, interval

__all__ = ["GROUPINGS", "Case", "Review", "difference", "interval"]
