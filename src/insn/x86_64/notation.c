/* Operands as published tables write them, such as "r32/64,v/m" or "xmm1, [m128], imm8". */
#include "x86.h"

/* What tokens stand for, as globs over our own names of operands. Any other stands for itself. */
static const struct {
    const char *tokens, *operands;
} meanings[] = {
    {"r", "r8 r16 r32 r64"},
    {"r8l", "r8"},
    {"m [m]", "m?* [*"},
    {"i", "imm*"},
    {"i8 im8", "imm8"},
    {"x xm", "xmm"},
    {"y ym", "ymm"},
    {"z zm", "zmm"},
    {"xy", "xmm ymm"},
    {"yz", "ymm zmm"},
    {"v", "xmm ymm zmm"},
    {"k+1", "k"},
    {"[r+s*x]", "[r64+xmm]"},
    {"[r+s*y]", "[r64+ymm]"},
    {"[r+s*z]", "[r64+zmm]"},
    {"[r64+r64+disp8] [r64+r64+disp32]", "[r64+r64+disp]"},
    {"[r64+r64*8+disp8] [r64+r64*8+disp32]", "[r64+r64?8+disp]"},
    {"[r64+disp8] [r64+disp32]", "[r64+disp]"},
};

/* A dump numbers its registers, and puts memory in brackets. */
static char *plain_token(const char *token)
{
    size_t length = strlen(token);

    if (is_one_of(token, "r?_*"))
        return g_strconcat("r", token + 3, NULL);
    if (is_one_of(token, "?mm1 ?mm2 ?mm3 ?mm4 k1 k2 k3"))
        return g_strndup(token, length - 1);
    if (is_one_of(token, "[m?*]") && !strchr(token, '+'))
        return g_strndup(token + 1, length - 2);
    return g_strdup(token);
}

static gboolean is_listed(const char *word, const char *words)
{
    size_t length = strlen(word);

    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return TRUE;
    return FALSE;
}

static gboolean token_fits(const char *token, const char *operand)
{
    g_autofree char *plain = plain_token(token);

    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (is_listed(plain, meanings[i].tokens))
            return is_one_of(operand, meanings[i].operands);
    return g_str_equal(plain, operand);
}

/* CHOICES are separated by slashes, and a bare size repeats the letter before it: "r32/64". */
static gboolean choice_fits(const char *choices, const char *operand, enum strictness strictness)
{
    gboolean wants_mask = strstr(choices, "{k}") != NULL, has_mask = strchr(operand, '{') != NULL;
    gboolean needs_mask = is_one_of(operand, "[*{k}");
    g_autofree char *unmasked = g_strndup(operand, strcspn(operand, "{"));
    g_autofree char *list = g_strndup(choices, strcspn(choices, "{"));
    g_auto(GStrv) tokens = g_strsplit(list, "/", 8);
    char letter = '\0';

    if ((wants_mask != has_mask && !needs_mask) || strstr(choices, "{z}"))
        return FALSE;
    for (char **token = tokens; *token; token++) {
        gboolean is_size = letter && g_ascii_isdigit(**token) && !g_str_equal(*token, "1");
        g_autofree char *whole =
            is_size ? g_strdup_printf("%c%s", letter, *token) : g_strdup(*token);
        letter = *whole;
        /* Some rows of vector instructions say r for any register. */
        if (token_fits(whole, unmasked) ||
            (strictness == LOOSE && g_str_equal(whole, "r") && token_fits("v", unmasked)))
            return TRUE;
    }
    return FALSE;
}

static gboolean all_fit(char **tokens, char **operands, enum strictness strictness)
{
    for (; *tokens && *operands; tokens++, operands++)
        if (!choice_fits(*tokens, *operands, strictness))
            return FALSE;
    if (strictness != LITERAL && *tokens && !tokens[1] && g_str_equal(*tokens, "xmm0"))
        tokens++;
    /* Loosely, a last immediate may be missing on either side. */
    if (strictness == LOOSE && *tokens && g_str_equal(*tokens, "i"))
        tokens++;
    else if (strictness == LOOSE && *operands && g_str_equal(*operands, "imm8"))
        operands++;
    return !*tokens && !*operands;
}

/* One row serves the two-operand and three-operand forms of a vector instruction alike. */
static gboolean list_fits(char **tokens, char **operands, enum strictness strictness)
{
    if (all_fit(tokens, operands, strictness))
        return TRUE;
    if (strictness == LITERAL || !tokens[0] || !operands[0] || !is_one_of(operands[0], "?mm*") ||
        !choice_fits(tokens[0], operands[0], strictness) || !tokens[1] || !operands[1])
        return FALSE;
    return (strncmp(operands[0], operands[1], 3) == 0 && operands[2] &&
            all_fit(tokens + 1, operands + 2, strictness)) ||
           (g_str_equal(tokens[0], tokens[1]) && tokens[2] &&
            all_fit(tokens + 2, operands + 1, strictness));
}

gboolean x86_operands_fit(const char *cell, const char *name, enum strictness strictness)
{
    const char *after_mnemonic = name + strcspn(name, " ");
    g_auto(GStrv) operands = g_strsplit(after_mnemonic + (*after_mnemonic == ' '), ", ", -1);
    g_autofree char *lower = g_ascii_strdown(cell, -1);
    g_auto(GStrv) lists = g_strsplit(lower, " / ", 4);

    if (!lists[0])
        return !operands[0];
    for (char **list = lists; *list; list++) {
        g_autoptr(GString) compact = g_string_new(*list);
        g_string_replace(compact, " ", "", 0);
        g_auto(GStrv) tokens = g_strsplit(compact->str, ",", 8);
        if (list_fits(tokens, operands, strictness))
            return TRUE;
    }
    return FALSE;
}
