"""What compare can tell apart, and what it must not."""

import collections
import shutil
import statistics
from typing import Iterator

import suite
from common import KNOWN, LONG, LOOPS, Bench, Failure, Row, each, results, succeed, thinned

RIVAL_COUNTS = (2, 4, 8, 16, 32, 64)
# At each count, each function is compared until about this many rivals have been timed.
RIVALS_PER_FUNCTION = 64
MOST_FALSE_VERDICTS = 0.01
# Bound by a chain, by the predictor, by a memo of its own and by stores.
FROM_THE_SUITE = ("mix_six", "branch_bytes", "memo_mixed", "store_fill")
TIGHT_LOOP = suite.Case("sum_bytes", ["--arg", "bytes=buffer(n)", "--arg", "n=256"], {})


def identical_commands(bench: Bench, count: int, copied: bool) -> list[tuple[str, list[str]]]:
    """Each function's name, and the arguments that make so many rivals of it."""
    commands = [] if copied else [("expf", ["expf", *each("-f", ["expf"] * count)])]
    for case in (TIGHT_LOOP, *(suite.all_cases()[name] for name in FROM_THE_SUITE)):
        if copied:
            copies = [shutil.copy(case.code(), f"{case.name}-{i}.o") for i in range(count)]
            rivals = each("-f", [f"{copy}:{case.name}" for copy in copies])
        else:
            rivals = [case.code(), *each("-f", [case.name] * count)]
        commands.append((case.name, [*case.workload(), *rivals]))
    return [command for command in commands if bench.wants(command[0])]


def identical_row(bench: Bench, what: str, commands: list[tuple[str, list[str]]]) -> Row:
    target = f"at most {MOST_FALSE_VERDICTS:.0%} faster or slower"
    verdicts, culprits = collections.Counter[str](), collections.Counter[str]()
    for name, arguments in commands:
        try:
            rivals = results(bench.latput, "compare", *arguments)[1:]
        except Failure as failure:
            return Row(what, target, f"failed: {failure}", False)
        for verdict in (rival["versus"][loop]["verdict"] for rival in rivals for loop in LOOPS
                        if rival["versus"].get(loop)):
            verdicts[verdict] += 1
            culprits[name] += verdict in ("faster", "slower")
    names = ", ".join(f"{name} {count}" for name, count in culprits.items() if count)
    return Row(what, target, f"{culprits.total()} of {verdicts.total()} verdicts" + f" ({names})" * bool(names)
               + f"; {verdicts['same']} same",
               bool(verdicts) and culprits.total() <= MOST_FALSE_VERDICTS * verdicts.total())


def run_identical(bench: Bench) -> Iterator[Row]:
    for way, copied in (("the same symbol", False), ("separate copies", True)):
        for shift, count in enumerate(RIVAL_COUNTS):
            share = bench.scale * RIVALS_PER_FUNCTION / count
            if commands := thinned(identical_commands(bench, count, copied), share, shift):
                yield identical_row(bench, f"{count} rivals, {way}", commands)


def one_percent(bench: Bench) -> list[Row]:
    runs = [results(bench.latput, "compare", LONG, KNOWN, "--arg", "x=1", "-f", "multiply_100", "-f", "multiply_101",
                    "--precision", "0.2%")[1] for _ in range(bench.count(20))]
    right = sum(run["versus"]["latency"]["verdict"] == "slower"
                and abs(run["versus"]["latency"]["ratio"] - 1.01) <= 0.002 for run in runs)
    seconds = statistics.median(run["measuring-seconds"] for run in runs)
    return [Row("101 multiplications against 100: slower, 1.010 ± 0.002", "95%", f"{right} of {len(runs)}",
                right >= 0.95 * len(runs)),
            Row("Measuring that", "80 ms", f"median {seconds * 1e3:.0f} ms", seconds <= 0.08)]


def against_itself(bench: Bench, title: str, first: str, second: str) -> Row:
    runs = bench.count(100)
    verdicts = {loop: collections.Counter[str]() for loop in LOOPS}
    for _ in range(runs):
        rival = results(bench.latput, "compare", LONG, "-f", f"{first}:multiply_30", "-f", f"{second}:multiply_30")[1]
        for loop in LOOPS:
            verdicts[loop][rival["versus"][loop]["verdict"]] += 1
    same = min(counts["same"] for counts in verdicts.values())
    wrong = max(counts["faster"] + counts["slower"] for counts in verdicts.values())
    return Row(f"The same code {title}, {runs} runs, the worse loop", "same 90%, faster or slower 2%",
               f"same {same}, faster or slower {wrong}", same >= 0.9 * runs and wrong <= 0.02 * runs)


def run(bench: Bench) -> Iterator[Row]:
    shutil.copy(KNOWN, "copy.S")
    succeed("cc", "-c", "copy.S")
    succeed("cc", "-shared", "copy.S", "-o", "copy.so")
    yield from one_percent(bench)
    yield against_itself(bench, "from two sources", KNOWN, "copy.S")
    yield against_itself(bench, "as .o and .so", "copy.o", "copy.so")
    seconds = statistics.median(succeed(bench.latput, "compare", LONG, "-f", f"{KNOWN}:multiply_30",
                                        "-f", "copy.S:multiply_30").seconds for _ in range(bench.count(11)))
    yield Row("The whole compare command", "0.5 s", f"{seconds:.2f} s", seconds <= 0.5)
