/* Agner Fog's shorthand for families of mnemonics, such as "PMIN/MAX SB/SW UB/UW".
 *
 * A slash separates alternatives, but nothing marks where they begin and end: PADD/SUBB/W is
 * P{ADD,SUB}{B,W}. So every reading is tried, and the one that gives the most real mnemonics wins.
 */
#include "x86.h"

/* Real cells need a few thousand steps. */
enum { MOST_STEPS = 50000, MOST_NAMES = 96, MOST_WORD_BYTES = 48 };

typedef struct {
    GHashTable *known;
    char **parts; /* between the slashes */
    GPtrArray *best;
    int best_faults, steps;
} Search;

static GPtrArray *names_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static void add_if_new(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

static void add_known(GHashTable *known, const char *name, GPtrArray *names)
{
    g_autofree char *with_v = g_strconcat("v", name, NULL);
    GHashTableIter each;
    gpointer mnemonic;

    if (!strchr(name, '*')) {
        if (g_hash_table_contains(known, name) || g_hash_table_contains(known, with_v))
            add_if_new(names, name);
        return;
    }
    /* An ellipsis after a letter or two would make a misreading look rich. */
    if (strcspn(name, "*") < 3)
        return;
    g_hash_table_iter_init(&each, known);
    while (g_hash_table_iter_next(&each, &mnemonic, NULL))
        if (*(char *)mnemonic == *name && g_pattern_match_simple(name, mnemonic))
            add_if_new(names, mnemonic);
}

/* Each of STEMS followed by each of the first COUNT of ENDINGS. */
static GPtrArray *combine(const GPtrArray *stems, const char *const *endings, guint count)
{
    GPtrArray *names = names_new();
    for (guint stem = 0; stem < stems->len; stem++)
        for (guint i = 0; i < count && names->len < MOST_NAMES; i++)
            g_ptr_array_add(names, g_strconcat(stems->pdata[stem], endings[i], NULL));
    return names;
}

/* Among readings with as many real names, the best has the fewest FAULTS: names that do not exist,
 * and alternatives of unequal length. That makes MOVSS/D movss and movsd, not movss and movd. */
static void score_expansion(Search *search, const GPtrArray *candidates, int faults)
{
    g_autoptr(GPtrArray) names = names_new();

    for (guint i = 0; i < candidates->len; i++) {
        guint before = names->len;
        add_known(search->known, candidates->pdata[i], names);
        faults += names->len == before;
    }
    if (names->len > search->best->len ||
        (names->len == search->best->len && faults < search->best_faults)) {
        g_ptr_array_unref(search->best);
        search->best = g_steal_pointer(&names);
        search->best_faults = faults;
    }
}

static void read_from(Search *search, const GPtrArray *stems, const char *text, int part,
                      int faults);

/* Tries each end for the group of alternatives that starts with FIRST and goes on at part NEXT. */
static void close_group(Search *search, const GPtrArray *stems, const char *first, int next,
                        int faults)
{
    const char *alternatives[MOST_WORD_BYTES + 1] = {first};

    for (int count = 1, part = next; search->parts[part]; count++, part++) {
        const char *text = search->parts[part];
        for (size_t length = 1; length <= strlen(text) && search->steps < MOST_STEPS; length++) {
            g_autofree char *last = g_strndup(text, length);
            alternatives[count] = last;
            g_autoptr(GPtrArray) longer = combine(stems, alternatives, count + 1);
            search->steps += (int)longer->len;
            read_from(search, longer, text + length, part, faults + (length != strlen(first)));
        }
        alternatives[count] = text;
        faults += strlen(text) != strlen(first);
    }
}

/* TEXT is what remains of PART. Its end is the first alternative of the next group, if any. */
static void read_from(Search *search, const GPtrArray *stems, const char *text, int part,
                      int faults)
{
    if (!search->parts[part + 1]) {
        g_autoptr(GPtrArray) candidates = combine(stems, &text, 1);
        score_expansion(search, candidates, faults);
        return;
    }
    for (size_t length = strlen(text); length-- > 0 && search->steps < MOST_STEPS;) {
        g_autofree char *shared = g_strndup(text, length);
        g_autoptr(GPtrArray) longer = combine(stems, (const char **)&shared, 1);
        close_group(search, longer, text + length, part + 1, faults);
    }
}

static void expand_slashes(GHashTable *known, const char *word, GPtrArray *names)
{
    g_auto(GStrv) parts = g_strsplit(word, "/", -1);
    g_autoptr(GPtrArray) stems = names_new();
    Search search = {known, parts, names_new(), 0, 0};

    g_ptr_array_add(stems, g_strdup(""));
    if (parts[0])
        read_from(&search, stems, parts[0], 0, 0);
    for (guint i = 0; i < search.best->len; i++)
        add_if_new(names, search.best->pdata[i]);
    g_ptr_array_unref(search.best);
}

/* What stands in brackets is optional, and may list alternatives: (S,US). Returns whether WORD
 * names anything. */
static gboolean expand_word(GHashTable *known, const char *word, GPtrArray *names, int depth)
{
    enum { MOST_BRACKETS = 3 };
    const char *open = strchr(word, '('), *close = open ? strchr(open, ')') : NULL;

    if (strlen(word) > MOST_WORD_BYTES || depth > MOST_BRACKETS)
        return FALSE;
    if (!close) {
        expand_slashes(known, word, names);
        return names->len > 0;
    }
    g_autofree char *inside = g_strdup_printf(",%.*s", (int)(close - open - 1), open + 1);
    g_auto(GStrv) options = g_strsplit_set(inside, ",/", 4);
    for (char **option = options; *option; option++) {
        g_autofree char *plain =
            g_strdup_printf("%.*s%s%s", (int)(open - word), word, *option, close + 1);
        expand_word(known, plain, names, depth + 1);
    }
    return names->len > 0;
}

/* "ADDSS/D PS/D": WORD gives other endings for the names before it. */
static gboolean expand_endings(GHashTable *known, const GPtrArray *previous, const char *word,
                               GPtrArray *names)
{
    size_t ending = strcspn(word, "/");

    for (guint i = 0; i < previous->len; i++) {
        const char *name = previous->pdata[i];
        if (strlen(name) < ending + 3)
            continue;
        g_autofree char *joined =
            g_strdup_printf("%.*s%s", (int)(strlen(name) - ending), name, word);
        expand_word(known, joined, names, 0);
    }
    return names->len > 0;
}

/* The cell's words in lower case, without remarks, and with * for each kind of ellipsis. */
static char **words_of(const char *cell)
{
    static struct {
        const char *pattern, *replacement;
        GRegex *compiled;
    } edits[] = {
        {"(?<=^| )\\([^)]*\\)(?= |$)", "", NULL},
        {"SS/\\.+", "SS/SD/PS/PD", NULL},
        {"(?<=[A-Z]) ?(cc|\\.\\.+|…) ?|(?i:(?<=cmov|set)cc)", "*", NULL},
        {" ?/ ?", "/", NULL},
        {",(?![^(]*\\))", " ", NULL},
    };
    g_autofree char *text = g_strdup(cell);

    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        if (!edits[i].compiled)
            edits[i].compiled = g_regex_new(edits[i].pattern, 0, 0, NULL);
        char *edited =
            g_regex_replace_literal(edits[i].compiled, text, -1, 0, edits[i].replacement, 0, NULL);
        g_free(text);
        text = edited;
    }
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return g_strsplit(lower, " ", 24);
}

/* A stem such as VPAND/OR may name something alone, but far more with the NEXT word, D/Q. */
static gboolean is_unfinished(GHashTable *known, const char *stem, const char *next, guint count)
{
    g_autofree char *joined = g_strconcat(stem, next, NULL);
    g_autoptr(GPtrArray) names = names_new();

    return next && strchr(stem, '/') && expand_word(known, joined, names, 0) &&
           names->len >= 2 * count;
}

void x86_expand_mnemonics(const char *cell, GHashTable *known, GPtrArray *names)
{
    g_auto(GStrv) words = words_of(cell);
    g_autoptr(GString) stem = g_string_new(NULL); /* words that named nothing by themselves */
    g_autoptr(GPtrArray) previous = names_new();

    for (char **word = words; *word; word++) {
        g_autoptr(GPtrArray) found = names_new();
        g_string_append(stem, *word);
        if (**word == '\0' ||
            !(expand_word(known, stem->str, found, 0) || expand_word(known, *word, found, 0) ||
              expand_endings(known, previous, *word, found)) ||
            is_unfinished(known, stem->str, word[1], found->len))
            continue;
        for (guint i = 0; i < found->len; i++)
            add_if_new(names, found->pdata[i]);
        g_string_truncate(stem, 0);
        g_ptr_array_unref(previous);
        previous = g_steal_pointer(&found);
    }
}
