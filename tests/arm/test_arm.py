"""AArch64 and the perf_event code on a real kernel. scripts/check-arm sets this up.

The emulator counts one cycle for each instruction, so every figure follows from the instructions:
this proves logic, not timing.
"""

import re
import shutil
import subprocess

import pytest
from code_cases import CODE, FEED_CASES, SIGNATURE_CASES, TYPES_HEADER
from conftest import LATPUT, ROOT, SIGNATURES, each, latency, throughput
from guest import BUILD, CC, LIBRARIES, Guest

KNOWN = CODE / "aarch64/known.S"
LONG = "long f(long x)"
QUICK = ("--max-time", "0.0001")
COUNTED = ("--events", "instructions")

# Each call of the throughput loop loads an argument and branches; four share three instructions.
LOOP = 2.75
INSTRUCTIONS = {"multiply_8": 9, "multiply_30": 31, "add_40": 42}
MANY_EVENTS = ["instructions", "cycles", "r08", "r008", "r0008", "r00008", "r000008", "r0000008",
               "r00000008", "INST_RETIRED", "arm_n1::INST_RETIRED", "page-faults"]


def emit_programs(guest):
    known = ("run", LONG, KNOWN, "--arg", "x=1")
    guest.emit("known", *known, *each("-f", *INSTRUCTIONS))
    guest.emit("counted", *known, *each("-f", *INSTRUCTIONS), "--events", "instructions")
    guest.emit("insistent", *known, "-f", "multiply_8", "--counter", "pmu")
    guest.emit("events", *known, "-f", "multiply_30", "--events", ",".join(MANY_EVENTS),
               "-L", LIBRARIES[0])
    guest.emit("double", "run", "double double_30(double x)", KNOWN, "--arg", "x=1",
               "--events", "instructions")
    guest.emit("broken", *known, *QUICK, *each("-f", "clobbers_first", "clobbers_last",
                                               "changes_rounding", "loses_stack"))
    (guest.folder / "crash.s").write_text(
        ".globl load, call\nload: ldr x0, [x0, 8]\ncall: blr x0\n.section .note.GNU-stack\n")
    guest.emit("crashes", "run", LONG, "crash.s", "--arg", "x=0", "-f", "load", "-f", "call", *QUICK)
    shutil.copy(BUILD / "tests/unit/test_guard", guest.root)
    guest.emit("rivals", "compare", LONG, "--arg", "x=1", "-f", f"{KNOWN}:multiply_100",
               "-f", f"{KNOWN}:multiply_200")
    guest.emit("shipped", "run", "expf", "sincos", "nexttoward", "memcpy", "strlen", "strcat", *QUICK)

    (guest.folder / "types.h").write_text(TYPES_HEADER)
    (guest.folder / "neon.c").write_text(
        "float32x4_t f(float32x4_t a) { if (a[3] < 1 || a[3] > 2) __builtin_trap(); return a * a; }\n"
        "long over(const char *p, long n) { return p[n]; }")
    subprocess.run([CC, "-O2", "-c", SIGNATURES], cwd=guest.folder, check=True)
    for number, (prototype, values) in enumerate(SIGNATURE_CASES):
        guest.emit(f"signature{number}", "run", prototype, "signatures.o", "--include", "types.h",
                   *each("--arg", *values), *QUICK)
    guest.emit("neon", "run", "float32x4_t f(float32x4_t a)", "neon.c", "--arg", "a=uniform(1,2)", *QUICK)
    guest.emit("over", "run", "long over(const char *p, long n)", "neon.c", "--arg", "p=buffer(n)",
               "--cflags", "-include arm_neon.h", *QUICK)

    body = "x > 1 ? exp(x) * 1.1 : i & 1 ? x * x + 0.3 : i"
    guest.emit("expr-moved", "expr", "double x, int i", body, "--after", f"if (result != ({body})) __builtin_trap()",
               *QUICK)
    guest.emit("expr-counted", "expr", "long x", "x * x", *COUNTED)
    guest.emit("expr-held", "expr", "double x, double y", "x * y + 0.3", *QUICK)

    guest.emit("insn", "insn", "mul x0, x1, x2", "fmla v0.4s, v1.4s, v2.4s", "--events", "instructions")
    guest.emit("asm", "asm", "add x0, x0, x1; mul x2, x0, x0; nop")
    guest.emit("table", "table", "instructions", *QUICK)

    # The x86-64 latput has to build the runtime from its source.
    subprocess.run([LATPUT, *known, "-f", "multiply_30", "--cc", CC, "--emit", guest.root / "cross"],
                   check=True)
    subprocess.run([CC, "-O2", "-static", "-D_GNU_SOURCE", f"-I{ROOT}/src", ROOT / "tests/arm/wrap.c",
                    BUILD / "liblatput.a", "-o", guest.root / "wrap"], check=True)


def emit_chains(guest):
    subprocess.run([CC, "-O2", "-c", CODE / "fed.c"], cwd=guest.folder, check=True)
    fed = ("fed.o", "--include", CODE / "fed.h", *COUNTED, *QUICK)
    for number, (prototype, feed, values) in enumerate(FEED_CASES):
        guest.emit(f"feed{number}", "run", prototype, *fed, "--feed", feed, *each("--arg", *values))
    guest.emit("feed-state", "run", "void one_state(long *x)", *fed, "--arg", "x=state(8)")
    guest.emit("feed-copies", "run", "void one_state(long *x)", *fed, "--arg", "x=buffer(8)")

    known = (KNOWN, "--include", CODE / "fed.h", *COUNTED)
    guest.emit("chain-buffers", "run", "void two_buffers(long *z, const long *x)", *known,
               *each("--arg", "z=buffer(8)", "x=buffer(8)"))
    guest.emit("chain-state", "run", "void in_place(long *s)", *known, "--arg", "s=state(8)")
    guest.emit("chain-memory", "run", "struct five_words result_in_memory(const long *x)", *known,
               "--arg", "x=buffer(8)")
    subprocess.run([CC, "-O2", f"-I{ROOT}/src/lib", CODE / "library_calls.c", KNOWN, BUILD / "liblatput.a",
                    f"-L{LIBRARIES[0]}", "-lpfm", "-lm", "-o", guest.root / "library"], check=True)


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    guest = Guest(tmp_path_factory.mktemp("guest"))
    emit_programs(guest)
    emit_chains(guest)
    return guest


@pytest.fixture(scope="module")
def jobs(guest):
    return guest.boot("""
        sysctl -qw kernel.perf_user_access=0
        job read /counted
        job read-info /latput info --format json
        sysctl -qw kernel.perf_user_access=1
        job pmccntr /counted
        for name in events double cross broken crashes rivals shipped neon over insn asm table \\
                test_guard signature* feed* chain-* expr-*; do
            job $name /$name
        done
        job library /library 0.01 instructions
        job list /latput list --events
        for level in 2 3; do
            sysctl -qw kernel.perf_event_paranoid=$level
            job paranoid$level su nobody -c /known
            job insistent$level su nobody -c /insistent
        done""")


def assert_exact(results, cycles_each=1):
    for result in results:
        instructions = INSTRUCTIONS[result["name"]]
        assert latency(result) == pytest.approx(instructions * cycles_each, abs=1e-3)
        assert throughput(result) == pytest.approx((instructions + LOOP) * cycles_each, abs=1e-3)
        assert result["latency"]["converged"] and result["reciprocal-throughput"]["converged"]


@pytest.mark.parametrize("timer", ["pmccntr", "read"])
def test_exact_cycles_and_instructions(jobs, timer):
    document = jobs[timer].json()
    machine = document["machine"]
    assert (machine["counter"], machine["timer"], machine["core"]) == ("pmu", timer, "neoverse-n1")
    assert len(document["results"]) == len(INSTRUCTIONS)
    assert_exact(document["results"])
    for result in document["results"]:
        for loop in ("latency", "reciprocal-throughput"):
            assert result[loop]["events"] == {"instructions": INSTRUCTIONS[result["name"]]}
        assert result["latency"]["ipc"] == pytest.approx(1, abs=1e-3)


def test_the_floating_point_link(jobs):
    [result] = jobs["double"].json()["results"]
    assert latency(result) == pytest.approx(31, abs=1e-3)
    assert result["latency"]["events"]["instructions"] == 31


def test_a_program_from_another_architecture(jobs, latput):
    document = latput.json("report", latput.write("board.json", jobs["cross"].text))
    assert document["machine"]["architecture"] == "aarch64"
    assert_exact(document["results"])


def test_more_events_than_counters_and_libpfm_names(jobs):
    events = jobs["events"].json()["results"][0]["latency"]["events"]
    assert events == pytest.approx({**dict.fromkeys(MANY_EVENTS, 31), "page-faults": 0}, abs=1e-3)
    assert "INST_RETIRED" in jobs["list"].text


def test_info_names_the_setting(jobs):
    user_access, read, _ = jobs["read-info"].json()["machine"]["counters"]
    assert read["chosen"] and user_access["enable"] == "sysctl kernel.perf_user_access=1"


def test_an_unprivileged_user(jobs):
    allowed, refused = jobs["paranoid2"].json(), jobs["paranoid3"].json()
    assert allowed["machine"]["timer"] == "pmccntr" and jobs["insistent2"].status == 0
    assert_exact(allowed["results"])
    assert refused["machine"]["timer"] == "cntvct"
    assert "perf_event_paranoid=2" in refused["machine"]["counters"][0]["enable"]
    assert jobs["insistent3"].status == 1 and "not permitted" in jobs["insistent3"].text


def test_every_signature(jobs):
    for number, (prototype, _) in enumerate(SIGNATURE_CASES):
        [result] = jobs[f"signature{number}"].json()["results"]
        assert 200 < latency(result) < 450, prototype
    assert jobs["neon"].json()["results"][0]["per"]["count"] == 4
    assert all(result["latency"] for result in jobs["shipped"].json()["results"])


def instructions_of(result):
    return [result[loop]["events"]["instructions"] for loop in ("latency", "reciprocal-throughput")]


@pytest.mark.parametrize("number", range(len(FEED_CASES)))
def test_a_feed_hands_each_output_to_the_next_call(jobs, number):
    [result] = jobs[f"feed{number}"].json()["results"]
    fed, unfed = instructions_of(result)
    # The first call of a run may start from a drawn input, and the compiler may add a branch.
    assert fed - unfed == pytest.approx(200, abs=8) and unfed < 40
    assert result["latency"]["link"] == FEED_CASES[number][1].replace(":", " feeds ")


def test_a_state_is_one_object_and_a_buffer_is_many(jobs):
    [state], [copies] = (jobs[name].json()["results"] for name in ("feed-state", "feed-copies"))
    assert min(instructions_of(state)) > 200 and "state(" not in str(state.get("notes"))
    assert instructions_of(copies)[1] < 40 and "state(" in copies["notes"][0]


@pytest.mark.parametrize("name, link, arguments", [("buffers", "z feeds x", 2), ("state", "s feeds s", 1)])
def test_nothing_is_taken_out_of_a_real_chain(jobs, name, link, arguments):
    [result] = jobs[f"chain-{name}"].json()["results"]
    assert result["latency"]["link"] == link and instructions_of(result) == [23, 23]
    # Each pointer is loaded a call ahead, and then moved.
    assert latency(result) == pytest.approx(23 + LOOP - 1 + 2 * arguments, abs=0.01)


def test_a_result_in_memory(jobs):
    [result] = jobs["chain-memory"].json()["results"]
    assert result["latency"]["link"] == "result to x" and instructions_of(result) == [23, 23]
    assert throughput(result) == pytest.approx(23 + LOOP + 1, abs=0.01)
    assert latency(result) == pytest.approx(23, abs=result["latency"]["systematic"])


def test_the_library(jobs):
    cases = jobs["library"].json()
    assert "x19" in cases.pop("breach")["error"] and len(cases) == 6
    for name, case in cases.items():
        assert (case["error"], case["wrong-calls"]) == ("", 0), name
        instructions = instructions_in(name)
        assert case["events"] == [instructions, instructions], name
    # The loop loads each of five arguments. In other cases it also passes on what the compiled caller
    # happened to leave in the next register or stack words.
    assert cases["constants"]["throughput"] == pytest.approx(instructions_in("constants") + LOOP + 4, abs=0.01)


def instructions_in(function):
    """Of a function in library_calls.c, none of which branches."""
    text = subprocess.run([CC, "-O2", f"-I{ROOT}/src/lib", "-S", "-o-", CODE / "library_calls.c"],
                          check=True, capture_output=True, text=True).stdout
    body = text.split(f"\n{function}:\n")[1].split(".cfi_endproc")[0]
    return len(re.findall(r"^\t[a-z]", body, re.M))


def test_checks_and_comparison(jobs):
    errors = [result["error"] for result in jobs["broken"].json(status=1)["results"]]
    assert all(word in error for word, error in zip(["x19", "d15", "FPCR", "sp"], errors, strict=True))
    assert "reads past the end" in jobs["over"].json(status=1)["results"][0]["error"]
    versus = jobs["rivals"].json()["results"][1]["versus"]["latency"]
    assert versus["verdict"] == "slower" and versus["ratio"] == pytest.approx(201 / 101, abs=1e-4)


def test_the_guard(jobs):
    assert jobs["test_guard"].status == 0, jobs["test_guard"].text


def test_crashes(jobs):
    load, call = jobs["crashes"].json(status=1)["results"]
    assert f"at address 0x8, in `0xf9400400` at {load['crash']['pc']}, on input x=0" in load["error"]
    assert call["crash"]["cause"] == "wild-jump"
    assert int(call["crash"]["offset"], 16) == int(load["crash"]["pc"], 16) + 8


def test_instructions(jobs):
    for result in jobs["insn"].json()["results"]:
        assert latency(result) == pytest.approx(1, abs=0.1)
        assert result["latency"]["events"]["instructions"] == pytest.approx(1, abs=0.01)
    assert latency(jobs["asm"].json()["results"][0]) == pytest.approx(3, abs=0.2)
    table = jobs["table"].json()["results"]
    assert sum(result["reciprocal-throughput"] is not None for result in table) > 0.9 * len(table) > 400


def test_expressions(jobs):
    moved, counted, held = (jobs[f"expr-{name}"].json()["results"][0] for name in ("moved", "counted", "held"))
    assert moved["call"] == "inline" and "error" not in moved and "bl exp" in moved["listing"]
    assert counted["listing"] == ["mul x0, x0, x0"] and instructions_of(counted) == pytest.approx([1, 1], abs=0.01)
    assert [path["chain"] for path in held["paths"]] == ["link", "real", "real"]


def test_without_a_pmu(guest):
    jobs = guest.boot("job known /known; job counted /counted", cpu="neoverse-n1,pmu=off")
    document = jobs["known"].json()
    assert (document["machine"]["counter"], document["machine"]["timer"]) == ("calibrated", "cntvct")
    assert document["machine"]["timer-step-ns"] == pytest.approx(1 / document["machine"]["timer-ghz"], rel=0.01)
    for result in document["results"]:
        # With no overlap, the reference chain's own loop makes its 120 additions take 122.
        assert latency(result) == pytest.approx(INSTRUCTIONS[result["name"]] * 120 / 122, rel=0.004)
    assert jobs["counted"].status == 1 and "no PMU" in jobs["counted"].text


def test_cycles_are_not_instructions_and_survive_a_wrap(guest):
    jobs = guest.boot("sysctl -qw kernel.perf_user_access=1; job counted /counted; job wrap /wrap", shift=1)
    results = jobs["counted"].json()["results"]
    assert_exact(results, cycles_each=2)
    assert results[0]["latency"]["ipc"] == pytest.approx(0.5, abs=1e-3)
    wrap = jobs["wrap"].json()
    assert wrap["width"] == 32 and sum(wrap["steps"]) > 2 ** 32
    assert wrap["steps"] == pytest.approx([2e8] * 24, rel=1e-3)
