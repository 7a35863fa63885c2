/* Which forms a row of a published table describes. */
#include "x86.h"

struct isa_matcher {
    GHashTable *mnemonics; /* all that Zydis knows */
    GHashTable *forms;     /* arrays, by mnemonic */
};

IsaMatcher *isa_matcher_new(GPtrArray *catalogue)
{
    IsaMatcher *matcher = g_new(IsaMatcher, 1);

    matcher->mnemonics = g_hash_table_new(g_str_hash, g_str_equal);
    for (int mnemonic = 1; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; mnemonic++)
        g_hash_table_add(matcher->mnemonics, (gpointer)ZydisMnemonicGetString(mnemonic));
    matcher->forms =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < catalogue->len; i++) {
        Form *form = catalogue->pdata[i];
        g_autofree char *mnemonic = g_strndup(form->name, strcspn(form->name, " "));
        if (!g_hash_table_contains(matcher->forms, mnemonic))
            g_hash_table_insert(matcher->forms, g_strdup(mnemonic), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(matcher->forms, mnemonic), form);
    }
    return matcher;
}

void isa_matcher_free(IsaMatcher *matcher)
{
    g_hash_table_unref(matcher->mnemonics);
    g_hash_table_unref(matcher->forms);
    g_free(matcher);
}

/* Rows for lea say in their notes which addresses they are about. */
static const char *addresses_meant(const ReferenceRow *row, const char *notes)
{
    if (strstr(row->operands, "[r"))
        return "*";
    if (strstr(notes, "rip"))
        return "*[rip+disp]";
    if (strstr(notes, "scale"))
        return strstr(notes, "no") ? "*[r64+r64]" : "*[r64+r64?8]";
    return is_one_of(notes, "*3?comp* *3?op* *three*") ? "*[r64+r64+disp]"
                                                       : "*[r64+r64] *[r64+disp]";
}

static gboolean notes_allow(const ReferenceRow *row, const char *mnemonic, const Form *form)
{
    g_autofree char *notes = g_ascii_strdown(row->notes, -1);
    g_autofree char *exception = g_strconcat("except ", mnemonic, NULL);

    if (g_str_equal(mnemonic, "lea"))
        return is_one_of(form->name, addresses_meant(row, notes));
    /* A dump lists VEX and EVEX encodings apart. The catalogue has EVEX only where it must. */
    if (row->literal)
        return g_str_has_prefix(notes, "avx512") == g_str_has_prefix(form->group, "AVX512");
    return !g_str_has_suffix(notes, exception);
}

static void add_forms(const IsaMatcher *matcher, const ReferenceRow *row, const char *mnemonic,
                      enum strictness strictness, GPtrArray *forms)
{
    const GPtrArray *candidates = g_hash_table_lookup(matcher->forms, mnemonic);

    for (guint i = 0; candidates && i < candidates->len; i++) {
        Form *form = candidates->pdata[i];
        if (x86_operands_fit(row->operands, form->name, strictness) &&
            notes_allow(row, mnemonic, form) && !g_ptr_array_find(forms, form, NULL))
            g_ptr_array_add(forms, form);
    }
}

static gboolean add_family(const IsaMatcher *matcher, const ReferenceRow *row,
                           const GPtrArray *names, enum strictness strictness, GPtrArray *forms)
{
    /* A sheet may leave out the V, and even the element size that AVX-512 adds to a name. */
    static const char *const sizes[] = {"", "d", "q", "32", "64"};
    size_t size_count = strictness == LOOSE ? G_N_ELEMENTS(sizes) : strictness == USUAL;

    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        add_forms(matcher, row, name, strictness, forms);
        for (size_t size = 0; size < size_count; size++) {
            g_autofree char *longer = g_strconcat("v", name + (*name == 'v'), sizes[size], NULL);
            add_forms(matcher, row, longer, strictness, forms);
        }
    }
    return forms->len > 0;
}

static const char *why_no_form(const IsaMatcher *matcher, const ReferenceRow *row, const char *name)
{
    g_autofree char *with_v = g_strconcat("v", name, NULL);

    if (*name == 'f' || is_one_of(row->operands, "mm* *,mm* *,?mm *,?mm,*"))
        return "x87, MMX and state-saving instructions are not measured";
    if (!g_hash_table_contains(matcher->forms, name) &&
        !g_hash_table_contains(matcher->forms, with_v))
        return "it is not in the instruction sets that the table covers, in 64-bit mode";
    return row->literal ? "it is a sequence, or has particular operands or another encoding"
                        : "no form has these operands";
}

const char *isa_match(IsaMatcher *matcher, const ReferenceRow *row, GPtrArray *forms)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *instruction = g_ascii_strdown(row->instruction, -1);

    if (is_one_of(instruction, "lock* rep*"))
        return "the table has no forms with a lock or rep prefix";
    if (g_str_has_prefix(row->notes, "32 bit mode"))
        return "it is for 32-bit mode";
    if (!strchr(instruction, '+'))
        x86_expand_mnemonics(row->instruction, matcher->mnemonics, names);
    if (names->len == 0)
        return "it names no single instruction that is known here";
    if (add_family(matcher, row, names, row->literal ? LITERAL : USUAL, forms) ||
        (!row->literal && add_family(matcher, row, names, LOOSE, forms)))
        return NULL;
    return why_no_form(matcher, row, names->pdata[0]);
}

struct isa_references isa_references_for(const char *core)
{
    static const struct {
        const char *core;
        struct isa_references references;
    } cores[] = {
        {"zen1", {"Zen1", NULL}},
        {"zen2", {"Zen2", "workloads/instructions/zen2.csv"}},
        {"zen3", {"Zen3", "workloads/instructions/zen3.csv"}},
        {"zen4", {"Zen4", "workloads/instructions/zen4.csv"}},
        {"zen5", {"Zen5", "workloads/instructions/zen5.csv"}},
        {"sandy-bridge", {"Sandy Bridge", NULL}},
        {"ivy-bridge", {"Ivy Bridge", NULL}},
        {"haswell", {"Haswell", NULL}},
        {"broadwell", {"Broadwell", NULL}},
        {"skylake", {"Skylake", "workloads/instructions/skylake.csv"}},
        {"skylake-x", {"SkylakeX", "workloads/instructions/skylake.csv"}},
        {"coffee-lake", {"Coffee Lake", "workloads/instructions/skylake.csv"}},
        {"cannon-lake", {"Cannon Lake", NULL}},
        {"ice-lake", {"IceLake", "workloads/instructions/ice-lake.csv"}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++)
        if (g_str_equal(core, cores[i].core))
            return cores[i].references;
    return (struct isa_references){NULL, NULL};
}
