"""The tab about the study's labels: whether they helped, which are needed, and whether raters agree."""

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.study.access import Study
from modedetect.views.compare import corrections, later_days, learning, raters
from modedetect.views.compare.sections import scored_section, section


def show(study: Study, comparison: Comparison | None) -> None:
    scored_section("Did my corrections help?", corrections.show, study, comparison, expanded=True)
    scored_section("Do two labelled days improve the rest?", later_days.show, study, comparison)
    scored_section("What should I label next?", learning.show, study, comparison)
    section("Do two raters agree?", lambda: raters.show(study))
