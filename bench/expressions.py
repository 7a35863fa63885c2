"""latput expr on chains of known latency, and on instructions that ports limit."""

import platform
from pathlib import Path
from typing import Iterator, NamedTuple

import plain
from common import LATENCY, ROOT, THROUGHPUT, Bench, Row, results, succeed

MOST_LATENCY_ERROR, MOST_THROUGHPUT_SHARE = 0.05, 0.05


class Instruction(NamedTuple):
    """It has one input and one output, which may be the same register."""

    kind: str
    constraint: str
    text: str

    def expression(self, count: int, chained: bool) -> str:
        text = ";".join([self.text.replace("%1", "%0").replace("%d1", "%d0") if chained else self.text] * count)
        apart, source = "&" * (count > 1), f'"{self.constraint}"(x)'
        operands = f'"+{self.constraint}"(y)' if chained else f'"={apart}{self.constraint}"(y) : {source}'
        return f'({{ {self.kind} y = x; __asm__ volatile("{text}" : {operands}); y; }})'


ADD, MULTIPLY, REAL_ADD, REAL_MULTIPLY, REAL_DIVIDE = {
    "x86_64": (Instruction("long", "r", "add %1, %0"), Instruction("long", "r", "imul $77, %1, %0"),
               *(Instruction("double", "x", f"v{name}sd %1, %1, %0") for name in ("add", "mul", "div"))),
    "aarch64": (Instruction("long", "r", "add %0, %1, %1"), Instruction("long", "r", "mul %0, %1, %1"),
                *(Instruction("double", "w", f"f{name} %d0, %d1, %d1") for name in ("add", "mul", "div"))),
}[platform.machine()]


def figures(bench: Bench, instruction: Instruction, expression: str, loop: str) -> list[tuple[float, bool]]:
    """Each run's cycles, and whether they are only an upper bound."""
    runs = [results(bench.latput, "expr", f"{instruction.kind} x", expression)[0][loop] for _ in range(bench.count(3))]
    return [(figure["cycles"], figure["at-floor"] or figure.get("not-chained", False)) for figure in runs]


def row(what: str, target: str, measured: list[tuple[float, bool]], truth: float, allowed: float) -> Row:
    cycles, is_bound = max(measured, key=lambda figure: (figure[1], abs(figure[0] - truth)))
    return Row(what, target, f"worst of {len(measured)}: {'≤' * is_bound}{cycles:.3f} for {truth:.3f}",
               not is_bound and abs(cycles - truth) <= allowed)


def plain_cycles(instruction: Instruction, expression: str) -> float:
    Path("instance.h").write_text(f"typedef {instruction.kind} value;\n#define INSTANCE(x) {expression}\n")
    succeed(*plain.COMPILE, "-I.", str(ROOT / "bench" / "instances.c"), "-o", "instances")
    return min(float(succeed("./instances").output) for _ in range(3))


def run(bench: Bench) -> Iterator[Row]:
    cycles = plain.multiplication_cycles(bench)
    for name, instruction, each in (("additions", ADD, 1), ("multiplications", MULTIPLY, cycles["long"]),
                                    ("real multiplications", REAL_MULTIPLY, cycles["double"])):
        for count in range(1, 10 // each + 1):
            yield row(f"Latency, {count} {name}", f"{MOST_LATENCY_ERROR} cycle",
                      figures(bench, instruction, instruction.expression(count, True), LATENCY), count * each,
                      MOST_LATENCY_ERROR)
    addition = REAL_ADD.expression(1, True)
    yield row("Latency, 1 real addition", f"{MOST_LATENCY_ERROR} cycle", figures(bench, REAL_ADD, addition, LATENCY),
              plain_cycles(REAL_ADD, f"(x = {addition})"), MOST_LATENCY_ERROR)
    for name, instruction, counts in (("multiplications", MULTIPLY, (2, 3, 6)), ("real additions", REAL_ADD, (1, 2)),
                                      ("real multiplications", REAL_MULTIPLY, (1, 2, 3, 5)),
                                      ("real divisions", REAL_DIVIDE, (1,))):
        for count in counts:
            expression = instruction.expression(count, False)
            truth = plain_cycles(instruction, expression)
            yield row(f"Throughput, {count} {name}", f"{MOST_THROUGHPUT_SHARE:.0%}",
                      figures(bench, instruction, expression, THROUGHPUT), truth, MOST_THROUGHPUT_SHARE * truth)
