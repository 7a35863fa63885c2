ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/arch
AM_CFLAGS = -std=gnu11 -Wall -Wextra

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE
check_PROGRAMS =

bin_PROGRAMS = latput
latput_SOURCES = src/cli/main.c src/cli/commands.h src/cli/output.c src/cli/output.h
latput_CFLAGS = $(AM_CFLAGS) $(COMMAND_CFLAGS)
latput_LDADD = libcommand.a $(COMMAND_LIBS) -lcsv -lm

# All of the command but its command line, so that tests can link it.
noinst_LIBRARIES = libcommand.a
libcommand_a_SOURCES = src/base/error.c src/base/error.h src/base/text.c src/base/text.h
libcommand_a_CFLAGS = $(AM_CFLAGS) $(COMMAND_CFLAGS)

include src/report/local.mk
