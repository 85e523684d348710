"""The tab that corrects the results for the detector's errors."""

import math

import pandas as pd
import streamlit as st

from modedetect.analysis.travel.audit_sample import FEWEST_DAYS
from modedetect.analysis.travel.corrected_tables import CorrectedResults, correct_results, is_audited
from modedetect.analysis.travel.difference_estimator import extra_days_needed
from modedetect.analysis.travel.measures import ACTIVE_DAY, CORRECTED, SHARES
from modedetect.analysis.travel.selection import EVERYONE
from modedetect.figures import results as charts
from modedetect.figures.results_tables import audit_finding, corrected_table
from modedetect.study.access import Study
from modedetect.study.audit import Audit
from modedetect.study.reporting import error_correction
from modedetect.study.reporting.results import travel_key
from modedetect.study.running.jobs import start_job
from modedetect.study.settings import change_settings
from modedetect.timeline.review_orders import Order
from modedetect.views import downloads
from modedetect.views.jobs import show_job
from modedetect.views.results.figures import show_estimates
from modedetect.views.results.filters import View, run_once
from modedetect.views.shell import page_path
from modedetect.views.text import escape_markdown

_KIND, _TITLE = "correction", "Measuring the detector's errors"


def show(view: View) -> None:
    study, chosen = view.study, error_correction.select_correctable_days(view.travel, view.selection)
    audit = error_correction.audit_status(study)
    _show_audit_state(study, audit)
    audited = int(is_audited(chosen.days, audit).sum())
    if audited < FEWEST_DAYS:
        st.info(f"Measuring the errors takes {FEWEST_DAYS} audited days. The days chosen here have {audited}.")
        if len(chosen.days) >= FEWEST_DAYS:
            _offer_larger_sample(study, audit, math.ceil(FEWEST_DAYS * len(audit) / len(chosen.days)))
        return
    detected = error_correction.cached_held_out_amounts(study)
    if detected is None:
        run_once(study, _KIND, travel_key(study), _TITLE, error_correction.detect_held_out)
        return
    job = show_job(study, _KIND)
    if view.selection.purposes or view.selection.reviewed_only:
        st.caption("The correction is for all purposes, and for reviewed and unreviewed days alike.")
    found = correct_results(chosen, detected.amounts, audit)
    _show_figures(view, found)
    with st.expander("How many more days should be audited?"):
        _show_precision(study, found.table[found.table["group"] == EVERYONE], audit)
    if not detected.latest and not (job and job.active):
        note = "These figures are sound. Models that know the newest labels may narrow them, and the report uses those."
        if st.button("Refit to the newest labels", help=note, icon=":material/refresh:"):
            start_job(study, _KIND, _TITLE, error_correction.detect_held_out)
            st.rerun()


def _show_audit_state(study: Study, audit: pd.DataFrame) -> None:
    drawn, usable = int(audit["in_sample"].sum()), int(audit["audited"].sum())
    early = int((audit["in_sample"] & audit["checked"]).sum()) - usable
    imported = int((audit["audited"] & ~audit["reviewed"]).sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "Reviewing a random sample of days shows the detector's errors on all days. "
            f"**{usable:,} of the {drawn:,} valid days drawn are audited.**"
            + f" {imported:,} of those rest on imported labels." * bool(imported)
            + f" {early:,} more will count once the days before them in the list are reviewed." * bool(early)
        )
        if usable < drawn:
            label, icon = "Review the audit sample", ":material/arrow_forward:"
            st.page_link(page_path("review"), label=label, icon=icon, query_params={"order": Order.AUDIT})


def _show_figures(view: View, found: CorrectedResults) -> None:
    if found.too_few:
        names = ", ".join(f"{group} ({days})" for group, days in found.too_few.items())
        st.info(f"A group needs {FEWEST_DAYS} audited days. Left out for now: {escape_markdown(names)}.")
    table = found.table
    st.info(audit_finding(table), icon=":material/fact_check:")
    downloads.figure(charts.by_mode(table, list(SHARES.values()), view.colours), "corrected-shares")
    if table["group"].nunique() > 1:
        show_estimates(table, found.differences, CORRECTED, "corrected-results")
    else:
        with st.expander("The numbers"):
            shown = corrected_table(table, CORRECTED, charts.used_modes(table))
            downloads.table(table, "corrected-results", shown, height="content")
    st.caption(
        "Whiskers and brackets are 95% intervals. They allow for the detector's errors, and for studying only some "
        "people. The CSV also has narrower ones, for these people's days alone."
    )


def _show_precision(study: Study, rows: pd.DataFrame, audit: pd.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = st.selectbox("For", [*SHARES.values(), ACTIVE_DAY], 1, width=240)
        unit = "minutes" if measure == ACTIVE_DAY else "points"
        wanted = st.number_input(f"Wanted precision (± {unit})", 0.1, 60.0, 3.0, 0.5, "%g", width=220)
    own = rows[rows["measure"] == measure]
    margin, audited, days = own["audit_margin"].max(), own["audited"].iloc[0], own["days"].iloc[0]
    more = extra_days_needed(margin, wanted, audited, days)
    now = f"Reviewing every day could still move these figures by up to {margin:.1f} {unit}."
    st.markdown(
        f"{now} " + (f"About **{more:,} more audited days** would reach ± {wanted:g}." if more else "That is enough.")
    )
    if more:
        _offer_larger_sample(study, audit, math.ceil((audited + more) * len(audit) / days))


def _offer_larger_sample(study: Study, audit: pd.DataFrame, days: int) -> None:
    """Show a button that enlarges the audit sample until it has `days` of the days that count."""
    days = min(days, len(audit))
    if days > audit["in_sample"].sum() and st.button(
        f"Enlarge the audit sample to {days:,} days", icon=":material/add:"
    ):
        change_settings(study, Audit, share=max(days / len(audit), 0.01))
        st.rerun()
