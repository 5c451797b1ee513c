"""Published experiments, to run again on any data and with any algorithm."""

from dagsmith.studies.accuracy.study import who_learns_better
from dagsmith.studies.anytime.study import anytime
from dagsmith.studies.climate.study import climate
from dagsmith.studies.findings import Findings

__all__ = ["Findings", "anytime", "climate", "who_learns_better"]
