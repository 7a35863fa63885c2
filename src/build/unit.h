/* One workload on its way to its jobs, and the C that its probe and its shim have in common. */
#pragma once

#include "build/code.h"
#include "workload/cases.h"

/* A function to time. */
typedef struct {
    const char *name;        /* as the user gave it: [FILE:]SYMBOL */
    const char *linker_name; /* what the headers turn that into; "" if they define it */
    Location location;
    void *link; /* where the headers define it */
    guint lanes;

    /* Where the name is an expression: */
    gboolean is_expression, leaves_otherwise;
    json_t *listing;          /* of its instructions */
    struct latput_body *body; /* NULL if it cannot be copied */
} Target;

typedef struct {
    Session *session;
    Toolchain *tools; /* of its build */
    const CaseOptions *options;
    guint number;     /* its generated names start with latput_NUMBER_ */
    guint operand;    /* which of the request's workloads it is */
    const char *name; /* of its function, or else as the user gave it */
    Workload *workload;
    Target targets[MAX_FUNCTIONS];
    guint target_count;
    GPtrArray *specs; /* all that its cases might have */
    GPtrArray *cases;
    struct latput_function_job *parameters; /* of each case and target */
    gboolean header_declares; /* the function's type is its header's, not the workload's */
    GError *error;            /* why it cannot be built */

    GString *shim;
    GHashTable *shim_symbols; /* of each definition, so that a sweep's points share theirs */
    const Step *shim_step;
    const char *shim_object;
    gboolean links_shim;    /* jobs call into it, or its headers hold code or data */
    gboolean may_link_shim; /* unless the compiler finds its expressions to be constants */
    Program *program;       /* NULL unless it needs one of its own */
    GPtrArray *conversions; /* of its values, in order */
    GHashTable *columns;    /* what the points of a sweep share */
} Unit;

/* The name of its generated thing of some KIND, such as the "type" of the parameter INDEX. */
const char *unit_name(const Unit *unit, const char *kind, guint index);

/* Its headers, then its sources. NULL past their end. */
const Phrase *unit_header(const Unit *unit, guint index);

/* "(int a, ...)" without the names, "(a)" or "(int a)", by TYPES and NAMES. */
void unit_write_parameters(const Unit *unit, GString *source, gboolean types, gboolean names);

/* Defines the types "function" 0 and, for each parameter, "type". */
void unit_write_types(const Unit *unit, GString *source);

/* A type name for the part SPEC of a parameter, such as "p.x", once those types are defined. */
const char *unit_part_type(const Unit *unit, const Spec *spec, int parameter);

/* Queues the step that makes an object of the unit's headers, followed by BODY. */
Step *unit_compile(const Unit *unit, const GString *body);

/* A link that may fail for one workload's sake must not take the others with it. */
Program *unit_own_program(Unit *unit);
