#include "lib/inputs/formula.h"

#include "lib/type/value.h"

#include <math.h>
#include <string.h>

long double latput_formula_exact(const struct latput_formula *formula, const void *row)
{
    if (formula->compute)
        return formula->compute(row);
    if (!formula->member)
        return formula->constant;
    return formula->constant +
           formula->factor * latput_field_number(formula->member->type->fields,
                                                 (const char *)row + formula->member->offset);
}

double latput_formula_value(const struct latput_formula *formula, const void *row)
{
    if (formula->compute || !formula->member)
        return (double)latput_formula_exact(formula, row);
    const struct latput_field *field = formula->member->type->fields;
    int64_t word;

    memcpy(&word, (const char *)row + formula->member->offset, sizeof word);
    /* Nearly always so, and the general way takes as long as a short call. */
    bool is_plain = !latput_is_floating(field) && field->size <= 8 &&
                    (uint64_t)word >> (8 * field->size - 1) == 0;
    return is_plain ? formula->constant + formula->factor * (double)word
                    : (double)latput_formula_exact(formula, row);
}

const struct latput_generator *latput_resolve(struct latput_resolved *resolved,
                                              const struct latput_source *source, const void *row)
{
    const struct latput_type *type = source->target.type;
    latput_binary128 *ends = (latput_binary128 *)resolved->values;

    resolved->source = *source;
    resolved->source.formulas = NULL;
    resolved->source.formulas_vary = false;
    for (size_t i = 0; source->formulas && i < source->count; i++) {
        long double number = latput_formula_exact(&source->formulas[i], row);
        unsigned char *value = resolved->values + i * type->size;

        resolved->source.values = resolved->values;
        if (latput_is_range(source)) {
            number = latput_is_floating(type->fields) ? number : truncl(number);
            ends[i] = i > 0 && !(number >= ends[0]) ? ends[0] : number;
            continue;
        }
        memset(value, 0, type->size);
        for (size_t lane = 0; lane < (type->form == LATPUT_LANES ? type->field_count : 1); lane++)
            latput_field_set(&type->fields[lane], value, number);
    }
    if (source->formulas && source->draw == LATPUT_LOGUNIFORM && ends[0] <= 0 && ends[1] >= 0)
        resolved->source.draw = LATPUT_UNIFORM;
    resolved->generator = latput_generator_of(&resolved->source);
    return &resolved->generator;
}
