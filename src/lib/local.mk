# The library, and the runner that is built on it.

library_sources = \
	arch/abi.h arch/backend.h arch/capture.h arch/emit.h arch/fault.h arch/guard.h \
	arch/guard_entry.h arch/asm.inc src/lib/api/library.c src/lib/base/base.c \
	src/lib/base/base.h src/lib/base/memory.c src/lib/base/memory.h src/lib/call/caller.c \
	src/lib/call/caller.h src/lib/call/code_buffer.c src/lib/call/code_buffer.h \
	src/lib/call/convention.c src/lib/call/convention.h src/lib/call/frames.c \
	src/lib/call/frames.h src/lib/call/load.h src/lib/call/loop.c src/lib/call/loop.h \
	src/lib/check/check.c src/lib/check/check.h src/lib/check/comparison.c \
	src/lib/check/comparison.h src/lib/check/contents.c src/lib/check/contents.h \
	src/lib/check/difference_text.c src/lib/check/difference_text.h src/lib/check/effects.c \
	src/lib/check/effects.h src/lib/check/equivalence.c src/lib/check/equivalence.h \
	src/lib/check/exhaustive.c src/lib/check/exhaustive.h src/lib/check/failure.c \
	src/lib/check/failure.h src/lib/check/findings.h src/lib/check/guarded_buffer.c \
	src/lib/check/guarded_buffer.h src/lib/check/guarded_call.c src/lib/check/guarded_call.h \
	src/lib/check/leak.c src/lib/check/leak.h src/lib/check/outputs.c src/lib/check/outputs.h \
	src/lib/check/pair.c src/lib/check/pair.h src/lib/check/purity.c src/lib/check/purity.h \
	src/lib/check/sandbox.c src/lib/check/sandbox.h src/lib/check/search.c \
	src/lib/check/search.h src/lib/check/shrink.c src/lib/check/shrink.h src/lib/check/steps.c \
	src/lib/check/steps.h src/lib/check/variation.c src/lib/check/variation.h \
	src/lib/check/watch.c src/lib/check/watch.h src/lib/check/widening.c \
	src/lib/check/widening.h src/lib/counter/clock.c src/lib/counter/clock.h \
	src/lib/counter/cpu.c src/lib/counter/cpu.h src/lib/counter/events.c \
	src/lib/counter/events.h src/lib/counter/machine.c src/lib/counter/machine.h \
	src/lib/counter/perf.c src/lib/counter/perf.h src/lib/counter/pfm.c \
	src/lib/experiment/experiment.h src/lib/experiment/function.c \
	src/lib/experiment/function_checks.c src/lib/experiment/function_checks.h \
	src/lib/experiment/function_job.h src/lib/experiment/function_loops.c \
	src/lib/experiment/function_loops.h src/lib/experiment/function_paths.c \
	src/lib/experiment/function_paths.h src/lib/experiment/function_pilot.c \
	src/lib/experiment/function_pilot.h src/lib/experiment/function_plan.h \
	src/lib/experiment/function_result.c src/lib/experiment/function_result.h \
	src/lib/experiment/function_trials.c src/lib/experiment/function_trials.h \
	src/lib/experiment/rounds.c src/lib/experiment/rounds.h src/lib/experiment/serve.c \
	src/lib/experiment/snippet.c src/lib/experiment/snippet_job.h \
	src/lib/experiment/user_loops.c src/lib/experiment/user_loops.h src/lib/inputs/activity.h \
	src/lib/inputs/buffer.c src/lib/inputs/buffer.h src/lib/inputs/crash.c \
	src/lib/inputs/crash.h src/lib/inputs/edges.c src/lib/inputs/edges.h \
	src/lib/inputs/expression.c src/lib/inputs/expression.h src/lib/inputs/formula.c \
	src/lib/inputs/formula.h src/lib/inputs/generator.c src/lib/inputs/generator.h \
	src/lib/inputs/inputs.h src/lib/inputs/rows.c src/lib/inputs/rows.h src/lib/latput.h \
	src/lib/result/history.c src/lib/result/history.h src/lib/result/json.c \
	src/lib/result/json.h src/lib/result/machine_json.c src/lib/result/machine_json.h \
	src/lib/result/metric.c src/lib/result/metric.h src/lib/result/recipe.c \
	src/lib/result/recipe.h src/lib/result/result.c src/lib/result/result.h \
	src/lib/result/result_json.c src/lib/result/result_json.h src/lib/result/role.h \
	src/lib/sample/cost.c src/lib/sample/cost.h src/lib/sample/gate.c src/lib/sample/gate.h \
	src/lib/sample/pilot.c src/lib/sample/pilot.h src/lib/sample/profile.c \
	src/lib/sample/profile.h src/lib/sample/task.c src/lib/sample/task.h \
	src/lib/stats/estimate.c src/lib/stats/estimate.h src/lib/stats/thresholds.h \
	src/lib/type/signature.h src/lib/type/value.c src/lib/type/value.h
runner_sources = \
	src/runner/crash_handler.c src/runner/crash_handler.h \
	src/lib/call/load.c src/runner/job_file.h src/runner/job_loader.c \
	src/runner/job_loader.h src/runner/runner.c src/runner/runner.h src/runner/supervisor.c \
	src/runner/supervisor.h src/runner/worker.c src/runner/worker.h
runtime_sources = $(library_sources) $(runner_sources) src/runner/main.c
x86_64_sources = \
	arch/x86_64/abi.c arch/x86_64/arch.h arch/x86_64/capture.S arch/x86_64/emit.c \
	arch/x86_64/guard.c arch/x86_64/guard_stub.S arch/x86_64/identify.c \
	arch/x86_64/fault.c arch/x86_64/timing.S
aarch64_sources = \
	arch/aarch64/abi.c arch/aarch64/arch.h arch/aarch64/capture.S arch/aarch64/emit.c \
	arch/aarch64/guard.c arch/aarch64/guard_stub.S arch/aarch64/identify.c \
	arch/aarch64/fault.c arch/aarch64/timing.S

lib_LIBRARIES = liblatput.a
liblatput_a_SOURCES = $(library_sources)
liblatput_a_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=hidden
if X86_64
liblatput_a_SOURCES += $(x86_64_sources)
endif
if AARCH64
liblatput_a_SOURCES += $(aarch64_sources)
endif
include_HEADERS = src/lib/latput.h

# Linked as a program: libtool cannot install into a prefix with a space in it.
execlibdir = $(libdir)
execlib_PROGRAMS = liblatput.so.0
liblatput_so_0_SOURCES =
liblatput_so_0_LDADD = $(liblatput_a_OBJECTS) -lpfm -lm
liblatput_so_0_LDFLAGS = -shared -Wl,-soname,liblatput.so.0

install-exec-hook:
	cd "$(DESTDIR)$(libdir)" && $(LN_S) -f liblatput.so.0 liblatput.so
uninstall-hook:
	rm -f "$(DESTDIR)$(libdir)/liblatput.so"

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = latput.pc
EXTRA_DIST += latput.pc.in
CLEANFILES += latput.pc
latput.pc: latput.pc.in Makefile
	$(AM_V_GEN)sed -e 's|%libdir%|$(libdir)|; s|%includedir%|$(includedir)|' \
		-e 's|%version%|$(VERSION)|; /dir=/s/ /\\ /g' $(srcdir)/latput.pc.in >$@

noinst_LIBRARIES += librunner.a
librunner_a_SOURCES = $(runner_sources)
librunner_a_LIBADD = $(liblatput_a_OBJECTS)

noinst_PROGRAMS = latput-runner
latput_runner_SOURCES = src/runner/main.c
latput_runner_LDFLAGS = -Wl,-u,latput_load
latput_runner_LDADD = librunner.a -lm

include tests/library.mk
