AC_INIT([latput], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_CHECK_TOOL([STRIP], [strip])

AS_CASE([$host_cpu-$host_os],
  [x86_64-linux*], [ARCH_LIBS=-lZydis],
  [aarch64-linux*], [ARCH_LIBS=],
  [AC_MSG_ERROR([latput runs on Linux on x86-64 and AArch64, not on $host])])
AC_SUBST([ARCH_LIBS])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])

PKG_CHECK_MODULES([COMMAND], [glib-2.0 >= 2.70 jansson >= 2.13 libzip])

dnl These three ship no pkg-config file.
AC_DEFUN([LATPUT_NEED_HEADER],
  [AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 is missing: install $2])])])
LATPUT_NEED_HEADER([perfmon/pfmlib.h], [libpfm4 (libpfm4-dev)])
LATPUT_NEED_HEADER([csv.h], [libcsv (libcsv-dev)])
AS_IF([test "$host_cpu" = x86_64], [LATPUT_NEED_HEADER([Zydis/Zydis.h], [Zydis 4 (libzydis-dev)])])

dnl A worker links the runtime that is built here, so it needs the same sanitizers.
WORKER_LDFLAGS=
for flag in $CFLAGS; do
  AS_CASE([$flag], [-fsanitize=*|--coverage], [WORKER_LDFLAGS="$WORKER_LDFLAGS $flag"])
done
AC_SUBST([WORKER_LDFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
