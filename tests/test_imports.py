"""No module is in a circle of imports. Those inside functions, or for types alone, count too."""

import re
from pathlib import Path

import grimp
import networkx as nx

ROOT = Path(__file__).parents[1]
PACKAGES = ("support", "games", "referee", "solvers", "compare", "cli")

# Only these name modules by strings. Each is a table whose entries load on first use.
TABLES = {
    "cli/app.py",
    "compare/__init__.py",
    "games/builtin/__init__.py",
    "games/formats/openspiel/names.py",  # of another library's modules
    "solvers/backends.py",
}


def circles(*packages):
    graph = grimp.build_graph(*packages, exclude_type_checking_imports=False, cache_dir=None)
    imports = nx.DiGraph(
        (module, imported)
        for module in graph.modules
        for imported in graph.find_modules_directly_imported_by(module)
    )
    return [sorted(group) for group in nx.strongly_connected_components(imports) if len(group) > 1]


def test_no_module_is_in_a_circle():
    assert circles(*(f"nashcheck.{package}" for package in PACKAGES)) == []


def test_a_circle_of_lazy_imports_is_found(tmp_path, monkeypatch):
    (folder := tmp_path / "planted").mkdir()
    (folder / "__init__.py").touch()
    (folder / "result.py").write_text("def report():\n    from . import page\n")
    (folder / "page.py").write_text("if TYPE_CHECKING:\n    from . import result\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert circles("planted") == [["planted.page", "planted.result"]]


def test_no_import_hides_in_a_string():
    by_string = {
        file.relative_to(ROOT).as_posix()
        for package in PACKAGES
        for file in (ROOT / package).rglob("*.py")
        if re.search(r"\b(import_module|__import__)\b", file.read_text(encoding="utf-8"))
    }
    assert by_string == TABLES
