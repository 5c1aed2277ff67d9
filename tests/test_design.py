"""What the architecture page promises: imports run one way, and each package has its line."""

import ast
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TOPS = ["models", "verify", "search", "results", "cli"]  # each imports only those before it
SOURCES = [path for top in TOPS for path in sorted((ROOT / top).rglob("*.py*"))]
SOURCES = [path for path in SOURCES if path.suffix in (".py", ".pyi")]


def module_of(dotted):
    """The parts of the longest start of a dotted name that is a module or a package."""
    parts = dotted.split(".")[1:]
    while not (ROOT.joinpath(*parts).is_dir() or ROOT.joinpath(*parts).with_suffix(".py").exists()):
        parts.pop()
    return (*parts, "__init__") if ROOT.joinpath(*parts).is_dir() else tuple(parts)


def imports_in(path):
    """The names that a file imports from Stonefield, inside functions too."""
    package = ".".join(["stonefield", *path.parent.relative_to(ROOT).parts])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            home = f"{package}.{node.module}" if node.level else node.module
            yield from (f"{home}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


IMPORTS = [
    (path.relative_to(ROOT).with_suffix("").parts, module_of(name))
    for path in SOURCES
    for name in imports_in(path)
    if name.startswith("stonefield.")
]


def cycles(imports):
    """A cycle for each folder that has one among its files and folders."""
    folders = defaultdict(lambda: defaultdict(set))
    for importer, imported in imports:
        if importer != imported:
            depth = next(k for k, name in enumerate(importer) if name != imported[k])
            folders[importer[:depth]][importer[depth]].add(imported[depth])
    found = {}
    for folder, siblings in folders.items():
        try:
            TopologicalSorter(siblings).prepare()
        except CycleError as error:
            found["/".join(folder)] = error.args[1]
    return found


def test_no_set_of_siblings_has_a_cycle():
    assert len(IMPORTS) > 1000
    assert cycles(IMPORTS) == {}


@pytest.mark.parametrize(
    "planted",
    [
        (("cli", "views", "report"), ("cli", "field", "status")),
        (
            ("models", "exam", "statements", "statement"),
            ("models", "exam", "statements", "readings"),
        ),
    ],
)
def test_a_planted_cycle_is_seen(planted):
    assert cycles([*IMPORTS, planted])


def test_the_top_folders_keep_their_order():
    assert [(a, b) for a, b in IMPORTS if TOPS.index(a[0]) < TOPS.index(b[0])] == []


def test_the_shared_core_knows_no_problem():
    problems = {"field", "exam", "rectangles"}
    core = [b for a, b in IMPORTS if a[0] != "cli" and a[0] != "results" and a[1] not in problems]
    assert core and [name for name in core if name[1] in problems] == []


def test_the_plain_checkers_import_nothing_of_ours():
    assert [path for path in SOURCES if path.name.startswith("plain")]
    assert [b for a, b in IMPORTS if a[-1].startswith("plain")] == []


def test_the_architecture_page_has_a_line_for_each_package():
    listed, path = set(), []
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    for indent, name in re.findall(r"(?m)^( *)(\w+)/ ", page):
        path[len(indent) // 2 :] = [name]
        listed.add(ROOT.joinpath(*path))
    assert listed == {path.parent for path in SOURCES if path.name == "__init__.py"}
