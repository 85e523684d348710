"""A hash of the code that results depend on, since an installation from git changes without a new version number."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from modedetect.locations import ASSETS, PACKAGE
from modedetect.store import cached_tables
from modedetect.store.folder import Folder

_COMPUTE_NOTHING_CACHED = {"cli", "demo", "figures", "formats", "server", "site", "views"}
_NAME = "code hash"


def hashed_files() -> list[Path]:
    """Return the starter model, and the source of every package that cached results may depend on."""
    sources = sorted(PACKAGE.rglob("*.py"))
    kept = [path for path in sources if path.relative_to(PACKAGE).parts[0] not in _COMPUTE_NOTHING_CACHED]
    return [*kept, ASSETS / "starter.model"]


def hash_code(files: Iterable[Path]) -> str:
    """Return a hash of some files. Of Python source, it leaves out comments, docstrings and layout."""
    return _hash(_syntax(path.read_bytes()) if path.suffix == ".py" else path.read_bytes() for path in files)


@cache
def code_hash(study_path: Path) -> str:
    """Return `hash_code` of this installation. Parsing is slow, so a study caches it by the hash of the raw files."""
    folder, raw = Folder(study_path), _raw_hash()
    stored, tables = cached_tables.read(folder, _NAME, cached_tables.WHOLE_STUDY)
    if stored != raw:
        tables = {"table": pd.DataFrame({"hash": [_syntax_hash()]})}
        cached_tables.write(folder, _NAME, cached_tables.WHOLE_STUDY, raw, tables)
    return str(tables["table"]["hash"][0])


@cache
def _raw_hash() -> str:
    return _hash(path.read_bytes() for path in hashed_files())


@cache
def _syntax_hash() -> str:
    return hash_code(hashed_files())


def _hash(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()


def _syntax(source: bytes) -> bytes:
    tree = ast.parse(source)
    _drop_docstrings(tree)
    return ast.dump(tree, annotate_fields=False).encode()


def _drop_docstrings(node: ast.AST) -> None:
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        node.body = [
            one for one in node.body if not (isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant))
        ]
        for statement in node.body:
            _drop_docstrings(statement)
