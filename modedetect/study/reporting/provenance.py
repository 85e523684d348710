"""Where an export came from: the time, the version and the model."""

import time

import pandas as pd

from modedetect import __version__
from modedetect.study.access import Study
from modedetect.study.modelling.models import chosen_model, model_history


def as_of_text(study: Study) -> str:
    """Return the time that `--as-of` takes to give the study as it is seen here."""
    moment = pd.Timestamp(min(study.folder.as_of, time.time()), unit="s", tz="UTC").round("us").ceil("ms")
    return str(moment.isoformat(timespec="milliseconds"))


def provenance(study: Study, as_of: str) -> dict[str, str]:
    """Return the columns that each codebook has about its table."""
    choice = chosen_model(study)
    record = next((record for record in model_history(study) if record.key == choice.model), None)
    model = f"{record.origin}, SHA-256 {record.digest[:12]}" if record else "not fitted to this study"
    return {"as_of": as_of, "version": f"modedetect {__version__}", "model": f"{choice.method} ({model})"}
