"""Check that no crate has a circle among its top-level modules, or is too large.

Cargo itself refuses a circle among crates.
"""

import re
import sys
import tomllib
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

LARGEST_SHARE = 1 / 5
NOT_CODE = re.compile(r'//[^\n]*|r(#+)".*?"\1|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'', re.DOTALL)
TEST = re.compile(rb"#\[(\w+::)?test\b")
TOKEN = re.compile(r"\w+|::|\S")


def paths(tokens: list[str], at: int, before: list[str]) -> Iterator[list[str]]:
    """Each path that starts at this token, with braces opened out."""
    if tokens[at] != "{":
        path = [*before, tokens[at]]
        yield from paths(tokens, at + 2, path) if tokens[at + 1] == "::" else [path]
        return
    depth = 0
    for place in range(at, len(tokens)):
        depth += (tokens[place] == "{") - (tokens[place] == "}")
        if depth == 0:
            return
        if depth == 1 and tokens[place] in "{," and tokens[place + 1] != "}":
            yield from paths(tokens, place + 1, before)


def paths_from(code: str, starts: set[str]) -> Iterator[list[str]]:
    tokens = ["", *TOKEN.findall(NOT_CODE.sub(" ", code)), ""]
    for at, token in enumerate(tokens):
        if token in starts and tokens[at + 1] == "::" and tokens[at - 1] != "::":
            yield from paths(tokens, at, [])


def imports(source: Path) -> dict[str, set[str]]:
    """The top-level modules that each one names, also through the root's own imports."""
    places = {file: file.relative_to(source).with_suffix("").parts for file in source.rglob("*.rs")}
    modules = {place[0] for place in places.values()} - {"lib", "main"}
    homes = {module: module for module in modules}
    root = next(file for file in (source / "lib.rs", source / "main.rs") if file.exists())
    for statement in re.findall(r"\buse [^;]*;", root.read_text(encoding="utf-8")):
        for path in paths_from(statement, modules | {"self", "crate"}):
            inner = path[1:] if path[0] in ("self", "crate") else path
            homes.setdefault(inner[-1], inner[0])
    graph: dict[str, set[str]] = {module: set() for module in modules}
    for file, place in places.items():
        if place[0] not in modules:
            continue
        depth = len(place) - (place[-1] == "mod")
        for path in paths_from(file.read_text(encoding="utf-8"), {"crate", "super"}):
            ups = path.count("super")
            name = path[max(ups, 1)] if ups in (0, depth) else ""
            graph[place[0]] |= {homes[name]} - {place[0]} if name in homes else set()
    return graph


def faults(workspace: Path) -> Iterator[str]:
    manifest = tomllib.loads((workspace / "Cargo.toml").read_text(encoding="utf-8"))
    members = manifest["workspace"]["members"]
    sources = sorted(source for member in members for source in workspace.glob(f"{member}/src"))
    lines = {
        source: sum(file.read_bytes().count(b"\n") for file in source.rglob("*.rs"))
        for source in sources
    }
    for source in sources:
        crate = source.parent.relative_to(workspace)
        try:
            TopologicalSorter(imports(source)).prepare()
        except CycleError as error:
            circle = " -> ".join(reversed(error.args[1]))
            yield f"{crate}: {circle}; move what they share into a module below them"
        settings = tomllib.loads((source.parent / "Cargo.toml").read_text(encoding="utf-8"))
        has_tests = any(TEST.search(file.read_bytes()) for file in source.rglob("*.rs"))
        if has_tests and not settings.get("lib", {}).get("test", True):
            yield f"{crate}: its unit tests would never run; take `test = false` out of its [lib]"
        if (share := lines[source] / sum(lines.values())) > LARGEST_SHARE:
            yield f"{crate}: holds {share:.0%} of the source; split it by job"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).resolve().parent.parent)) or None)
