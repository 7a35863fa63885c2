AC_INIT([latput], [0.2.0])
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
  [x86_64-linux*|aarch64-linux*], [],
  [AC_MSG_ERROR([latput runs on Linux on x86-64 and AArch64, not on $host])])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])

PKG_CHECK_MODULES([COMMAND],
  [glib-2.0 >= 2.68 jansson >= 2.13 libzip >= 1.0 libdw >= 0.176 libelf >= 0.176])
dnl A name from a newer GLib is then a warning, whichever GLib is at hand.
AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_68])
AC_DEFINE([GLIB_VERSION_MAX_ALLOWED], [GLIB_VERSION_2_68])

dnl These two and Zydis ship no pkg-config file.
AC_DEFUN([LATPUT_NEED_HEADER],
  [AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 is missing: install $2])])])
LATPUT_NEED_HEADER([perfmon/pfmlib.h], [libpfm4 (libpfm4-dev)])
LATPUT_NEED_HEADER([csv.h], [libcsv (libcsv-dev)])

AC_ARG_WITH([zydis],
  [AS_HELP_STRING([--without-zydis],
    [on x86-64, leave out insn, validate and the table of instructions])],
  [], [with_zydis=check])
ARCH_LIBS=
AS_IF([test "$host_cpu" = x86_64 && test "$with_zydis" != no], [
  AC_MSG_CHECKING([for Zydis 4 or 5])
  other_libs=$LIBS
  LIBS="-lZydis $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <Zydis/Zydis.h>]], [[
      enum { MAJOR = ZYDIS_VERSION_MAJOR(ZYDIS_VERSION) };
      _Static_assert(MAJOR == 4 || MAJOR == 5, "another version");
      return !ZydisGetVersion();]])],
    [has_zydis=yes ARCH_LIBS=-lZydis], [has_zydis=no])
  LIBS=$other_libs
  AC_MSG_RESULT([$has_zydis])
  AS_CASE([$has_zydis-$with_zydis],
    [no-check], [AC_MSG_WARN([without Zydis, insn, validate and table instructions are left out])],
    [no-*], [AC_MSG_ERROR([Zydis 4 or 5 is missing: install it (libzydis-dev)])])])
AC_SUBST([ARCH_LIBS])
AM_CONDITIONAL([INSTRUCTION_FORMS], [test "$host_cpu" != x86_64 || test "$has_zydis" = yes])

dnl A program with users' code links the library that is built here, so it needs the same sanitizers.
RUNNER_LDFLAGS=
for flag in $CFLAGS; do
  AS_CASE([$flag], [-fsanitize=*|--coverage], [RUNNER_LDFLAGS="$RUNNER_LDFLAGS $flag"])
done
AC_SUBST([RUNNER_LDFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
