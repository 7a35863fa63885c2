/* NAME=VALUE, as --arg and `## arg:` give it. Numbers stay C expressions. */
#pragma once

#include "lib/inputs/inputs.h"
#include "workload/syntax.h"

enum spec_kind {
    SPEC_NONE,
    SPEC_CHOICE, /* a constant is a choice of one */
    SPEC_FILE,
    SPEC_UNIFORM,
    SPEC_LOGUNIFORM,
    SPEC_BITS,
    SPEC_ONCE, /* an expression, for all calls */
    SPEC_BUFFER,
    SPEC_STRING,
    SPEC_STATE,  /* one buffer for all calls */
    SPEC_OUTPUT, /* a pointer to one value that the function writes */
    SPEC_PLANE,
    SPEC_LINES,
};

extern const char *const shape_names[LATPUT_SHAPE_PARTS + 1];

typedef struct spec Spec;
struct spec {
    const char *name; /* an argument, a member of one such as "p.x", or a variable */
    const char *text; /* the value as it was given */
    Origin origin;
    enum spec_kind kind;
    char **values; /* the choices, a file's values, or a range's two ends */
    guint count;
    GArray *lines;    /* the number of each line, of lines(PATH) */
    const char *path; /* of those */
    char *file_text;  /* holds a file's values, which are then not allocated one by one */

    const char *shape[LATPUT_SHAPE_PARTS], *type;
    enum latput_buffer_role role; /* as role= gives it */
    gboolean is_scratch;
    Spec *fill; /* NULL for the default */
};

/* A relative file(PATH) starts from FOLDER, if there is one. */
Spec *spec_parse(const char *assignment, Origin origin, const char *folder, GError **error);
void spec_unref(gpointer spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_unref)

gboolean spec_is_buffer(const Spec *spec);

/* Whether its values are listed in a file, and so make a trace. */
gboolean spec_is_listed(const Spec *spec);

/* Whether any of its C names NAME: by TEST, which is syntax_mentions or syntax_uses. */
gboolean spec_names(const Spec *spec, const char *name,
                    gboolean (*test)(const char *, const char *));

/* "p" of "p.x" or "p[1]", and the rest of that name. */
const char *spec_root(const Spec *spec);
const char *spec_part(const Spec *spec);

/* Lists of specs, in which a later one replaces an earlier one of the same name. */
GPtrArray *specs_new(void);
void specs_put(GPtrArray *specs, Spec *spec);
Spec *specs_find(const GPtrArray *specs, const char *name);

/* Adds all of MORE, which may be NULL, and replaces nothing. */
void specs_append(GPtrArray *specs, const GPtrArray *more);
