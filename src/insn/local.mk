# Instructions, snippets and reference tables.
libcommand_a_SOURCES += \
	src/insn/form.c \
	src/insn/form.h \
	src/insn/isa.h \
	src/insn/loop.c \
	src/insn/loop.h \
	src/insn/planner.c \
	src/insn/planner.h \
	src/insn/published.c \
	src/insn/published.h \
	src/insn/read_csv.c \
	src/insn/read_dump.c \
	src/insn/read_ods.c \
	src/insn/readers.c \
	src/insn/readers.h \
	src/insn/reference.c \
	src/insn/reference.h \
	src/insn/sheet.c \
	src/insn/sheet.h \
	src/insn/snippet.c \
	src/insn/snippet.h \
	src/insn/table.c \
	src/insn/table.h \
	src/insn/validation.c \
	src/insn/validation.h \
	src/insn/values.c \
	src/insn/values.h

if X86_64
libcommand_a_SOURCES += \
	arch/x86_64/insn/catalogue.c \
	arch/x86_64/insn/loop_code.c \
	arch/x86_64/insn/extensions.c \
	arch/x86_64/insn/match.c \
	arch/x86_64/insn/mnemonics.c \
	arch/x86_64/insn/names.c \
	arch/x86_64/insn/notation.c \
	arch/x86_64/insn/operand_values.c \
	arch/x86_64/insn/roles.c \
	arch/x86_64/insn/x86.h
endif

if AARCH64
libcommand_a_SOURCES += \
	arch/aarch64/insn/aarch64.h \
	arch/aarch64/insn/catalogue.c \
	arch/aarch64/insn/loop_code.c \
	arch/aarch64/insn/match.c \
	arch/aarch64/insn/roles.c
endif

latput_SOURCES += src/cli/asm.c src/cli/insn.c src/cli/validate.c

ASSETS += \
	workloads/instructions/aarch64.txt \
	workloads/instructions/ice-lake.csv \
	workloads/instructions/skylake.csv \
	workloads/instructions/zen2.csv \
	workloads/instructions/zen3.csv \
	workloads/instructions/zen4.csv \
	workloads/instructions/zen5.csv

check_PROGRAMS += tests/unit/test_reference
tests_unit_test_reference_CFLAGS = $(latput_CFLAGS)
tests_unit_test_reference_LDADD = $(latput_LDADD)
