"""The manual's examples run, and it leaves nothing out."""

import re
import shlex

import pytest
import typer

from modedetect import api
from modedetect.cli import app
from modedetect.locations import SITE

PAGES = [SITE / "README.md", *sorted((SITE / "docs").glob("*.md"))]


def text_of(name):
    return (SITE / "docs" / name).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def beside_my_study(study, tmp_path, monkeypatch):
    study.folder.path.rename(tmp_path / "my-study")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_my_study")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run_and_use_only_the_public_api(page):
    code = "\n".join(blocks(page, "python"))
    exec(code, {})
    assert set(re.findall(r"from (modedetect\S*) import", code)) == {"modedetect.api"}


@pytest.mark.usefixtures("beside_my_study")
def test_the_example_commands_run(command):
    [example] = blocks(SITE / "docs" / "commands.md", "sh")
    for line in example.splitlines():
        done = command(*shlex.split(line)[1:])
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_option_and_link_that_a_page_shows_exists(page):
    text, commands = page.read_text(encoding="utf-8"), typer.main.get_command(app).commands
    for name, rest in re.findall(
        r"(?:^|`)modedetect ([a-z-]+) ([^`\n#]*)",
        "\n".join([*blocks(page, "sh"), *re.findall(r"`[^`\n]+`", text)]),
        re.MULTILINE,
    ):
        options = {option for parameter in commands[name].params for option in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= {*options, "--help"}, (name, rest)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", re.sub(r"`[^`\n]+`", "", text)):
        assert (page.parent / target).exists()


def test_every_command_and_every_public_name_is_in_the_manual():
    assert not [
        name for name in typer.main.get_command(app).commands if f"`modedetect {name} " not in text_of("commands.md")
    ]
    assert not [name for name in api.__all__ if not re.search(rf"`{name}\b", text_of("python.md"))]
