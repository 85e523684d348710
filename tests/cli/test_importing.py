from modedetect.study.access import open_study
from modedetect.study.participants import participants
from tests.study.walks import at, labels, table, times, walk, write


def test_a_bad_file_is_named_with_its_option_and_the_good_ones_come_in(command, tmp_path):
    write(tmp_path / "in/A.csv", walk("08:00"))
    write(tmp_path / "in/B.csv", walk("09:00"), zone="")
    done = command("import", tmp_path / "study", tmp_path / "in")
    assert (done.returncode, done.stdout.splitlines()[0]) == (
        1,
        "Imported 60 fixes from 1 file, for 1 participant (A).",
    )
    assert "in/B.csv: Its times" in done.stderr
    assert "--timezone" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_logger_is_divided_corrected_and_labelled_by_commands(command, tmp_path):
    path = tmp_path / "study"
    plan = table(tmp_path / "plan.csv", "device,participant,from,to", "L1,A,2024-06-04,2024-06-04")
    diary = table(tmp_path / "diary.csv", "id,start,end,mode", "A,2024-06-04 08:00,2024-06-04 08:10,step")
    trace = write(tmp_path / "L1.csv", walk("08:00"), walk("2024-06-05T08:00", 1))
    assert command("deployments", path, plan, "--timezone", "UTC").returncode == 0
    assert "in nobody's trace: 6 fixes" in command("import", path, trace).stdout
    assert command("recordings", path, "L1.*", "--timezone", "+02:00").returncode == 0
    assert command("labels", path, diary, "--mode", "step=bike").returncode == 0
    study = open_study(path)
    assert (participants(study), times(study, "A")[0]) == (["A"], at("06:00"))
    assert labels(study, "A") == [(at("06:00"), at("06:10"), "bike")]
    assert "2024-06-04T06:00:00Z" in command("recordings", path).stdout
