/* What the AArch64 files share about a form. */
#pragma once

#include "insn/isa.h"

/* A form's `encoding`. */
typedef struct {
    const char *roles; /* as in the data file */
    int register_count;
    /* The instruction, with a byte of FIRST_PLACE plus the operand's index for each number. */
    char text[];
} Encoding;

enum { FIRST_PLACE = 0xf0 };

/* TEXT is in lower case. Its registers may lack numbers, and are then all different. */
Form *aarch64_form_new(const char *text, const char *group, const char *roles);
