AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/arch -I$(srcdir)/arch/$(host_cpu)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wno-missing-field-initializers
AR_FLAGS = cr
ARFLAGS = cr

CLEANFILES =
EXTRA_DIST = LICENSE
check_PROGRAMS =
noinst_LIBRARIES =

# The library: counters, sampler, statistics and timing loops.

library_sources = \
	arch/asm.inc arch/backend.h arch/calls.h \
	src/measure/base.c src/measure/base.h src/measure/clock.c src/measure/clock.h \
	src/measure/cpu.c src/measure/cpu.h src/measure/events.c src/measure/events.h \
	src/measure/figure.c src/measure/figure.h src/measure/latput.h src/measure/machine.c \
	src/measure/machine.h src/measure/perf.c src/measure/perf.h src/measure/pfm.c \
	src/measure/sampler.c src/measure/sampler.h src/measure/stats.c src/measure/stats.h \
	src/measure/trial.c src/measure/trial.h src/call/bench.c src/call/bench.h \
	src/call/convention.c src/call/convention.h src/call/library.c src/call/loop.c \
	src/call/loop.h src/call/plan.c src/call/plan.h
x86_64_library = \
	arch/x86_64/arch.h arch/x86_64/calls.S arch/x86_64/emit.c arch/x86_64/identify.c \
	arch/x86_64/timing.S
aarch64_library = \
	arch/aarch64/arch.h arch/aarch64/calls.S arch/aarch64/emit.c arch/aarch64/identify.c \
	arch/aarch64/timing.S

lib_LIBRARIES = liblatput.a
liblatput_a_SOURCES = $(library_sources)
liblatput_a_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=hidden
include_HEADERS = src/measure/latput.h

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

# The runtime of workers: the library, and what checks code and runs its rounds.

worker_sources = \
	arch/guard.h \
	src/worker/batch.c src/worker/batch.h src/worker/board.h src/worker/buffer.c \
	src/worker/buffer.h src/worker/check.c src/worker/check.h src/worker/describe.c \
	src/worker/describe.h src/worker/draw.c src/worker/draw.h src/worker/errand.c \
	src/worker/errand.h src/worker/load.c src/worker/main.c src/worker/pool.c \
	src/worker/pool.h src/worker/prepare.c src/worker/process.c src/worker/process.h \
	src/worker/program.h src/worker/result.c src/worker/result.h src/worker/rig.c \
	src/worker/rig.h src/worker/value.c src/worker/value.h
x86_64_worker = arch/x86_64/guard.c arch/x86_64/guard_stub.S
aarch64_worker = arch/aarch64/guard.c arch/aarch64/guard_stub.S

noinst_LIBRARIES += libworker.a
libworker_a_SOURCES = $(worker_sources)
libworker_a_LIBADD = $(liblatput_a_OBJECTS)

if X86_64
liblatput_a_SOURCES += $(x86_64_library)
libworker_a_SOURCES += $(x86_64_worker)
endif
if AARCH64
liblatput_a_SOURCES += $(aarch64_library)
libworker_a_SOURCES += $(aarch64_worker)
endif

# The command. All but its command line is a library, so that tests can link it.

noinst_LIBRARIES += libcommand.a
libcommand_a_SOURCES = \
	src/base/assets.c src/base/assets.h src/base/error.c src/base/error.h src/base/text.c \
	src/base/text.h src/workload/cases.c src/workload/cases.h src/workload/inputs_file.c \
	src/workload/inputs_file.h src/workload/prototype.c src/workload/prototype.h \
	src/workload/spec.c src/workload/spec.h src/workload/sweep.c src/workload/sweep.h \
	src/workload/syntax.c src/workload/syntax.h src/workload/values_file.c \
	src/workload/values_file.h src/workload/workload.c src/workload/workload.h \
	src/harness/code.c src/harness/code.h src/harness/code_files.h \
	src/harness/code_symbols.c src/harness/diagnostics.c \
	src/harness/diagnostics.h src/harness/functions.c src/harness/functions.h \
	src/harness/head.c src/harness/head.h src/harness/loops.c src/harness/loops.h \
	src/harness/macros.h src/harness/progress.c src/harness/progress.h src/harness/quote.c \
	src/harness/quote.h src/harness/runtime.c src/harness/runtime.h src/harness/session.c \
	src/harness/session.h src/harness/source.c src/harness/source.h \
	src/harness/source_inputs.c src/harness/spawn.c src/harness/spawn.h \
	src/harness/toolchain.c src/harness/toolchain.h src/harness/worker.c \
	src/harness/worker.h
libcommand_a_SOURCES += src/base/outputs.c src/base/outputs.h
nodist_libcommand_a_SOURCES = assets.S
libcommand_a_CFLAGS = $(latput_CFLAGS) -DWORKER_LDFLAGS='"$(WORKER_LDFLAGS)"'

bin_PROGRAMS = latput
latput_SOURCES = \
	src/cli/commands.h src/cli/events.c src/cli/events.h src/cli/info.c src/cli/list.c \
	src/cli/main.c src/cli/measuring.c src/cli/measuring.h src/cli/output.c \
	src/cli/output.h src/cli/run.c src/cli/table.c
latput_CFLAGS = $(AM_CFLAGS) $(COMMAND_CFLAGS)
latput_LDADD = libcommand.a libworker.a $(COMMAND_LIBS) $(ARCH_LIBS) -lcsv -lpfm -lm

# The command holds all that it needs at run time, the runtime's source for other compilers too.

ASSETS = $(library_sources) $(worker_sources) src/harness/macros.h \
	$(x86_64_library) $(x86_64_worker) arch/x86_64/harness.h arch/x86_64/vector-flags.txt \
	$(aarch64_library) $(aarch64_worker) arch/aarch64/harness.h arch/aarch64/vector-flags.txt
EXTRA_DIST += $(ASSETS)
CLEANFILES += assets.S runtime.a

# Without debugging information, which would double the time of every worker's link.
runtime.a: libworker.a
	$(AM_V_GEN)$(STRIP) --strip-debug -o $@ libworker.a

assets.S: $(ASSETS) runtime.a Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/scripts/embed-assets '$(srcdir)' $(ASSETS) runtime.a >$@

# Manuals.

dist_man_MANS = docs/latput.1
dist_doc_DATA = README.md docs/counters.md docs/instructions.md docs/library.md docs/method.md \
	docs/report.png docs/reports.md docs/result.schema.json docs/results.md docs/tuning.md \
	docs/workloads.md
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/latput
EXTRA_DIST += .clang-format .clang-tidy .flake8 examples scripts \
	bench/accuracy.py bench/common.py bench/instructions.py bench/library.py bench/main.py \
	bench/peers.py bench/rivals.py bench/speed.py

dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +

.PHONY: bench
bench: all
	$(srcdir)/scripts/bench "$(abs_builddir)" $(BENCH)

include tests/local.mk
include workloads/local.mk
include src/insn/local.mk
include src/report/local.mk
