/* Users' assembly: checked, and repeated exactly as written. */
#pragma once

#include "build/loops.h"

enum { SNIPPET_LIMIT_KIB = 1024 };

typedef struct {
    const char *origin; /* a file's name, or what messages should call the text */
    const char *text;
} Source;

/* The machine code of COUNT SOURCES, one after another. */
GBytes *snippet_assemble(Session *session, const Source *sources, size_t count, GError **error);

/* A job that times one pass of BODY, after SETUP has run untimed. */
LoopJob *snippet_job(Session *session, const char *name, Source setup, Source body, GError **error);
