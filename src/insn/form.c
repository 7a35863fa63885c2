#include "insn/form.h"

void form_free(Form *form)
{
    g_free(form->name);
    g_free(form->encoding);
    g_free(form);
}

static gboolean is_repeat(const Operand *old, const Operand *new, gboolean keep_repeats)
{
    if (old->reg.file != new->reg.file || old->reg.number != new->reg.number ||
        old->use != new->use || old->fixed != new->fixed)
        return FALSE;
    return old->fixed || (keep_repeats && old->read && new->read);
}

int form_add_operand(Form *form, const Operand *operand, gboolean keep_repeats)
{
    for (int i = 0; i < form->operand_count; i++) {
        Operand *old = &form->operands[i];
        if (is_repeat(old, operand, keep_repeats)) {
            old->read |= operand->read;
            old->written |= operand->written;
            form->repeats_source |= !old->fixed;
            return i;
        }
    }
    g_assert(form->operand_count < FORM_MAX_OPERANDS);
    form->operands[form->operand_count] = *operand;
    return form->operand_count++;
}

gboolean form_has_range(const Form *form)
{
    return form->value_names[VALUES_EASY] != NULL;
}

gboolean form_touches_memory(const Form *form)
{
    return form->memory.read || form->memory.written;
}

gboolean is_one_of(const char *text, const char *globs)
{
    while (*globs) {
        size_t length = strcspn(globs, " ");
        /* The catalogue asks this many thousands of times, and most globs fail on one letter. */
        if (*globs == *text || *globs == '*' || *globs == '?') {
            g_autofree char *glob = g_strndup(globs, length);
            if (g_pattern_match_simple(glob, text))
                return TRUE;
        }
        globs += length + (globs[length] == ' ');
    }
    return FALSE;
}
