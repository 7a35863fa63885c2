/* Names in the vector function ABIs of x86-64 and AArch64, such as _ZGVdN4v_exp. */
#pragma once

#include "workload/prototype.h"

typedef struct {
    const char *scalar;     /* the function that each lane computes */
    const char *parameters; /* a letter for each */
    guint lanes;            /* 0 if that depends on the CPU */
    guint vector_bytes;
    gboolean is_masked;
} VectorName;

gboolean vector_name_parse(const char *symbol, VectorName *name);

/* The scalar prototype of SYMBOL, if its lanes are floating-point numbers that fill a register. */
char *vector_name_prototype(const VectorName *name, const char *symbol);

/* A type as wide as the vectors of SYMBOL, and a semicolon, if they need flags; else "". */
const char *vector_name_type(const char *symbol);

/* For how many of PROTOTYPE's calls one of SYMBOL stands: 1 unless only its name is a vector's.
 * 0 on failure. */
guint vector_name_lanes(const char *symbol, const Prototype *prototype, GError **error);
