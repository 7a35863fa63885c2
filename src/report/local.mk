# Result documents: reading, comparing and writing them.
libcommand_a_SOURCES += \
	src/report/benchout.c \
	src/report/benchout.h \
	src/report/describe.c \
	src/report/describe.h \
	src/report/destination.c \
	src/report/destination.h \
	src/report/diff.c \
	src/report/diff.h \
	src/report/diff_json.c \
	src/report/diff_judge.c \
	src/report/diff_layout.c \
	src/report/gate.c \
	src/report/gate.h \
	src/report/grid.c \
	src/report/grid.h \
	src/report/layout.c \
	src/report/layout.h \
	src/report/layout_against.c \
	src/report/layout_comparison.c \
	src/report/layout_conditions.c \
	src/report/layout_extras.c \
	src/report/layout_results.c \
	src/report/layout_sweeps.c \
	src/report/layout_validation.c \
	src/report/load.c \
	src/report/load.h \
	src/report/model.c \
	src/report/model.h \
	src/report/node.c \
	src/report/node.h \
	src/report/page.c \
	src/report/page.h \
	src/report/pool.c \
	src/report/pool.h \
	src/report/read.h \
	src/report/read_result.c \
	src/report/read_run.c \
	src/report/render.c \
	src/report/render.h \
	src/report/sweep.c \
	src/report/sweep.h \
	src/report/write_chart.c \
	src/report/write_csv.c \
	src/report/write_glibc.c \
	src/report/write_google.c \
	src/report/write_html.c \
	src/report/write_json.c \
	src/report/write_markdown.c \
	src/report/write_text.c \
	src/report/writers.h

latput_SOURCES += src/cli/report.c src/cli/diff.c

ASSETS += src/report/report.css src/report/report.js
