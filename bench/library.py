"""The C library on a known chain."""

import statistics
import subprocess
from pathlib import Path

from common import KNOWN, ROOT, Row, timed

PROGRAM = """#include <latput.h>
#include <stdio.h>
long multiply_30(long);
LATPUT_FUNCTION(chain, multiply_30, long, *row);
int main(void) {
    struct latput_result result;
    latput_time_function(&chain, &(long){1}, 1, NULL, &result);
    printf("%f", result.latency.cycles);
}"""


def run(latput: str) -> list[Row]:
    Path("program.c").write_text(PROGRAM)
    subprocess.run(["cc", "-O2", f"-I{ROOT}/src/measure", "program.c", KNOWN, Path(latput).parent / "liblatput.a",
                    "-lpfm", "-lm", "-o", "program"], check=True)
    runs = [timed("./program") for _ in range(21)]
    cycles = [float(text) for _, _, text in runs]
    truth = 30 * round(cycles[0] / 30)
    error = max(abs(value / truth - 1) for value in cycles)
    seconds = statistics.median(seconds for seconds, _, _ in runs)
    return [(f"The library on a chain of {truth} cycles, worst of 21", "within 0.2%", f"{error:.2%}", error <= 0.002),
            ("Its whole program", "20 ms", f"median {seconds * 1e3:.0f} ms", seconds <= 0.02)]
