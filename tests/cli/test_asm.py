"""latput asm."""

import platform

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="x86-64 assembly")
QUICK = ("--max-time", "0.02")


def runs(latput, *arguments):
    [result] = latput.results("asm", *arguments, *QUICK)
    return result["kind"] == "snippet" and result["latency"]


def test_the_scratch_buffer_is_in_rdi(latput):
    setup = "mov rax, rdi; mov [rax], rax; .rept 50; imul rbx, rbx; .endr"
    assert runs(latput, "mov rax, [rax]", "--setup", setup)


def test_any_register_and_mode_may_change(latput):
    registers = ["rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", *(f"r{n}" for n in range(8, 16))]
    snippet = "; ".join(f"mov {name}, -1" for name in registers) + "; mov [rsp+8], rax"
    setup = "std; fld1; mov dword ptr [rdi], 0; ldmxcsr [rdi]"
    assert runs(latput, snippet, "--setup", setup)


def test_a_file_with_labels_and_windows_line_ends(latput):
    code = "\ufeff# eight steps\r\nmov ecx, 8\r\nagain: rol rax, 3\r\n  dec ecx\r\n  jnz again\r\n"
    assert runs(latput, latput.write("loop.s", code))


def test_att_syntax_and_data_from_the_setup(latput):
    setup = latput.write("setup.s", ".data\nfactor: .quad 3\n")
    assert runs(latput, "imulq factor(%rip), %rax", "--setup", setup)


def test_a_crash_fails_only_its_snippet(latput):
    crashed, fine = latput.results("asm", "ud2", "neg rax", *QUICK, status=1)
    assert "SIGILL" in crashed["error"]
    assert fine["latency"]


def test_errors_name_the_file_and_line(latput):
    name = latput.write("bad.s", "nop\nfrobnicate rax\n")
    assert "bad.s:2" in latput("asm", name, status=2).stderr


@pytest.mark.parametrize("arguments, message", [
    ([], "needs a snippet"),
    (["# nothing"], "no instructions"),
    (["missing.s"], "missing.s: No such file"),
    (["nop", "--setup", "frobnicate"], "--setup:1"),
])
def test_bad_input(latput, arguments, message):
    assert message in latput("asm", *arguments, status=2).stderr


def test_size_limit(latput):
    name = latput.write("big.s", "nop\n" * 300_000)
    assert "limit of 1024 KiB" in latput("asm", name, status=2).stderr
