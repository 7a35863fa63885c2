#include "lib/inputs/expression.h"

#include "lib/base/memory.h"
#include "lib/inputs/edges.h"
#include "lib/inputs/formula.h"
#include "lib/type/value.h"

#include <string.h>

static void generate(struct latput_evaluator *evaluator, const struct latput_source *source,
                     size_t count, unsigned char *first, size_t stride)
{
    const struct latput_generator *generator = NULL;
    struct latput_resolved resolved;

    for (unsigned char *row = first; row < first + count * stride; row += stride) {
        uint64_t key = latput_random(&evaluator->random);
        if (!generator || source->formulas_vary)
            generator = latput_resolve(&resolved, source, row);
        latput_generate(generator, &key, 1, row + source->target.offset, 0, &evaluator->random);
        if (evaluator->prefers_edges)
            latput_move_to_edges(generator, row + source->target.offset, &evaluator->random);
    }
}

static void evaluate_row(struct latput_evaluator *evaluator,
                         const struct latput_expression *expression, unsigned char *row)
{
    const struct latput_member *target = &expression->source.target;
    const uint64_t bit = (uint64_t)1 << (expression - evaluator->inputs->expressions);
    uintptr_t address;

    if (evaluator->known & bit) {
        memcpy(row + target->offset, evaluator->once + target->offset, target->type->size);
    } else if (expression->evaluate) {
        latput_enter(evaluator->activity, LATPUT_IN_EXPRESSION);
        (evaluator->other
             ? &evaluator->other->expressions[expression - evaluator->inputs->expressions]
             : expression)
            ->evaluate(row);
        latput_enter(evaluator->activity, LATPUT_OWN_WORK);
    } else if (expression->base) {
        memcpy(&address, row + expression->base->offset, sizeof address);
        address += (intptr_t)latput_formula_value(expression->source.formulas, row);
        memcpy(row + target->offset, &address, sizeof address);
    } else {
        generate(evaluator, &expression->source, 1, row, 1);
    }
    evaluator->known |= expression->is_once ? bit : 0;
}

static void keep_if_once(const struct latput_evaluator *evaluator,
                         const struct latput_expression *expression, const unsigned char *row)
{
    const struct latput_member *target = &expression->source.target;

    if (expression->is_once)
        memcpy(evaluator->once + target->offset, row + target->offset, target->type->size);
}

void latput_evaluate(struct latput_evaluator *evaluator, unsigned stage, size_t count,
                     unsigned char *first, size_t stride)
{
    for (size_t number = 0; number < evaluator->inputs->expression_count; number++) {
        const struct latput_expression *expression = &evaluator->inputs->expressions[number];
        if (expression->stage != stage)
            continue;
        if (!expression->evaluate && !expression->base && !expression->is_once) {
            generate(evaluator, &expression->source, count, first, stride);
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            evaluate_row(evaluator, expression, first + i * stride);
            keep_if_once(evaluator, expression, first + i * stride);
        }
    }
}

void latput_evaluate_again(struct latput_evaluator *evaluator, unsigned last, unsigned char *row)
{
    for (size_t number = 0; number < evaluator->inputs->expression_count; number++) {
        const struct latput_expression *expression = &evaluator->inputs->expressions[number];
        const struct latput_type *type = expression->source.target.type;
        unsigned char *value = row + expression->source.target.offset,
                      before[LATPUT_MAX_VALUE_BYTES];

        if (expression->stage > last || (!expression->evaluate && !expression->base))
            continue;
        memcpy(before, value, type->size);
        evaluate_row(evaluator, expression, row);
        /* An integer, or a struct, may hold an address too. */
        bool has_address = latput_is_pointer(type);
        for (size_t at = 0; !has_address && at + 8 <= type->size; at += 8)
            has_address = memcmp(before + at, value + at, 8) != 0 && latput_is_address(value + at);
        if (!has_address)
            memcpy(value, before, type->size);
        keep_if_once(evaluator, expression, row);
    }
}

bool latput_rows_are_used_up(const struct latput_inputs *inputs)
{
    for (size_t i = 0; i < inputs->expression_count; i++)
        if (inputs->expressions[i].evaluate && !inputs->expressions[i].is_once)
            return true;
    return inputs->after != NULL;
}
