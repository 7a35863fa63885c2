/* Any text as an inputs file, through to the inputs of its jobs, and as a file of values. */
#include "build/arguments.h"
#include "build/head.h"
#include "build/values.h"
#include "workload/inputs_file.h"
#include "workload/values_file.h"

#include <stdint.h>
#include <stdlib.h>

static Session *session;

static void remove_folder(void)
{
    session_free(session);
}

/* No compiler runs, so what is not a standard type gets one. */
static gboolean give_types(Workload *workload, const GPtrArray *specs)
{
    for (guint i = 0; i < workload->prototype->parameters->len; i++) {
        Parameter *parameter = prototype_parameter(workload->prototype, i);
        if (!type_find_standard(parameter->before, &parameter->type) ||
            parameter->type.layout.size == 0)
            type_find_standard("float *", &parameter->type);
    }
    for (guint i = 0; i < specs->len; i++) {
        const Spec *spec = specs->pdata[i];
        if (spec->type || (!syntax_is_identifier(spec->name) &&
                           spec_parameter(spec, specs, workload->prototype) >= 0))
            return FALSE;
    }
    return TRUE;
}

static void describe(Workload *workload, const CaseOptions *options)
{
    g_autoptr(GPtrArray) none = specs_new();
    cases_apply_options(workload, options, none);
    g_autoptr(GPtrArray) specs = cases_possible_specs(workload, options);
    g_autoptr(GPtrArray) cases =
        give_types(workload, specs) ? cases_new(workload, options, NULL) : NULL;
    g_autoptr(GPtrArray) conversions = g_ptr_array_new_with_free_func(values_free_conversion);
    g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) columns = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) shim = g_string_new(NULL);
    Unit unit = {session,
                 session->tools,
                 options,
                 .workload = workload,
                 .specs = specs,
                 .shim = shim,
                 .shim_symbols = symbols,
                 .conversions = conversions,
                 .columns = columns};

    for (guint i = 0; cases && i < MIN(cases->len, 64); i++) {
        arguments_describe(&unit, cases->pdata[i], 1, &(struct latput_function_job){0}, NULL);
        json_decref(head_of(workload, options, cases->pdata[i]));
    }
    job_file_free(session->file);
    session->file = job_file_new();
    g_ptr_array_set_size(session->programs, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static SessionOptions defaults;
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(Workload) workload = workload_new("f");
    /* The first line is a sweep as well. */
    g_autofree char *sweep = g_strndup(text, strcspn(text, "\n"));
    const CaseOptions options = {.sweeps = *sweep == '#' ? NULL : (char *[]){sweep, NULL}};
    guint count;

    if (!session && (session = session_new("run", &defaults, NULL)))
        atexit(remove_folder);
    /* It would read whatever file the fuzzer named. */
    if (strcasestr(text, "file") || strcasestr(text, "lines"))
        return 0;
    workload->file = g_strdup("f-inputs");
    workload->text = g_strdup(text + (options.sweeps ? strlen(sweep) : 0));
    if (inputs_file_parse(workload, NULL))
        describe(workload, &options);
    g_free(values_file_parse(text, "values", &count, NULL));
    return 0;
}
