/* Any text as an inputs file, through to its harness's source, and as a file of values. */
#include "harness/source.h"
#include "workload/inputs_file.h"
#include "workload/values_file.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(Workload) workload = workload_new("f");
    g_autoptr(GPtrArray) none = specs_new(), targets = g_ptr_array_new();
    /* The first line is a sweep as well. */
    g_autofree char *sweep = g_strndup(text, strcspn(text, "\n"));
    const CaseOptions options = {.sweeps = *sweep == '#' ? NULL : (char *[]){sweep, NULL}};

    /* It would read whatever file the fuzzer named. */
    if (strcasestr(text, "file"))
        return 0;
    workload->file = g_strdup("f-inputs");
    workload->text = g_strdup(text + (options.sweeps ? strlen(sweep) : 0));
    g_ptr_array_add(targets, &(Target){"f", "f", NULL});
    g_autoptr(GPtrArray) cases =
        inputs_file_parse(workload, NULL) ? cases_new(workload, none, &options, NULL) : NULL;
    if (cases && cases->len < 64) {
        g_autoptr(GString) source = g_string_new(NULL);
        source_write(source, &(Harness){workload, &options, cases, targets, .batch = 1}, "x86_64");
    }
    g_strfreev(values_file_parse(text, "values", NULL));
    return 0;
}
