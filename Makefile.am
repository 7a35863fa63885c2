AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/arch -I$(srcdir)/arch/$(host_cpu)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wno-missing-field-initializers
AR_FLAGS = cr
ARFLAGS = cr

CLEANFILES =
EXTRA_DIST = LICENSE
check_PROGRAMS =
noinst_LIBRARIES =

include src/lib/local.mk

# The command. All but its command line is a library, so that tests can link it.

noinst_LIBRARIES += libcommand.a
libcommand_a_SOURCES = \
	src/base/assets.c src/base/assets.h src/base/error.c src/base/error.h src/base/outputs.c \
	src/base/outputs.h src/base/progress.c src/base/progress.h src/base/spawn.c \
	src/base/spawn.h src/base/text.c src/base/text.h src/workload/cases.c src/workload/cases.h \
	src/workload/dependencies.c src/workload/dependencies.h src/workload/feed.c \
	src/workload/feed.h src/workload/formula.c src/workload/formula.h \
	src/workload/inputs_file.c src/workload/inputs_file.h src/workload/literal.c \
	src/workload/literal.h src/workload/operand.c src/workload/operand.h \
	src/workload/prototype.c src/workload/prototype.h src/workload/spec.c src/workload/spec.h \
	src/workload/spec_check.c src/workload/spec_check.h src/workload/suite_file.c \
	src/workload/suite_file.h src/workload/sweep.c src/workload/sweep.h src/workload/syntax.c \
	src/workload/syntax.h src/workload/type.c src/workload/type.h src/workload/values_file.c \
	src/workload/values_file.h src/workload/vector_name.c src/workload/vector_name.h \
	src/workload/workload.c src/workload/workload.h src/build/arguments.c \
	src/build/arguments.h src/build/buffers.c src/build/buffers.h src/build/builder.c \
	src/build/builder.h src/build/builds.c src/build/builds.h src/build/checkout.c \
	src/build/checkout.h src/build/code.c src/build/code.h src/build/code_place.c \
	src/build/code_place.h src/build/code_symbols.c src/build/crash.c src/build/crash.h \
	src/build/cxx.c src/build/cxx.h src/build/debug_declarations.c \
	src/build/debug_declarations.h src/build/debug_info.c src/build/debug_info.h \
	src/build/debug_types.c src/build/debug_types.h src/build/declarations.c \
	src/build/declarations.h src/build/description.c src/build/description.h \
	src/build/diagnostics.c src/build/diagnostics.h src/build/disassembler.h \
	src/build/expressions.c src/build/expressions.h src/build/function_request.h \
	src/build/functions.c src/build/functions.h src/build/globs.c src/build/globs.h \
	src/build/head.c src/build/head.h src/build/inline.c src/build/inline.h \
	src/build/job_file.c src/build/job_file.h src/build/launch.c src/build/launch.h \
	src/build/libc_headers.c src/build/libc_headers.h src/build/locate.c src/build/loops.c \
	src/build/loops.h src/build/object.c src/build/object.h src/build/probe.c \
	src/build/probe.h src/build/program.c src/build/program.h src/build/runtime.c \
	src/build/runtime.h src/build/session.c src/build/session.h src/build/shim.c \
	src/build/shim.h src/build/shim_build.c src/build/shim_build.h src/build/signature.c \
	src/build/signature.h src/build/source_names.c src/build/source_names.h \
	src/build/statics.c src/build/statics.h src/build/system_libraries.c \
	src/build/system_libraries.h src/build/toolchain.c src/build/toolchain.h \
	src/build/undefined.c src/build/undefined.h src/build/unit.c src/build/unit.h \
	src/build/values.c src/build/values.h
nodist_libcommand_a_SOURCES = assets.S
libcommand_a_CFLAGS = $(latput_CFLAGS) -DRUNNER_LDFLAGS='"$(RUNNER_LDFLAGS)"'

bin_PROGRAMS = latput
latput_SOURCES = \
	src/cli/benchmark.c src/cli/benchmark.h \
	src/cli/commands.h src/cli/events.c src/cli/events.h src/cli/info.c src/cli/list.c \
	src/cli/main.c src/cli/measuring.c src/cli/measuring.h src/cli/output.c \
	src/cli/output.h src/cli/repeat.c src/cli/repeat.h src/cli/request.c src/cli/request.h \
	src/cli/run.c src/cli/suite.c src/cli/table.c
latput_CFLAGS = $(AM_CFLAGS) $(COMMAND_CFLAGS)
latput_LDADD = libcommand.a librunner.a $(COMMAND_LIBS) $(ARCH_LIBS) -lcsv -lpfm -lm

# The command holds all that it needs at run time, the runner's source for other compilers too.

ASSETS = $(runtime_sources) \
	$(x86_64_sources) arch/x86_64/prelude.h arch/x86_64/vector-types.txt \
	$(aarch64_sources) arch/aarch64/prelude.h arch/aarch64/vector-types.txt
EXTRA_DIST += $(ASSETS)
built_assets = stripped-runner stripped-librunner.a
CLEANFILES += assets.S $(built_assets)

stripped-runner: latput-runner$(EXEEXT)
	$(AM_V_GEN)$(STRIP) -o $@ latput-runner$(EXEEXT)

# Without debugging information, which would double the time of every link.
stripped-librunner.a: librunner.a
	$(AM_V_GEN)$(STRIP) --strip-debug -o $@ librunner.a

assets.S: $(ASSETS) $(built_assets) Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/scripts/embed-assets '$(srcdir)' $(ASSETS) $(built_assets) >$@

# Manuals.

dist_man_MANS = docs/latput.1
dist_doc_DATA = README.md docs/checks.md docs/counters.md docs/design.md docs/expressions.md \
	docs/figures.md docs/suites.md \
	docs/instructions.md docs/library.md docs/method.md docs/report.png docs/reports.md \
	docs/result.schema.json docs/results.md docs/tuning.md docs/workloads.md
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/latput
# A plain `bench` would be the target below.
EXTRA_DIST += .clang-format .clang-tidy .flake8 bench/. examples latput.ini scripts

dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +

.PHONY: bench
bench: all
	$(srcdir)/scripts/bench "$(abs_builddir)" $(BENCH)

include tests/local.mk
include workloads/local.mk
include src/insn/local.mk
include src/report/local.mk
