"""The order of the folders, read from the sources' #include lines."""

import graphlib
import re
from pathlib import Path

from conftest import ROOT

# Each may use only those before it. arch/ is a leaf, and latput.h is the library's interface.
LIBRARY = ["base", "stats", "counter", "type", "inputs", "call", "check", "sample", "result", "experiment", "api"]
COMMAND = ["base", "workload", "build", "insn", "report", "cli"]
ORDER = ["arch", "src/lib/latput.h", *(f"src/lib/{name}" for name in LIBRARY), "src/runner",
         *(f"src/{name}" for name in COMMAND)]
ARCHITECTURES = [path.name for path in (ROOT / "arch").iterdir() if path.is_dir()]
SOURCES = sorted(path.relative_to(ROOT) for folder in ("arch", "src") for path in (ROOT / folder).rglob("*")
                 if path.suffix in (".c", ".h", ".S", ".inc"))


def included_by(source):
    for name in re.findall(r'^\s*#\s*include\s*"([^"]+)"', (ROOT / source).read_text(), re.M):
        own = [part for part in source.parts if part in ARCHITECTURES]
        folders = [source.parent, "src", "arch", *(f"arch/{cpu}" for cpu in own or ARCHITECTURES)]
        found = [Path(folder, name) for folder in folders if Path(folder, name) in SOURCES]
        assert found, f"{source} includes {name}, which is not among the sources"
        yield from found


INCLUDES = [(source, header) for source in SOURCES for header in included_by(source)]


def rank(path):
    ranks = [number for number, folder in enumerate(ORDER) if path.is_relative_to(folder)]
    assert ranks, f"{path} has no place in the order"
    return ranks[0]


def test_each_folder_uses_only_those_before_it():
    assert {rank(source) for source in SOURCES} == set(range(len(ORDER)))
    assert [f"{source} includes {header}" for source, header in INCLUDES if rank(header) > rank(source)] == []


def test_no_files_are_in_a_cycle():
    """A source and its header count as one."""
    modules = graphlib.TopologicalSorter()
    for source, header in INCLUDES:
        if source.with_suffix("") != header.with_suffix(""):
            modules.add(str(source.with_suffix("")), str(header.with_suffix("")))
    order = list(modules.static_order())  # raises CycleError, with the cycle
    assert order.index("src/lib/base/base") < order.index("src/cli/main")


def test_only_arch_asks_for_the_architecture():
    condition = re.compile(r"^\s*#\s*(if|elif)(.*\\\n)*.*__(x86|amd64|i386|aarch64|arm|ARM|AVX|SSE)", re.M)
    asking = {source.parts[0] if source.is_relative_to("arch") else str(source)
              for source in SOURCES if condition.search((ROOT / source).read_text())}
    assert asking == {"arch"}
