#include "lib/check/failure.h"

#include "lib/type/value.h"

#include <math.h>

static bool agrees_with_itself(struct latput_pair *pair, enum latput_side side, bool has_noise)
{
    const void *other = pair->functions[!side];
    const struct latput_manner manner = pair->manner;
    bool agrees = true;

    pair->functions[!side] = pair->functions[side];
    pair->manner.has_junk = false;
    pair->manner.has_noise = has_noise;
    for (int i = 0; agrees && !pair->narrow && i < 4; i++)
        agrees = latput_pair_run(pair);
    pair->functions[!side] = other;
    pair->manner = manner;
    return agrees;
}

enum latput_reason latput_find_reason(struct latput_pair *pair)
{
    const bool differs = pair->outcome.differs, is_breach = pair->outcome.ending == LATPUT_BREACHED;

    if (!agrees_with_itself(pair, LATPUT_BASELINE, false))
        return LATPUT_BY_CHANCE;
    if (latput_pair_fails_by(pair, &pair->manner.has_junk))
        return LATPUT_BY_JUNK;
    /* A stray write of the usual mark shows only among noise, but does not depend on it. */
    if ((!is_breach && latput_pair_fails_by(pair, &pair->manner.has_noise)) ||
        (differs && pair->manner.has_noise && !agrees_with_itself(pair, LATPUT_RIVAL, true) &&
         agrees_with_itself(pair, LATPUT_RIVAL, false)))
        return LATPUT_BY_NOISE;
    return latput_pair_fails_by(pair, &pair->manner.misaligns) ? LATPUT_BY_ALIGNMENT
                                                               : LATPUT_BY_VALUES;
}

void latput_failure_describe(const struct latput_pair *pair, struct latput_error *error)
{
    const struct latput_outcome *outcome = &pair->outcome;

    if (!outcome->differs)
        *error = pair->cause;
    else if (isfinite(outcome->ulps))
        latput_fail(error, "wrong result: off by %.3g ULP with a tolerance of %g: %.200s",
                    outcome->ulps, pair->tolerance.ulps, pair->cause.text);
    else
        latput_fail(error, "wrong result: %.250s", pair->cause.text);
    latput_guarded_name_input(pair->guarded, error->text);
}

/* To two digits. */
static double round_up(double number)
{
    double unit = pow(10, floor(log10(number)) - 1);

    return number > 0 ? ceil(number / unit) * unit : 0;
}

static void advise_on_values(struct latput_failure *failure, const struct latput_pair *pair,
                             bool is_narrowable)
{
    const struct latput_outcome *outcome = &pair->outcome;
    const size_t size = sizeof failure->advice;
    char *advice = failure->advice;

    if (outcome->differs && failure->ulps < 1e9)
        latput_append(advice, size, "--tolerance %.0f, ", ceil(round_up(failure->ulps)));
    if (outcome->differs && isfinite(failure->absolute))
        latput_append(advice, size, "--abs-tolerance %.2g, ", round_up(failure->absolute));
    if (outcome->has_same_sign)
        latput_append(advice, size, "--sign-only, ");
    const struct latput_buffer *buffer = outcome->buffer >= 0 && !isfinite(failure->absolute)
                                             ? &pair->guarded->inputs->buffers[outcome->buffer]
                                             : NULL;
    if (buffer && latput_element_bytes(buffer) == 1 && buffer->type_alignment >= sizeof(float))
        latput_append(advice, size, "type= if it holds reals, ");
    if (buffer)
        latput_append(advice, size, "role=scratch for '%s', ", latput_buffer_name(buffer));
    if (is_narrowable)
        latput_append(advice, size, "an --arg whose range leaves that input out, ");
    if (*advice)
        snprintf(advice + strlen(advice) - 2, size - strlen(advice), " or ");
    if (*advice || outcome->differs)
        latput_append(advice, size, "--no-check would allow it");
}

void latput_failure_advise(struct latput_failure *failure, const struct latput_pair *pair,
                           enum latput_reason reason, bool is_narrowable)
{
    static const char *const texts[] = {
        [LATPUT_BY_VALUES] = "",
        [LATPUT_BY_JUNK] =
            "it relies on bits that the ABI leaves undefined, such as the upper half of a narrow "
            "argument's register; a wider type in the prototype, or --no-check, would allow it",
        [LATPUT_BY_NOISE] = "it depends on bytes outside its buffers; a larger size, before=, "
                            "border=, pad= or --no-check would allow it",
        [LATPUT_BY_ALIGNMENT] = "it is right on aligned buffers; align= would allow it",
        [LATPUT_BY_CHANCE] = "the baseline's outputs differ from call to call too; a --reset that "
                             "rewinds its state, role=scratch or --no-check would allow it"};

    snprintf(failure->advice, sizeof failure->advice, "%s", texts[reason]);
    if (reason == LATPUT_BY_VALUES)
        advise_on_values(failure, pair, is_narrowable);
}

/* As --arg reads it back. False for what has no such spelling. */
static bool print_constant(FILE *stream, const struct latput_type *type, const void *value)
{
    const struct latput_field *field = type->fields;
    const long double number = latput_field_number(field, value);

    if (type->form != LATPUT_SCALAR || latput_is_pointer(type) ||
        (type->size > 8 && field->kind != LATPUT_LONG_DOUBLE))
        return false;
    if (!isfinite(number))
        fprintf(stream, "%s%s", signbit(number) ? "-" : "", isnan(number) ? "NAN" : "INFINITY");
    else if (field->kind == LATPUT_LONG_DOUBLE)
        fprintf(stream, "%LaL", number);
    else if (latput_is_floating(field) && number == 0)
        fputs(signbit(number) ? "-0.0" : "0", stream);
    else
        latput_value_print(stream, type, value);
    return true;
}

static void pin(struct latput_failure *failure, const struct latput_guarded_call *guarded,
                const struct latput_source *source, uint64_t unpinned)
{
    const struct latput_member *target = &source->target;
    const unsigned char *value = guarded->row + target->offset;
    char line[LATPUT_MAX_TEXT] = "";
    FILE *stream = fmemopen(line, sizeof line - 1, "w");
    bool is_pinned = stream && source->count != 1 &&
                     !((guarded->inputs->hidden | unpinned) >>
                           latput_member_of_source(guarded->signature, source) &
                       1) &&
                     memcmp(value, value + target->type->size,
                            (latput_lanes(guarded->inputs) - 1) * target->type->size) == 0 &&
                     fprintf(stream, "%s=", target->name) > 0 &&
                     print_constant(stream, target->type, value);

    if (stream)
        fclose(stream);
    if (is_pinned && strlen(failure->arguments) + strlen(line) + 1 < sizeof failure->arguments)
        latput_append(failure->arguments, sizeof failure->arguments, "%s\n", line);
}

void latput_failure_pin(struct latput_failure *failure, const struct latput_guarded_call *guarded,
                        uint64_t unpinned)
{
    const struct latput_inputs *inputs = guarded->inputs;

    for (size_t i = 0; i < inputs->source_count; i++)
        pin(failure, guarded, &inputs->sources[i], unpinned);
    for (size_t i = 0; i < inputs->expression_count; i++)
        if (inputs->expressions[i].source.count > 1)
            pin(failure, guarded, &inputs->expressions[i].source, unpinned);
}
