#include "insn/table.h"

#include "base/error.h"
#include "insn/isa.h"
#include "insn/planner.h"

const gboolean insn_table_is_built_in = TRUE;

static gboolean passes_filter(const Form *form, const char *filter_glob)
{
    g_autofree char *glob = g_ascii_strdown(filter_glob, -1);
    g_autofree char *mnemonic = g_strndup(form->name, strcspn(form->name, " "));
    g_autofree char *group = g_ascii_strdown(form->group, -1);

    return g_pattern_match_simple(glob, form->name) || g_pattern_match_simple(glob, mnemonic) ||
           g_pattern_match_simple(glob, group);
}

gboolean insn_table_add(Session *session, const char *filter_glob, GError **error)
{
    g_autoptr(GPtrArray) catalogue = isa_catalogue();
    g_auto(Planner) planner;

    planner_init(&planner, DETAIL_BRIEF);
    for (guint i = 0; i < catalogue->len; i++) {
        const Form *form = catalogue->pdata[i];
        if (form->listed && !form->skipped && (!filter_glob || passes_filter(form, filter_glob)))
            planner_add(&planner, form, form->name);
    }
    if (planner.jobs->len == 0)
        return bad_input(error, "no instruction that this CPU has matches --filter '%s'",
                         filter_glob);
    return planner_queue(&planner, session, error);
}
