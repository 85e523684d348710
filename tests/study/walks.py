"""Small traces in Amsterdam, as files, whose every fix and time can be worked out by hand."""

import time
from datetime import UTC, datetime

import pandas as pd

from modedetect.study.fixes import read_fixes
from modedetect.study.running.jobs import latest_job
from modedetect.study.timelines import read_timeline

HOUR = 3600


def at(text):
    """Seconds since 1970 of a time in UTC. A time of day alone is on 4 June 2024, when Amsterdam is at +02:00."""
    return int(datetime.fromisoformat(text if "-" in text else f"2024-06-04T{text}").replace(tzinfo=UTC).timestamp())


def walk(start, minutes=10, speed=1.4, lon=4.9, step=10):
    """Northwards, with a fix every `step` seconds."""
    t = [at(start) + second for second in range(0, minutes * 60, step)]
    return pd.DataFrame({"t": t, "lat": [round(52.3 + (s - t[0]) * speed / 111_195, 7) for s in t], "lon": lon})


def write(path, *walks, zone="Z", **columns):
    """With `zone=""` the times are written as they read in UTC, and do not say so."""
    rows = pd.concat(walks)
    times = pd.to_datetime(rows.pop("t"), unit="s").dt.strftime(f"%Y-%m-%dT%H:%M:%S{zone}")
    path.parent.mkdir(parents=True, exist_ok=True)
    rows.assign(time=times, **columns).to_csv(path, index=False)
    return path


def table(path, *lines):
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def hints(outcome):
    """What only a command says about a file."""
    return " ".join(outcome.hints.values())


def times(study, participant):
    return read_fixes(study, participant, 0, 2**33)["t"].tolist()


def labels(study, participant, *more):
    rows = read_timeline(study, participant)
    rows = rows[rows["source"] != "detected"]
    return list(rows[["start", "end", "mode", *more]].itertuples(index=False, name=None))


def fixes_on_disk(study):
    return sum(len(pd.read_parquet(fix_file)) for fix_file in study.folder.fixes_dir.iterdir())


def finished(study):
    while (job := latest_job(study, "import")).active:
        time.sleep(0.05)
    assert job.state == "done", job.text
    return job.result
