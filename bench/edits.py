"""The small edits that make mutants of C, as clang-format lays it out, and of assembly in Intel's syntax."""

import collections
import hashlib
import itertools
import re
from typing import Callable, Iterable, Iterator, NamedTuple


class Edit(NamedTuple):
    line: int
    before: str
    after: str

    def applied(self, source: str) -> str:
        lines = source.splitlines()
        lines[self.line - 1] = self.after
        return "\n".join(lines) + "\n"


# From a line to its mutated forms.
Operator = Callable[[str], Iterable[str]]


def rewrite(pattern: str, replacements: Callable[[str], Iterable[str]]) -> Operator:
    return lambda line: (line[:match.start()] + new + line[match.end():]
                         for match in re.finditer(pattern, line) for new in replacements(match[0]))


def swaps(pairs: str, before: str = r"\b", after: str = r"\b") -> Operator:
    """Each pair is OLD:NEW, or has a ~ for the colon if it works both ways."""
    table = collections.defaultdict(list)
    for pair in pairs.split():
        old, way, new = re.split("([:~])", pair)
        table[old].append(new)
        if way == "~":
            table[new].append(old)
    return rewrite(f"{before}(?:{'|'.join(map(re.escape, table))}){after}", table.__getitem__)


def either(*operators: Operator) -> Operator:
    return lambda line: (new for operator in operators for new in operator(line))


def neighbours(number: str) -> list[str]:
    values = [int(number, 0) + step for step in (-1, 1)]
    return [hex(value) if "x" in number else str(value) for value in values if value < 1 << 64]


def other_reals(number: str) -> list[str]:
    """A hexadecimal real is off by one in its exponent, and a decimal one in any of its first six digits."""
    if "p" in number:
        mantissa, exponent = number.split("p")
        return [f"{mantissa}p{other}" for other in neighbours(exponent)]
    return [f"{number[:i]}{(int(digit) + 1) % 10}{number[i + 1:]}" for i, digit in enumerate(number[:7])
            if digit != "."]


def other_width(line: str) -> Iterator[str]:
    """All of an instruction's 64-bit registers become 32-bit ones, or the reverse. Addresses stay."""
    outside_address = r"\b(?![^\[]*\])"
    narrow = re.sub(rf"\br([a-d]x|[sd]i){outside_address}", r"e\1", line)
    yield re.sub(rf"\b(r\d+){outside_address}", r"\1d", narrow)
    yield re.sub(r"\b(r\d+)d\b", r"\1", re.sub(r"\be([a-d]x|[sd]i)\b", r"r\1", line))


INTEGERS = rewrite(r"(?<![\w.])(?<!p-)(?:0x[0-9a-f]+|\d+)(?=u?\b(?!\.))", neighbours)
REALS = rewrite(r"\b0x[0-9a-f.]+p-?\d+|(?<![\w.])\d+\.\d+", other_reals)
SPACED = {"before": "(?<= )", "after": "(?= |$)"}
# No declaration is dropped, and no return: what such code does is the compiler's choice.
C_OPERATORS = (
    swaps("<~<= >~>= ==~!= ==:<= !=:>", **SPACED),
    either(swaps("+~- *:+ /:* <<~>> &~| ^:| |:^ &&~|| +=~-= +=:= |=:= |=:^= &=:|= <<=~>>= *=:+=", **SPACED),
           swaps("++~--", "", ""), rewrite("~", lambda _: [""]), swaps("_add_~_sub_", "", "")),
    either(INTEGERS, REALS),
    either(rewrite(r"(?<=    )(?:break|[*\w]+(?:\[.*\])?(?: \S*= .*|\(.*\)|\+\+|--));$", lambda _: [";"]),
           rewrite(r"(?<=\bif )\(.*\)(?=(?: \{)?$)", lambda _: ["(0)"])),
    either(swaps("uint8_t~int8_t uint32_t~int32_t uint64_t~int64_t size_t:ptrdiff_t"),
           swaps("_srai_:_srli_ _packus_:_packs_", "", "")),
    either(swaps("uint128_t:uint64_t uint64_t:uint32_t int64_t:int32_t uint32_t:uint16_t int32_t:int16_t "
                 "size_t:uint8_t double:float load64:load32 store64:store32 load32~load16 store32:store16 "
                 "_mm_add_epi32:_mm_add_epi16 _mm_add_epi16:_mm_add_epi8 __builtin_ctzll:__builtin_ctz"),
           swaps("_loadu_:_load_ _storeu_:_store_ _loadl_epi64:_loadu_si128 _storel_epi64:_storeu_si128", "", "")),
)
ASSEMBLY_OPERATORS = (
    swaps("b~be a~ae l~le g~ge e~ne z~nz c~nc b~l be~le a~g ae~ge", r"(?:(?<= j)|(?<= cmov)|(?<= set))", "(?= )"),
    swaps("adc~add sbb~sub add~sub and~or xor~or shr~sar shl:shr btr:bts bsf:bsr addsd~subsd pxor:por movzx:movsx "
          "pminub:pminsb pminub:pmaxub pavgb:pmaxub movsxd:mov", "(?<=    )", "(?= )"),
    INTEGERS,
    rewrite(r"(?<=    )(?!ret)\w.*", lambda _: ["nop"]),
    either(other_width, swaps("movd~movq movq:movdqu movdqu:movq movups:movaps movdqu:movdqa paddd:paddw paddw:paddb "
                              "pavgb:pavgw pcmpeqb:pcmpeqw addsd:addss", "(?<=    )", "(?= )")),
)


def edits_of(source: str, assembly: bool) -> Iterator[Edit]:
    """In a fixed order that takes the kinds of edit in turn, so that any first few are a fair sample."""
    code = [(number, line) for number, line in enumerate(source.splitlines(), 1) if re.match(r" +[^ ./]", line)]
    kinds = [sorted({Edit(number, line, new) for number, line in code for new in operator(line) if new != line},
                    key=lambda edit: hashlib.sha256(repr(tuple(edit)).encode()).digest())
             for operator in (ASSEMBLY_OPERATORS if assembly else C_OPERATORS)]
    return iter(dict.fromkeys(edit for turn in itertools.zip_longest(*kinds) for edit in turn if edit))
