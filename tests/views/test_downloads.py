import pandas as pd

from modedetect.views.downloads import csv_bytes


def test_a_saved_table_keeps_accents_and_numbers_and_runs_no_formula():
    rows = pd.DataFrame({"=name": ["=1+1", "xe máy, cũ"], "change": [-1.5, None]})
    assert csv_bytes(rows).decode() == "\ufeff'=name,change\n'=1+1,-1.5\n\"xe máy, cũ\",\n"
