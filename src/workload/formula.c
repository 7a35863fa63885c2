#include "workload/formula.h"

#include "workload/literal.h"

#include <math.h>

static const struct latput_member *find_integer(const struct latput_signature *signature,
                                                const char *name)
{
    for (size_t i = 0; i < signature->member_count; i++) {
        const struct latput_member *member = &signature->members[i];
        if (g_str_equal(member->name, name) && type_is_number(member->type) &&
            !latput_is_floating(member->type->fields))
            return member;
    }
    return NULL;
}

static gboolean add_term(const char *text, const struct latput_signature *signature,
                         struct latput_formula *formula)
{
    g_auto(GStrv) factors = g_strsplit(text + (*text == '-' || *text == '+'), "*", -1);
    const struct latput_member *member = NULL;
    double product = *text == '-' ? -1 : 1;
    Literal literal;

    for (char **factor = factors; *factor; factor++)
        if (literal_parse(*factor, strlen(*factor), &literal))
            product *= (double)literal.value;
        else if (member || !(member = find_integer(signature, g_strstrip(*factor))))
            return FALSE;
    /* A double holds no larger integer exactly. */
    if (!(fabs(product) < 0x1p53) || (member && formula->member && member != formula->member))
        return FALSE;
    formula->member = member ? member : formula->member;
    *(member ? &formula->factor : &formula->constant) += product;
    return factors[0] != NULL;
}

gboolean formula_parse(const char *text, const struct latput_signature *signature,
                       struct latput_formula *formula)
{
    *formula = (struct latput_formula){0};
    /* A shift binds less tightly than the rest, so it must stand alone. */
    if (strchr(text, '<') && strpbrk(text, "+-*"))
        return FALSE;
    for (size_t length; *text; text += length) {
        length = 1 + strcspn(text + 1, "+-");
        g_autofree char *term = g_strndup(text, length);
        if (!add_term(term, signature, formula))
            return FALSE;
    }
    return TRUE;
}
