"""A message is worded for where it is shown."""

import ast
import re
from pathlib import Path

import modedetect

ADVICE = re.compile(r"(?<![\w(-])--[a-z]{2}[a-z-]*(?![a-z:=-]*[:;])|`modedetect [a-z]")
PACKAGE = Path(modedetect.__file__).parent


def shown_texts(node):
    """The strings in some code, other than docstrings and what goes into a hint."""
    name = (
        ast.unparse(node.targets[0])
        if isinstance(node, ast.Assign)
        else getattr(node, "arg", getattr(node, "name", ""))
    )
    if "hint" in (name or "").lower() or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from shown_texts(child)


def test_only_commands_and_hints_speak_of_options():
    sources = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] != "cli"]
    texts = (text for path in sources for text in shown_texts(ast.parse(path.read_text(encoding="utf-8"))))
    assert [text for text in texts if " " in text and ADVICE.search(text)] == []
