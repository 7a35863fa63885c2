"""The C library on a known chain."""

import statistics
from pathlib import Path

import plain
from common import KNOWN, Bench, Row, succeed

PROGRAM = """#include <latput.h>
#include <stdio.h>
long multiply_30(long);
LATPUT_FUNCTION(chain, multiply_30, long, *row);
int main(void) {
    struct latput_result result;
    if (!latput_time_function(&chain, &(long){1}, 1, NULL, &result)) {
        fputs(result.error.text, stderr);
        return 1;
    }
    printf("%f", result.latency.cycles);
}"""


def run(bench: Bench) -> list[Row]:
    truth = 30 * plain.multiplication_cycles(bench)["long"]
    Path("program.c").write_text(PROGRAM)
    succeed("cc", "-O2", "program.c", KNOWN, *bench.library_flags(), "-o", "program")
    runs = [succeed("./program") for _ in range(bench.count(21))]
    error = max(abs(float(run.output) / truth - 1) for run in runs)
    seconds = statistics.median(run.seconds for run in runs)
    return [Row(f"The library on a chain of {truth} cycles, worst of {len(runs)}", "within 0.2%", f"{error:.2%}",
                error <= 0.002),
            Row("Its whole program", "20 ms", f"median {seconds * 1e3:.0f} ms", seconds <= 0.02)]
