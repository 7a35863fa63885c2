"""Prototypes and arguments for the functions in code/."""

import re
from pathlib import Path

CODE = Path(__file__).resolve().parent / "code"

TYPES_HEADER = """
struct pair { float first, second; };
struct mixed { double real; int whole; };
struct large { long items[5]; };
"""

# For code/signatures.c.
SIGNATURE_CASES = [
    ("int narrow(signed char a, unsigned short b, bool c)", ["a=-5", "b=60000", "c=true"]),
    ("const char *pointer(const char text[])", ['text="ok"']),
    ("float mixed_types(int n, float x, double y)", ["n=3", "x=1.5", "y=-2.25"]),
    ("long double extended(long double x)", ["x=1.25"]),
    ("long many(" + ", ".join(["long"] * 10) + ")", [f"arg{n}={n}" for n in range(1, 11)]),
    ("double variadic(int count, ..., float x, long n)", ["count=2", "x=0.5", "n=7"]),
    ("void outputs(long n, long *quick, long *slow)", ["quick=out", "slow=out"]),
    ("struct pair by_pair(struct pair p)", ["p.first=1", "p.second=uniform(2,3)"]),
    ("struct large by_large(struct large l)", ["l={{1,2,3,4,5}}"]),
    ("struct mixed by_mixed(struct mixed m)", ["m={2.5, 4}"]),
    ("double _Complex by_complex(double _Complex z)", ["z=uniform(1,2)"]),
    ("double infinite(double x)", ["x=uniform(1,2)"]),
]

# For code/fed.c: a prototype, its --feed and its arguments.
FEED_CASES = [
    ("long result_to_value(long x)", "result:x", ["x=bits"]),
    ("long result_to_second(long unused, long x)", "result:x", ["x=bits"]),
    ("long result_to_stack(" + "long, " * 8 + "long x)", "result:x", ["x=bits"]),
    ("double result_to_real(double x)", "result:x", ["x=bits"]),
    ("long result_to_buffer(const long *x)", "result:x", ["x=buffer(8)"]),
    ("const long *result_to_pointer(const long *x)", "result:x", ["x=buffer(8)"]),
    ("struct two_words pair_to_value(struct two_words x)", "result:x", ["x=bits"]),
    ("struct five_words memory_to_value(struct five_words x)", "result:x", ["x=bits"]),
    ("void out_to_value(long x, long *z)", "z:x", ["x=bits", "z=out"]),
    ("void buffer_to_buffer(long *z, const long *x)", "z:x", ["z=buffer(16)", "x=buffer(16)"]),
]


def workload(name):
    """The arguments for a function in figures.c."""
    [prototype] = re.findall(rf"^\w.*\b{name}\(.*\)(?=;)", (CODE / "figures.h").read_text(), re.M)
    return prototype, CODE / "figures.c", "--include", CODE / "figures.h"
