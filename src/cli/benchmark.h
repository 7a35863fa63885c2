/* One section of a suite, as the options of latput run that it stands for. */
#pragma once

#include "cli/measuring.h"
#include "cli/request.h"
#include "workload/suite_file.h"

typedef struct {
    char *file, *against, *fail_above;
} SuiteOptions;

void suite_options_add(SuiteOptions *options, GOptionContext *context);
void suite_options_clear(SuiteOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SuiteOptions, suite_options_clear)

typedef struct {
    const Section *section;
    FunctionRequest request;
    Measuring measuring; /* without a session */
} Benchmark;

void benchmark_clear(Benchmark *benchmark);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Benchmark, benchmark_clear)

/* The options among WORDS, the suite's command line, come after the section's own. PRECISION is the
 * default. */
gboolean benchmark_read(Benchmark *benchmark, const Section *section, char **words,
                        double precision, GError **error);

/* Runs its `prepare` commands in FOLDER, but for those in the set DONE. */
gboolean benchmark_prepare(const Benchmark *benchmark, const char *folder, const char *temporary,
                           GHashTable *done, GError **error);

/* Whether the two have one signature, as far as their workloads' texts tell. */
gboolean benchmark_is_called_alike(const Benchmark *one, const Benchmark *other);

/* Fails if it names a revision itself, or if what it prepares may lie outside the repository, where
 * two revisions would share it. */
gboolean benchmark_check_products(const Benchmark *benchmark, const Checkout *checkout,
                                  GError **error);

/* MESSAGE, after the line of SECTION that it is about as far as can be told. */
const char *benchmark_locate(const Section *section, const char *message);
