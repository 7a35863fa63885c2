#include "arch.h"
#include "base/assets.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "insn/isa.h"
#include "insn/readers.h"
#include "insn/validation.h"
#include "lib/counter/cpu.h"

#include <stdio.h>

static const char summary[] =
    "Measures instructions and prints each figure beside a published one, disagreements first.\n"
    "REFERENCE is your copy of Agner Fog's instruction_tables.ods (from agner.org/optimize), one\n"
    "sheet of it saved as CSV, or an InstLatx64 dump. Figures agree within 5% plus the published\n"
    "rounding, or inside a published range.\n"
    "Without a file this is a quick self-test on built-in figures, and exits 1 if any disagrees.";

static const char examples[] = "Examples:\n"
                               "  latput validate\n"
                               "  latput validate instruction_tables.ods\n"
                               "  latput validate instruction_tables.ods --sheet Zen4\n"
                               "  latput validate Vermeer_InstLatX64.txt --format json\n";

/* The cores of a hybrid machine differ, so this asks the one that will be measured. The runner
 * chooses from the mask that it inherits, which is therefore restored. */
static const char *name_of_measured_core(int cpu)
{
    struct latput_place place;
    struct latput_error ignored; /* the runner reports it */
    struct latput_core core;
    cpu_set_t allowed;
    gboolean pinned = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                      latput_place_choose(&place, cpu, &allowed, "/sys", &ignored) &&
                      latput_place_pin(&place, &ignored);

    latput_arch_identify(&core);
    if (pinned)
        sched_setaffinity(0, sizeof allowed, &allowed);
    return core.name;
}

static gboolean add_file(Validation *validation, Session *session, const char *path,
                         const char *sheet, GError **error)
{
    g_autoptr(Reference) reference = reference_read(path, sheet, error);
    return reference && validation_add_reference(validation, session, reference, error);
}

static gboolean add_built_in(Validation *validation, Session *session, const char *asset,
                             GError **error)
{
    if (!validation_add_known_costs(validation, session, error))
        return FALSE;
    if (!asset) {
        fputs("latput: no published figures are built in for this CPU, so only functions of known "
              "cost are checked\n",
              stderr);
        return TRUE;
    }
    g_autoptr(Reference) reference = reference_from_csv(asset, asset_text(asset), error);
    return reference && validation_add_reference(validation, session, reference, error);
}

static enum status conclude(Measuring *measuring, Validation *validation, gboolean is_self_test,
                            GError **error)
{
    if (measuring->options.emit)
        return measuring_finish(measuring, error);
    if (!session_run(measuring->session, error))
        return STATUS_FAILED;
    struct validation_summary counts = validation_finish(validation, measuring->session->document);
    enum status status = measuring_finish(measuring, error);
    if (status == STATUS_OK && is_self_test && counts.disagree > 0) {
        failure(error, "the self-test failed: %u of %u figures disagree", counts.disagree,
                counts.agree + counts.disagree);
        return STATUS_FAILED;
    }
    return status;
}

enum status command_validate(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("[REFERENCE]");
    g_autofree char *sheet = NULL;
    const GOptionEntry options[] = {
        {"sheet", 0, 0, G_OPTION_ARG_STRING, &sheet,
         "The spreadsheet's sheet (default: this CPU's)", "NAME"},
        {0},
    };
    g_auto(Measuring) measuring = {0};

    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, examples);
    g_option_context_add_main_entries(context, options, NULL);
    if (!measuring_start(&measuring, context, &argc, &argv, error))
        return STATUS_BAD_INPUT;
    if (argc > 2 || (sheet && argc < 2)) {
        bad_input(error, sheet && argc < 2 ? "--sheet needs the spreadsheet that has it"
                                           : "validate takes one reference at a time");
        return STATUS_BAD_INPUT;
    }
    struct isa_references known =
        isa_references_for(name_of_measured_core(measuring.options.settings.cpu));
    const char *path = argc > 1 ? argv[1] : NULL;
    g_autoptr(Validation) validation = validation_new(path ? path : "built-in");
    if (path ? !add_file(validation, measuring.session, path, sheet ? sheet : known.sheet, error)
             : !add_built_in(validation, measuring.session, known.built_in, error))
        return STATUS_BAD_INPUT;
    return conclude(&measuring, validation, !path, error);
}
