"""The examples of the README and the manual, run in order in an empty folder.

A `console` block holds `$ commands` and their standard output, a `pycon` block is a doctest, and a
block with `title="NAME"` is a file. `...` stands for any text. A command must exit with 0, unless
it ends with a comment such as `# exit code 1`.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / name for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "results/README.md")
]
PAGES += sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(r"^```(\w*)(?: title=\"(.+?)\")?\n(.*?)^```$", re.M | re.S)
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
EXIT_CODE = re.compile(r"# (?:exit code|код выхода) (\d+)$")
NO_SHELL_SYNTAX = re.compile(r"""stonefield(?: +[\w.,:=/+-]+| +"[^"$`\\!]*")+(?: +#.*)?""")
WITH_EXAMPLES = [p for p in PAGES if re.search("^```(console|pycon)", p.read_text("utf-8"), re.M)]


def name(page):
    return str(page.relative_to(ROOT))


def in_shell(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command,
        shell=True,
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        env=os.environ | {"PATH": path},
        timeout=300,
    )


def run_console(block, warm_start=None):
    for command, expected in EXAMPLE.findall(block):
        if warm_start and NO_SHELL_SYNTAX.fullmatch(command):
            done = warm_start(shlex.split(command, comments=True)[1:], Path.cwd())
        else:
            done = in_shell(command)
        shown = f"$ {command}\n{done.stdout}{done.stderr}exit code {done.returncode}"
        code = int(stated[1]) if (stated := EXIT_CODE.search(command)) else 0
        assert done.returncode == code and "Traceback" not in done.stderr, shown
        assert doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS), shown


def slow_unless_readme(page):
    return page if name(page) == "README.md" else pytest.param(page, marks=pytest.mark.slow)


@pytest.mark.parametrize("page", [*map(slow_unless_readme, WITH_EXAMPLES)], ids=name)
def test_the_examples_give_the_output_shown(page, warm_start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, title, block in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(block, "utf-8")
        elif kind == "console":
            run_console(block, None if page == PAGES[0] else warm_start)  # the README starts cold
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, name(page), None, 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("command", ["exit 1", "true  # exit code 1", "exit 3  # exit code 1"])
def test_an_example_with_another_exit_code_fails(command):
    with pytest.raises(AssertionError):
        run_console(f"$ {command}\n...\n")


def anchors(page):
    headings = re.findall("^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"
