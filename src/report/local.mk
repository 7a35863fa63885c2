# Result documents: reading, comparing and writing them.
libcommand_a_SOURCES += \
	src/report/describe.c \
	src/report/describe.h \
	src/report/destination.c \
	src/report/destination.h \
	src/report/grid.c \
	src/report/grid.h \
	src/report/layout.c \
	src/report/layout.h \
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
	src/report/sweep.c \
	src/report/sweep.h \
	src/report/write_chart.c \
	src/report/write_json.c \
	src/report/write_markdown.c \
	src/report/write_text.c \
	src/report/writers.h
