"""latput insn and latput table instructions."""

import platform

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="x86-64 instructions")
QUICK = ("--precision", "5%", "--max-time", "0.3")


def measure(latput, *instructions, **options):
    return latput.results("insn", *instructions, *QUICK, **options)


def paths(result):
    return {path["name"]: path for path in result["paths"]}


def test_an_instruction_has_both_figures(latput):
    [result] = measure(latput, "imul rax, rbx")
    assert (result["name"], result["kind"]) == ("imul rax, rbx", "instruction")
    assert result["latency"] and result["reciprocal-throughput"]


@pytest.mark.parametrize("instruction, expected", [
    ("adc rax, rbx", {"op1 -> op1", "op2 -> op1", "flags -> op1", "op1 -> flags", "op2 -> flags"}),
    ("cmovz eax, ebx", {"op1 -> op1", "op2 -> op1", "flags -> op1"}),
    ("cqo", {"rax -> rdx"}),
    ("mov rax, [rbx+rcx*8+4096]", {"address -> op1", "index -> op1"}),
    ("mov al, bl", {"op1 -> op1", "op2 -> op1"}),
    ("mov ah, bl", {"ah -> ah", "bl -> ah"}),
    ("sqrtss xmm1, xmm2", {"op1 -> op1", "op2 -> op1"}),
    ("add qword ptr [rsp+8], rax", {"memory -> memory"}),
])
def test_every_source_has_a_path(latput, instruction, expected):
    [result] = measure(latput, instruction)
    assert set(paths(result)) == expected


def test_an_address_is_listed_but_is_not_the_latency_of_a_load_and_add(latput):
    [result] = measure(latput, "add rax, [rbx]")
    assert "address -> op1" in paths(result)
    assert result["latency"]["cycles"] == paths(result)["op1 -> op1"]["cycles"]


def test_a_path_between_register_files_is_labelled(latput):
    across, within = measure(latput, "movq rax, xmm0", "pshufd xmm0, xmm1, 1")
    assert paths(across)["op2 -> op1"]["round-trip"]
    assert across["latency"]["round-trip"]
    assert not paths(within)["op2 -> op1"].get("round-trip")


def test_no_zero_idiom_unless_it_is_written(latput):
    plain, idiom = measure(latput, "pxor xmm0, xmm1", "pxor xmm0, xmm0")
    assert set(paths(plain)) == {"op1 -> op1", "op2 -> op1"}
    assert list(paths(idiom)) == ["op1 -> op1"]
    assert "one register, as written" in idiom["notes"][0]


@pytest.mark.parametrize("instruction", ["div rbx", "idiv bl", "div word ptr [rbx]",
                                         "divsd xmm0, xmm1", "sqrtps xmm0, xmm1"])
def test_dividers_report_a_range_with_operands(latput, instruction):
    [result] = measure(latput, instruction)
    easy, hard = result["ranges"]
    assert easy["operands"] != hard["operands"]
    assert easy["latency"] and hard["latency"]


def test_without_a_path_the_latency_is_null(latput):
    for result in measure(latput, "mov [rbx], rax", "push rax", "pop rax", "std"):
        assert result["latency"] is None and result["latency-reason"]
        assert result["reciprocal-throughput"]


def test_what_cannot_run_is_reported_and_the_rest_go_on(latput):
    results = measure(latput, "hlt", "jmp rax", "vexp2ps zmm0, zmm1", "fsqrt", "neg rax")
    assert "privileged" in results[0]["skipped"]
    assert "latput asm" in results[1]["skipped"]
    assert all(result["skipped"] for result in results[:4])
    assert results[4]["latency"]


def test_nothing_measured_is_a_failure(latput):
    assert "privileged" in latput("insn", "wrmsr", status=1).stdout


def test_other_spellings(latput):
    results = measure(latput, "IMUL RAX,RBX", "imulq %rbx, %rax", "imul r64, r64")
    assert len({tuple(paths(result)) for result in results}) == 1


@pytest.mark.parametrize("arguments, message", [
    ([], "needs instructions"),
    ([""], "not an instruction"),
    (["imul", "rax,", "rbx"], "in quotes"),
    (["frobnicate rax"], "'frobnicate rax': "),
    (["imul rax, rbz"], "not a register"),
    (["nop; nop"], "more than one instruction"),
])
def test_bad_input(latput, arguments, message):
    assert message in latput("insn", *arguments, status=2).stderr


def test_the_table_is_filtered_by_mnemonic_name_or_group(latput):
    def names(glob):
        results = latput.results("table", "instructions", "--filter", glob, *QUICK)
        return [result["name"] for result in results]

    assert names("paddd") == ["paddd xmm, xmm", "paddd xmm, m128"]
    assert set(names("IMUL r64, r64*")) == {"imul r64, r64", "imul r64, r64, imm8",
                                            "imul r64, r64, imm32"}
    assert "haddps xmm, xmm" in names("sse3")


def test_every_form_of_the_table_runs(latput):
    results = latput.results("table", "instructions", "--precision", "50%", "--max-time", "0.01")
    assert len({result["name"] for result in results}) == len(results) > 1000
    assert [result["name"] for result in results if not result.get("reciprocal-throughput")] == []
