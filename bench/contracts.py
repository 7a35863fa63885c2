"""How a user would describe each mutated function to latput."""

from pathlib import Path
from typing import NamedTuple, Sequence

from common import each

FAMILIES = ("string", "libm", "pixel", "limbs")
STRING = "memchr memcmp memcpy memmove strchr strcmp strlen strncasecmp strncpy strrchr strspn strstr".split()
LIBM = "expf floor fmodf frexp ldexp logf pow rint round roundf".split()
# mutation/oracle/pixel.c keeps to these.
BLOCKS = ("stride=128", "w=choice(4,8,16,32)", "h=uniform(1,32)")


class Contract(NamedTuple):
    family: str
    workload: Sequence[str]
    reference: str

    def baseline(self, plain: Path) -> str:
        """The reference as -f takes it: from libc, or from this library of mutation/plain.c."""
        return f"{plain}:{self.reference}" if self.reference.startswith("plain_") else self.reference


def pixel(name: str, result: str, first: str, border: int = 0) -> Contract:
    prototype = f"{result} {name}({first} *block, const uint8_t *src, ptrdiff_t stride, int w, int h)"
    planes = ["block=plane(w,h,stride=stride)", f"src=plane(w,h,stride=stride{f',border={border}' * bool(border)})"]
    return Contract("pixel", [prototype, *each("--arg", [*planes, *BLOCKS])], f"plain_{name}")


def limbs(name: str, result: str, **sizes: int) -> Contract:
    parameters = ", ".join(f"{'const ' * (operand != 'z')}uint64_t *{operand}" for operand in sizes)
    buffers = [f"{operand}=buffer({size})" for operand, size in sizes.items()]
    return Contract("limbs", [f"{result} {name}({parameters})", *each("--arg", buffers)], f"plain_{name}")


CONTRACTS = {
    **{name: Contract("string", [name], name) for name in STRING},
    **{name: Contract("libm", [name], name) for name in LIBM},
    "sad": pixel("sad", "unsigned", "const uint8_t"),
    "average": pixel("average", "void", "uint8_t"),
    "filter4": pixel("filter4", "void", "uint8_t", border=4),
    "filter8": pixel("filter8", "void", "uint8_t", border=4),
    "add": limbs("add", "uint64_t", z=32, x=32, y=32),
    "sub": limbs("sub", "uint64_t", z=32, x=32, y=32),
    "addmod": limbs("addmod", "void", z=32, x=32, y=32),
    "mul": limbs("mul", "void", z=64, x=32, y=32),
    "square": limbs("square", "void", z=64, x=32),
    "reduce": limbs("reduce", "void", z=32, x=64),
}


def contract_name(function: str) -> str:
    return function.partition("_")[0]
