"""Usage: main.py BUILD-FOLDER [PART...]. Prints each target beside what this machine measures."""

import os
import sys
import tempfile

import accuracy
import instructions
import library
import peers
import rivals
import speed

PARTS = {"accuracy": accuracy.run, "repeatability": accuracy.run_repeatability, "speed": speed.run,
         "rivals": rivals.run, "instructions": instructions.run, "library": library.run, "peers": peers.run}


def main(build: str, *names: str) -> int:
    if not set(names) <= set(PARTS):
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    missed = 0
    print("| What | Target | Measured | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in names or PARTS:
            for what, target, measured, met in PARTS[name](os.path.join(build, "latput")):
                print(f"| {what} | {target} | {measured} | {'met' if met else 'MISSED'} |", flush=True)
                missed += not met
    print(f"\n{missed} missed")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
