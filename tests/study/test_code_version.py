from modedetect.locations import PACKAGE
from modedetect.study.code_version import hash_code, hashed_files

SOURCE = '''"""A module."""
LIMIT = 5
"""A constant."""
class Rules:
    def query(self):
        """A method."""
        return run(  # A comment.
            """SELECT 1 # no comment"""
        )
'''


def hash_of(tmp_path, source):
    (tmp_path / "module.py").write_text(source)
    return hash_code([tmp_path / "module.py"])


def test_rewording_comments_and_docstrings_keeps_cached_results_but_changing_code_does_not(tmp_path):
    original = hash_of(tmp_path, SOURCE)
    assert hash_of(tmp_path, SOURCE.replace("A ", "Another ").replace("class", "\n\nclass")) == original
    for old, new in [("5", "6"), ("SELECT 1", "SELECT 2"), ("no comment", "text")]:
        assert hash_of(tmp_path, SOURCE.replace(old, new)) != original


def test_the_hash_covers_the_reading_of_fixes_and_not_the_pages():
    files = set(hashed_files())
    assert {PACKAGE / "store" / "fix_files.py", PACKAGE / "intervals.py", PACKAGE / "modes.py"} <= files
    assert not files & set((PACKAGE / "views").rglob("*.py"))
