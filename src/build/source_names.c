#include "build/source_names.h"

#include "base/text.h"
#include "workload/syntax.h"

/* A word, a literal, or one other character. */
struct token {
    const char *start, *end;
    gboolean in_system_header;
};

/* What has been seen of a declaration at file scope. */
struct declaration {
    const char *word; /* the token before, if that may be a name */
    const char *function;
    gboolean is_static;
};

static gboolean is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

/* The flag 3 of a line marker stands for a system header. */
static const char *skip_directive(struct token *token, const char *start)
{
    const char *end = strchrnul(start, '\n'), *flags = memrchr(start, '"', end - start);

    if (flags && start[1] == ' ' && g_ascii_isdigit(start[2]))
        token->in_system_header = memchr(flags, '3', end - flags) != NULL;
    return end;
}

static const char *end_of_token(const char *start)
{
    const char *c = start + 1;

    if (*start == '"' || *start == '\'') {
        while (*c && *c != *start && *c != '\n')
            c += *c == '\\' && c[1] ? 2 : 1;
        return *c ? c + 1 : c;
    }
    while (is_word_character(*start) && is_word_character(*c))
        c++;
    return *start == '-' && *c == '>' ? c + 1 : c;
}

static gboolean advance(struct token *token)
{
    const char *c = token->end;

    while (g_ascii_isspace(*c) || *c == '#')
        c = *c == '#' ? skip_directive(token, c) : c + 1;
    token->start = c;
    token->end = *c ? end_of_token(c) : c;
    return *c != '\0';
}

static char peek(struct token token)
{
    advance(&token);
    return *token.start;
}

static const char *word_of(const struct token *token)
{
    return g_ascii_isalpha(*token->start) || *token->start == '_'
               ? syntax_trimmed(token->start, token->end)
               : NULL;
}

/* From an opening bracket to the one that closes it. */
static void skip_group(struct token *token)
{
    for (int depth = 1; depth > 0 && advance(token);)
        depth += (strchr("([{", *token->start) != NULL) - (strchr(")]}", *token->start) != NULL);
}

static void skip_initializer(struct token *token)
{
    while (!strchr(",;", peek(*token)) && advance(token))
        if (strchr("([{", *token->start))
            skip_group(token);
}

/* Its brackets hold no parameters. */
static gboolean is_operator(const char *word)
{
    static const char *const words[] = {"__attribute__", "__attribute", "__asm__",  "__asm",
                                        "asm",           "__typeof__",  "__typeof", "typeof",
                                        "_Alignas",      "_Atomic",     NULL};
    return word && g_strv_contains(words, word);
}

static void take_token(struct token *token, struct declaration *it, GHashTable *names)
{
    const char *word = word_of(token), *before = it->word;
    char c = *token->start;

    it->word = is_operator(word) || token->in_system_header ? NULL : word;
    it->is_static |= g_strcmp0(word, "static") == 0;
    if (before && it->is_static && !it->function && (is_operator(word) || strchr("=,;[)", c)))
        g_hash_table_insert(names, (char *)before, GINT_TO_POINTER(STATIC_VARIABLE));
    gboolean has_parameters = c == '(' && peek(*token) != '*';
    if (has_parameters && !it->function)
        it->function = before;
    if (has_parameters || c == '[' || c == '{' ||
        (is_operator(word) && peek(*token) == '(' && advance(token))) {
        skip_group(token);
    } else if (c == '=') {
        skip_initializer(token);
    }
    if (c == '{' && it->function)
        g_hash_table_insert(names, (char *)it->function, GINT_TO_POINTER(STATIC_FUNCTION));
    if (c == ',' || c == ';' || (c == '{' && it->function))
        *it = (struct declaration){.is_static = it->is_static && c == ','};
}

GHashTable *source_definitions(const char *preprocessed)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    struct declaration declaration = {0};

    for (struct token token = {.end = preprocessed}; advance(&token);)
        take_token(&token, &declaration, names);
    return names;
}

GPtrArray *source_identifiers(const char *text)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *names = g_ptr_array_new();
    gboolean is_member = FALSE;

    for (struct token token = {.end = text}; advance(&token);) {
        char *word = is_member ? NULL : (char *)word_of(&token);
        if (word && g_hash_table_add(seen, word))
            g_ptr_array_add(names, word);
        is_member = *token.start == '.' || strncmp(token.start, "->", 2) == 0;
    }
    return names;
}
