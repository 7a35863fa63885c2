/* Which functions to time, built how, and on which inputs. */
#pragma once

#include "build/builds.h"
#include "workload/cases.h"

/* Pairs each function with itself as it was: the first half of the builds are the old ones. */
typedef struct {
    guint placement;     /* as a program's */
    const char *problem; /* set to why the old code cannot be built, in which case nothing is */
    GPtrArray *removed;  /* gets the names of the functions that only the old code has */
} Pairing;

typedef struct {
    char **workloads;
    CodeOptions code;
    char **expressions; /* to time in place of functions */
    CaseOptions cases;
    const char *name;  /* for the results, in place of a lone function's */
    GPtrArray *builds; /* NULL for those that `code` says */
    Pairing *pairing;
} FunctionRequest;
