import re

import numpy as np
import pytest

from modedetect.analysis.travel.measures import ACTIVE_DAY, DAILY, REVIEWED, SHARES
from modedetect.analysis.travel.selection import Selection
from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.methods.settings import RuleLimits
from modedetect.modes import STAYING
from modedetect.study.audit import Audit, audit_days
from modedetect.study.demo import build_demo
from modedetect.study.edits import act, set_label
from modedetect.study.guidance import study_steps
from modedetect.study.importing.deployments import import_deployments
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling.detection import detect
from modedetect.study.modelling.training import train
from modedetect.study.overview import review_progress
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.reporting.attributes import import_attributes, read_attributes
from modedetect.study.reporting.downloads import DownloadRequest, is_current, prepare_download
from modedetect.study.reporting.error_correction import cached_held_out_amounts, corrected_results
from modedetect.study.reporting.exports import export, table
from modedetect.study.reporting.results import load_travel, results
from modedetect.study.scoring.comparison import compare
from modedetect.study.scoring.tuning import held_back_scores, save_thresholds, tuning_split
from modedetect.study.settings import About, change_settings
from modedetect.timeline.actions import Action, Span
from tests.measured_timelines import HOUR, at, trace_at


def roster(tmp_path, text):
    path = tmp_path / "people.csv"
    path.write_text(text, encoding="utf-8")
    return path


def test_the_results_are_the_means_of_people_in_the_exported_days_and_follow_an_edit(study):
    before = results(study).of(DAILY["minutes"], "bike")["estimate"]
    set_label(study, "S01", "2025-03-04T13:00+07:00", "2025-03-04T14:00+07:00", "bike")
    days = table(study, "days").query("counted")
    found = results(study).of(DAILY["minutes"], "bike")
    assert found["estimate"] == pytest.approx(days.groupby("participant")["bike_min"].mean().mean())
    assert found["estimate"] == pytest.approx(before + 60 / 3 / 4)
    assert (found["people"], found["days"]) == (4, 12)


def test_a_table_of_participants_as_people_type_it_groups_the_results(study, command, tmp_path):
    path = roster(tmp_path, "Arms of the trial\n\nID;Arm\ns01;control\nS02;bikes\n\nS03;Bikes\nS09;control\n")
    done = command("participants", study.folder.path, path)
    assert ("S09" in done.stderr, "S04" in done.stderr, done.returncode) == (True, True, 0)
    found = results(study, Selection(group_by="Arm")).table
    assert found.groupby(found["group"].str.lower())["people"].max().to_dict() == {
        "everyone": 3,
        "bikes": 2,
        "control": 1,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,sex\nA,f\n", "look like S01"),
        ("id,sex\nS01,f\nS01,m\n", "more than once"),
        ("id\nS01\nS02\n", "people.csv"),
    ],
)
def test_a_faulty_table_of_participants_is_refused_and_the_old_one_kept(study, tmp_path, text, cause):
    import_attributes(study, roster(tmp_path, "id,age\nS01,30\n"))
    with pytest.raises(Refusal, match=cause):
        import_attributes(study, roster(tmp_path, text))
    assert read_attributes(study).loc["S01", "age"] == "30"


def test_withdrawal_leaves_nothing_of_a_person_in_results_attributes_or_downloads(study, tmp_path):
    import_attributes(study, roster(tmp_path, "id,job\nS02,lighthouse keeper\n"))
    results(study)
    download = prepare_download(study, DownloadRequest(what="legs", ending=".csv"))
    withdraw(study, "S02")
    assert not is_current(study, download)
    assert results(study).table["people"].max() == 3
    assert not [file for file in study.folder.path.rglob("*") if file.is_file() and b"lighthouse" in file.read_bytes()]


def test_a_prepared_download_goes_stale_with_an_edit(study):
    download = prepare_download(study, DownloadRequest(what="labels", ending=".csv"))
    assert is_current(study, download)
    set_label(study, "S01", "2025-03-04T13:00+07:00", "2025-03-04T14:00+07:00", "bike")
    assert not is_current(study, download)


def test_waves_come_from_the_table_of_deployments(study, tmp_path):
    rows = "S01,S01,before,2025-03-01,2025-03-03\nS01,S01,after,2025-03-04,2025-03-09\n"
    import_deployments(study, roster(tmp_path, f"device,participant,wave,from,to\n{rows}"), Answers(timezone="+07:00"))
    assert table(study, "days").query("participant == 'S01'")["wave"].tolist() == ["before", "after", "after"]
    assert set(results(study, Selection(group_by="wave")).differences["reference"]) == {"before"}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    study = build_demo(tmp_path_factory.mktemp("audited") / "study", people=4, days=3, labelled_days=3, spacing_s=15)
    change_settings(study, Audit, share=1)
    return study


def test_the_correction_brings_back_the_trains_that_the_rules_never_name(audited):
    detect(audited, "rules")
    row = corrected_results(audited).table.set_index(["measure", "mode"]).loc[SHARES["minutes"], "train"]
    assert row["detected"] == 0
    assert row["estimate"] == pytest.approx(results(audited).of(SHARES["minutes"], "train")["estimate"])
    assert row["estimate"] > 0


def test_the_errors_come_from_models_that_never_saw_the_participant(audited):
    """Only S03 ever takes the train, so a forest that was fitted without them cannot know it."""
    labels = table(audited, "labels")
    assert set(labels.loc[labels["mode"] == "train", "participant"]) == {"S03"}
    train(audited, "forest")
    corrected_results(audited)
    amounts = cached_held_out_amounts(audited).amounts
    assert not set(amounts.loc[amounts["participant"] == "S03", "mode"]) & {"train", *STAYING}


def test_too_small_an_audit_is_refused(study):
    with pytest.raises(Refusal, match="needs 10 fully reviewed days"):
        corrected_results(study)


def test_the_report_gives_this_studys_numbers_and_neither_places_nor_people(audited, tmp_path):
    change_settings(audited, About, name="<b>Town</b> {{7*7}}")
    detect(audited, "context")
    text = export(audited, "report", tmp_path / "report.html").files[0].read_text(encoding="utf-8")
    body, fixes = text[text.rindex("<body>") :], table(audited, "fixes")
    assert "&lt;b&gt;Town&lt;/b&gt; {{7*7}}" in body
    assert f"4 participants ({len(fixes):,} fixes" in body
    (days,) = re.findall(r"(\d+) days with data", body)
    assert f"This left 12 of the {days} days" in body
    assert "its accuracy here was not measured" in body, "the starter model is not the one that is scored"
    assert "12 randomly drawn, fully labelled days" in body
    assert re.search(r"Impossible speed \(km/h\)</td>\s*<td>396<", body), "110 m/s"
    assert not re.search(r"\bS0[1-4]\b|\b106\.3\d{3}|(src|href)=", body)


def test_the_report_gives_the_accuracy_of_the_thresholds_in_use(study, tmp_path):
    detect(study, "rules")
    comparison = compare(study)
    limits = RuleLimits(walk_p95=0.5, walk_median=0.5)
    save_thresholds(study, comparison, limits)
    held_back = tuning_split(study, comparison)[1]
    tuned, paper = held_back_scores(held_back, limits)["accuracy"]
    text = export(study, "report", tmp_path / "report.html").files[0].read_text(encoding="utf-8")
    assert tuned < paper
    assert re.search(rf"tuned on this study.*Given {len(held_back.rows)} labelled legs.* named {tuned:.1%} ", text)


def test_study_results_and_exports_agree_on_what_is_reviewed_and_a_diary_is_not(study):
    def audit_step():
        return next(step for step in study_steps(study, audit_days(study)) if step.title == "Audit random days")

    assert not audit_step().done
    days = review_progress(study)
    assert days["checked"].any()
    assert (days["reviewed"].sum(), days["reviewed_s"].sum(), results(study).of(REVIEWED)["estimate"]) == (0, 0, 0)

    left, travelled = (day for day in days[~days["checked"]].iloc[:2].itertuples())
    for day, action, mode in ((left, "not_carried", {}), (travelled, "label", {"mode": "other"})):
        act(
            study,
            day.participant,
            [Action(id=action, action=action, spans=[Span(start=day.start, end=day.end, **mode)])],
        )
    both = review_progress(study).merge(table(study, "days"), on=["participant", "date"])
    assert both.loc[both["reviewed_x"], "date"].tolist() == [left.date, travelled.date]
    assert (
        both[["checked_x", "reviewed_x"]].to_numpy().tolist() == both[["checked_y", "reviewed_y"]].to_numpy().tolist()
    )
    assert both["reviewed_s"].sum() == both["reviewed_min"].sum() * 60 == 24 * HOUR


def test_an_audit_that_rests_on_a_diary_alone_is_not_called_done(audited):
    days = audit_days(audited).query("checked")
    assert [step.badge for step in study_steps(audited, days) if step.page == "review"] == ["Imported"] * 2


def test_an_empty_study_has_a_report_that_says_so(empty_study, tmp_path):
    assert "No day counts" in export(empty_study, "report", tmp_path / "r.html").files[0].read_text(encoding="utf-8")


def test_a_study_in_which_nobody_left_home_has_zeros_and_offers_those_days_for_review(empty_study, tmp_path):
    home = trace_at(at("2025-03-03T08:00Z") + np.arange(0.0, 12 * HOUR, 60), 0)
    store_fixes(empty_study, "A", "at home", home.assign(logged_speed=0.0, accuracy=5.0))
    found, everyone = results(empty_study), load_travel(empty_study)
    assert (found.of(ACTIVE_DAY)["estimate"], np.isnan(found.of(SHARES["km"], "walk")["estimate"])) == (0, True)
    assert everyone.days_at_home()["date"].tolist() == ["2025-03-03"]
    assert "1 person, 1 valid day" in export(empty_study, "report", tmp_path / "r.html").files[0].read_text(
        encoding="utf-8"
    )
