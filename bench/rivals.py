"""What compare can tell apart, and what it must not."""

import collections
import shutil
import statistics
import subprocess

from common import KNOWN, LONG, LOOPS, Row, results, timed


def one_percent(latput: str) -> list[Row]:
    runs = [results(latput, "compare", LONG, KNOWN, "--arg", "x=1", "-f", "multiply_100", "-f", "multiply_101",
                    "--precision", "0.2%")[1] for _ in range(20)]
    right = sum(run["versus"]["latency"]["verdict"] == "slower"
                and abs(run["versus"]["latency"]["ratio"] - 1.01) <= 0.002 for run in runs)
    seconds = statistics.median(run["measuring-seconds"] for run in runs)
    return [("101 multiplications against 100: slower, 1.010 ± 0.002", "19 of 20", f"{right} of 20", right >= 19),
            ("Measuring that", "80 ms", f"median {seconds * 1e3:.0f} ms", seconds <= 0.08)]


def against_itself(latput: str, title: str, first: str, second: str) -> Row:
    verdicts = {loop: collections.Counter[str]() for loop in LOOPS}
    for _ in range(100):
        rival = results(latput, "compare", LONG, "-f", f"{first}:multiply_30", "-f", f"{second}:multiply_30")[1]
        for loop in LOOPS:
            verdicts[loop][rival["versus"][loop]["verdict"]] += 1
    same = min(counts["same"] for counts in verdicts.values())
    wrong = max(counts["faster"] + counts["slower"] for counts in verdicts.values())
    return (f"The same code {title}, 100 runs, the worse loop", "same 90, faster or slower 2",
            f"same {same}, faster or slower {wrong}", same >= 90 and wrong <= 2)


def run(latput: str) -> list[Row]:
    shutil.copy(KNOWN, "copy.S")
    subprocess.run(["cc", "-c", "copy.S"], check=True)
    subprocess.run(["cc", "-shared", "copy.S", "-o", "copy.so"], check=True)
    seconds = statistics.median(timed(latput, "compare", LONG, "-f", f"{KNOWN}:multiply_30",
                                      "-f", "copy.S:multiply_30")[0] for _ in range(11))
    return [*one_percent(latput), against_itself(latput, "from two sources", KNOWN, "copy.S"),
            against_itself(latput, "as .o and .so", "copy.o", "copy.so"),
            ("The whole compare command", "0.5 s", f"{seconds:.2f} s", seconds <= 0.5)]
