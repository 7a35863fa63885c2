/* The commands. Each returns its exit status, or sets ERROR for main to print. */
#pragma once

#include "base/error.h"

typedef enum status command_function(int argc, char **argv, GError **error);

command_function command_run, command_compare, command_expr, command_suite, command_insn,
    command_asm, command_table, command_validate, command_report, command_diff, command_info,
    command_list;
