"""A crash names its address, its instruction and that instruction's place."""

import json
import os
import re
import subprocess

import pytest
from conftest import HASTY, LATPUT, unsanitized, x86_only

LONG = "long f(long x)"
LOAD = "long f(long x)\n{\n    return ((volatile long *)x)[1];\n}\n"
PLACE = r"in `[^`]+` at "


def crash_of(latput, code, *options, name="f.c", x="0"):
    temporary = latput.folder / "temporary"
    temporary.mkdir()
    [result] = latput.results("run", LONG, latput.write(name, code), "--arg", f"x={x}", *options, *HASTY,
                              status=1, env={**os.environ, "TMPDIR": str(temporary)})
    assert "temporary/" not in json.dumps([result["error"], result["crash"]])
    return result["error"], result["crash"]


def has_decoder():
    return b"needs Zydis" not in subprocess.run([LATPUT, "insn"], capture_output=True).stderr


def assembly(body):
    return f".intel_syntax noprefix\n.globl f\nf: {body}\n.section .note.GNU-stack\n"


@pytest.mark.parametrize("options", [(), ("--cc", "clang")])
def test_a_bad_address(latput, options):
    error, crash = crash_of(latput, LOAD, *options)
    assert re.fullmatch(r"crashed with SIGSEGV \(Segmentation fault\) at address 0x8, "
                        rf"{PLACE}f\+0x[04] \(f\.c:3\), on input x=0", error)
    assert (crash["signal"], crash["address"], crash["source"]) == ("SIGSEGV", "0x8", "f.c:3")


@x86_only
@pytest.mark.parametrize("body, signal, words, instruction, offset", [
    ("nop; mov rax, [rdi+8]", "SIGSEGV", "at address 0x8", "mov rax, [rdi+0x8]", 1),
    ("movaps xmm0, [rsp]", "SIGSEGV", "misaligned or non-canonical", "movaps xmm0, [rsp]", 0),
    ("hlt", "SIGSEGV", "privileged instruction", "hlt", 0),
    ("xor esp, esp; push rax", "SIGSEGV", "at address 0xfffffffffffffff8, in", "push rax", 2),
    ("nop; ud2", "SIGILL", "(Illegal instruction), in", "ud2", 1),
    ("nop; int3; nop", "SIGTRAP", "trap), in", "int3", 1),
    ("div rdi", "SIGFPE", "exception), in", "div rdi", 0),
])
def test_each_kind_of_fault(latput, body, signal, words, instruction, offset):
    error, crash = crash_of(latput, assembly(body), name="f.s")
    shown = instruction if has_decoder() else bytes.fromhex(crash["bytes"])[:8].hex(" ") + " ..."
    assert words in error and f"in `{shown}` at f+{offset:#x}, on input" in error
    assert (crash["signal"], crash.get("instruction", shown), crash["symbol"]) == (signal, shown, f"f+{offset:#x}")
    assert ("address" in crash) == ("at address" in words)


@x86_only
def test_bytes_that_are_no_instruction(latput):
    error, crash = crash_of(latput, assembly(".byte 6, 7"), name="f.s")
    assert "in `06 07 " in error and "instruction" not in crash and crash["bytes"].startswith("0607")


def test_a_bus_error(latput):
    error, crash = crash_of(latput, """#define _GNU_SOURCE
        #include <sys/mman.h>
        long f(long x) { return ((long *)mmap(0, 99, PROT_READ, MAP_SHARED, memfd_create("", 0), 0))[3]; }""")
    assert re.search(r"SIGBUS \(Bus error\) at address 0x\w+018, in", error) and crash["source"] == "f.c:3"


def test_a_wild_call_names_its_caller(latput):
    error, crash = crash_of(latput, "long f(long x)\n{\n    return ((long (*)(void))x)() + 1;\n}", x="64")
    assert re.search(r"0x40, a jump to where there is no code, called from f\+0x\w+ \(f\.c:3\)", error)
    assert crash["cause"] == "wild-jump" and "bytes" not in crash


@pytest.mark.parametrize("options", [(), ("--init", "(void)0")])
def test_a_wild_tail_call_has_no_caller(latput, options):
    """The code is a library of the built-in runner, or with --init part of a program."""
    error, _ = crash_of(latput, "long f(long x) { return ((long (*)(void))x)(); }", *options)
    assert error.endswith("at address 0x0, a jump to where there is no code, on input x=0")


def test_a_stack_overflow(latput):
    error, crash = crash_of(latput, "long f(long x) { volatile long a[99]; a[x] = 1; return f(x) + a[x]; }")
    assert re.search(rf"a stack overflow, {PLACE}f\+", error) and crash["cause"] == "stack-overflow"


def test_a_raised_signal_blames_no_instruction(latput):
    error, crash = crash_of(latput, "#include <signal.h>\nlong f(long x) { return raise(SIGSEGV); }")
    assert "sent by raise or kill" in error and crash == {"signal": "SIGSEGV", "cause": "sent"}


def test_a_static_function_in_init(latput):
    error, _ = crash_of(latput, "static __attribute__((noinline)) void inner(long x) { *(volatile int *)x = 1; }\n"
                        "long f(long x) { inner(x); return x; }", "--init", "f(16)")
    assert re.match(rf"--init crashed .* at address 0x10, {PLACE}inner\+0x\w+ \(f\.c:1\)", error)


def test_a_crash_in_a_timed_loop(latput):
    """Only a timing loop calls it from outside the program."""
    error, crash = crash_of(latput, """extern char __executable_start[], etext[];
        long f(long x) {
            char *caller = __builtin_return_address(0);
            return caller > __executable_start && caller < etext ? x : *(volatile long *)x;
        }""", x="24")
    assert "at address 0x18" in error and crash["source"] == "f.c:4"


def test_a_snippet(latput):
    [result] = latput.results("asm", ".long 0xffffffff", *HASTY, status=1)
    assert re.fullmatch(r"crashed with SIGILL .*, in `[^`]+`", result["error"])
    assert result["crash"]["bytes"].startswith("ffffffff")


def test_a_rival_keeps_its_own_name(latput):
    latput.write("good.c", "long f(long x) { return x; }")
    good, bad = latput.results("compare", LONG, "-f", "good.c:f", "-f", latput.write("bad.c", LOAD) + ":f",
                               "--arg", "x=0", *HASTY, status=1)
    assert "crash" not in good and re.search(r"` at f\+0x\w+ \(bad\.c:3\)", bad["error"])


@pytest.mark.parametrize("flags, place", [("-g", r"f\+0x\w+ \(f\.c:3\)"), ("-s", r"f\+0x\w+ \(libf\.so")])
def test_a_shared_library(latput, flags, place):
    subprocess.run(["cc", "-O2", flags, "-shared", "-fPIC", "-Wl,-soname,libf.so.1", latput.write("f.c", LOAD),
                    "-o", "built"], cwd=latput.folder, check=True)
    error, crash = crash_of(latput, (latput.folder / "built").read_bytes(), name="libf.so")
    assert re.search(PLACE + place, error) and os.path.samefile(crash["object"], latput.folder / "libf.so")


@unsanitized
def test_the_c_library(latput):
    error, crash = crash_of(latput, "#include <string.h>\nlong f(long x) { return strlen((char *)x); }")
    assert "/libc.so" in crash["object"] and re.search(PLACE + r"(libc\.so\.6|\w*strlen\w*)\+0x", error)


def test_a_handler_of_the_users_stays(latput):
    latput.write("f.c", """
        #include <signal.h>
        static void ignore(int number) {}
        __attribute__((constructor)) static void start(void) { sigaction(SIGTRAP, &(struct sigaction){ignore}, 0); }
        long f(long x) { return raise(SIGTRAP); }""")
    assert latput.results("run", LONG, "f.c", *HASTY)[0]["latency"]


@unsanitized
def test_an_emitted_program_gives_an_address_in_itself(latput):
    latput("run", LONG, latput.write("f.c", LOAD), "--arg", "x=0", "--emit", "program", *HASTY)
    [result] = json.loads(subprocess.run([latput.folder / "program"], capture_output=True).stdout)["results"]
    address = re.search(rf"at address 0x8, {PLACE}(0x\w+), on input x=0", result["error"])[1]
    assert subprocess.check_output(["addr2line", "-fe", latput.folder / "program", address]).startswith(b"f\n")
