"""What the architecture page promises: the direction of imports, and the released API."""

import ast
import importlib.util
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# Within each line, a part imports only those before it.
LAYERS = {
    "": "models verify search results cli",
    "search.field.": "question rows proofs annealing engines results jobs evidence api",
}


def imports():
    """Every (importer, imported) in the source, by their names below `stonefield`."""
    for path in (p for top in LAYERS[""].split() for p in (ROOT / top).rglob("*.py")):
        parts = path.relative_to(ROOT).with_suffix("").parts
        package = ".".join(("stonefield", *parts[:-1]))
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                home = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                targets = [f"{home}.{alias.name}" for alias in node.names]
            else:
                targets = (
                    [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                )
            for target in targets:
                if target.startswith("stonefield."):
                    yield ".".join(parts), target.removeprefix("stonefield.")


IMPORTS = list(imports())


@pytest.mark.parametrize("prefix", LAYERS)
def test_imports_run_one_way(prefix):
    order = LAYERS[prefix].split()

    def layer(name):
        return name.startswith(prefix) and name.removeprefix(prefix).partition(".")[0]

    inside = [(a, b) for a, b in IMPORTS if layer(a) in order and layer(b) in order]
    assert len(inside) > 50
    assert [(a, b) for a, b in inside if order.index(layer(a)) < order.index(layer(b))] == []


def test_the_shared_core_knows_no_problem():
    core = [b for a, b in IMPORTS if re.match(r"search\.(runs|backtrack|cpsat|problems)", a)]
    assert core and not [name for name in core if re.search(r"\.(field|exam|rectangles)\.", name)]


def test_the_plain_checker_imports_nothing_of_ours():
    assert not [b for a, b in IMPORTS if a.startswith("verify.field.plain")]


def test_the_architecture_page_has_a_line_for_each_package():
    listed, path = set(), []
    for indent, name in re.findall(
        r"(?m)^( *)(\w+)/ ", (ROOT / "docs/architecture.md").read_text("utf-8")
    ):
        path[len(indent) // 2 :] = [name]
        listed.add(ROOT.joinpath(*path))
    packages = {p.parent for top in LAYERS[""].split() for p in (ROOT / top).rglob("__init__.py")}
    assert listed == packages


@pytest.mark.parametrize(
    "release", sorted((ROOT / "tests/data/api").iterdir()), ids=lambda p: p.stem
)
def test_all_that_was_released_is_still_there(release):
    now = set(runpy.run_path(str(ROOT / "tests/public_api.py"))["public_api"]())
    then = set(release.read_text("utf-8").splitlines())
    assert sorted(line for line in then - now if "is required" not in line) == []
    newly_required = (line for line in now - then if "is required" in line)
    assert [line for line in newly_required if re.split(r"\(| -| argument", line)[0] in then] == []
