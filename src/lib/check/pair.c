#include "lib/check/pair.h"

#include "lib/check/effects.h"
#include "lib/type/value.h"

#include <math.h>

static enum latput_ending run_on(const struct latput_pair *pair,
                                 struct latput_guarded_call *guarded, enum latput_side side,
                                 struct latput_error *error)
{
    guarded->function = pair->functions[side];
    guarded->rows.evaluator.other = guarded->function == pair->baseline ? guarded->other : NULL;
    guarded->phase =
        side == LATPUT_BASELINE && pair->baseline_name ? LATPUT_IN_BASELINE : LATPUT_IN_CALL;
    guarded->manner = pair->manner;
    guarded->manner.has_junk &= side == LATPUT_RIVAL;
    guarded->manner.has_noise &= side == LATPUT_RIVAL;
    if (side == LATPUT_RIVAL && pair->waits_for_rival)
        guarded->manner.most_ticks = 0;
    enum latput_ending ending = latput_guarded_run(guarded, error);
    guarded->rows.evaluator.other = NULL;
    return ending == LATPUT_RETURNED && !latput_inputs_are_intact(guarded, error) ? LATPUT_BREACHED
                                                                                  : ending;
}

static enum latput_ending run_in_parts(const struct latput_pair *pair, enum latput_side side,
                                       struct latput_error *error)
{
    struct latput_guarded_call *wide = pair->guarded, *narrow = pair->narrow;
    const size_t result_bytes = narrow->signature->result->size;
    enum latput_ending ending = LATPUT_RETURNED;

    wide->error_number = 0;
    for (size_t part = 0; ending == LATPUT_RETURNED &&
                          part < latput_lanes(wide->inputs) / latput_lanes(narrow->inputs);
         part++) {
        for (size_t i = 0; i < narrow->signature->argument_count; i++) {
            const struct latput_member *member = &narrow->signature->members[i];
            memcpy(narrow->row + member->offset,
                   wide->row + wide->signature->members[i].offset + part * member->type->size,
                   member->type->size);
        }
        narrow->number = wide->number;
        ending = run_on(pair, narrow, side, error);
        memcpy(wide->result + part * result_bytes, narrow->result, result_bytes);
    }
    wide->has_faulted = narrow->has_faulted;
    wide->signal = narrow->signal;
    return ending;
}

static bool run_side(struct latput_pair *pair, enum latput_side side)
{
    struct latput_outcome *outcome = &pair->outcome;

    outcome->side = side;
    outcome->ending = pair->narrow && side == pair->narrow_side
                          ? run_in_parts(pair, side, &pair->cause)
                          : run_on(pair, pair->guarded, side, &pair->cause);
    outcome->has_faulted = pair->guarded->has_faulted;
    outcome->error_numbers[side] = pair->guarded->error_number;
    return outcome->ending == LATPUT_RETURNED;
}

static bool save_states(struct latput_pair *pair, enum latput_side side)
{
    latput_guarded_finish(pair->guarded);
    return latput_states_save(&pair->states[side], pair->guarded, &pair->cause);
}

/* Gives the rival the baseline's states, or where those own memory from the start, others like
 * them. The buffers are still as they were filled then. */
static bool share_states(struct latput_pair *pair)
{
    if (pair->are_apart)
        return true;
    if (!save_states(pair, LATPUT_RIVAL))
        return false;
    pair->are_apart = !pair->has_run && (latput_states_point_elsewhere(pair->guarded) ||
                                         (pair->guarded->other && pair->guarded->other->init));
    pair->guarded->rows.evaluator.other = pair->guarded->other;
    if (pair->are_apart)
        latput_guarded_initialize_again(pair->guarded);
    pair->guarded->rows.evaluator.other = NULL;
    return true;
}

static void note_state_changes(struct latput_pair *pair)
{
    const struct latput_guarded_call *guarded = pair->guarded;

    pair->are_apart = pair->are_apart || latput_states_point_elsewhere(guarded);
    pair->changes_state |= pair->are_apart;
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        pair->changes_state |= guarded->inputs->buffers[i].is_state &&
                               memcmp(guarded->buffers[i].start, guarded->buffers[i].pristine,
                                      guarded->buffers[i].extent.bytes) != 0;
}

/* Returns the sum of the addresses that differ. */
static uint64_t judge(struct latput_pair *pair)
{
    const struct latput_difference difference = latput_compare_outputs(
        pair->guarded, &pair->wanted, &pair->pointee, &pair->tolerance, &pair->addresses);
    struct latput_outcome *outcome = &pair->outcome;

    outcome->ulps = difference.ulps;
    outcome->absolute = difference.absolute;
    outcome->buffer = difference.buffer;
    outcome->differs = difference.ulps > pair->tolerance.ulps;
    if (!outcome->differs)
        return 0;
    outcome->has_same_sign = difference.type == pair->guarded->signature->result &&
                             difference.buffer < 0 &&
                             difference.type->fields->kind == LATPUT_SIGNED &&
                             latput_field_number(difference.type->fields, difference.wanted) *
                                     latput_field_number(difference.type->fields, difference.got) >
                                 0;
    if (pair->details) {
        latput_difference_describe(pair->cause.text, pair->guarded, &difference,
                                   pair->baseline_name ? pair->baseline_name : "it otherwise");
        latput_difference_show(pair->details, pair->guarded, &pair->wanted, &pair->tolerance,
                               &difference);
    }
    return difference.address_sum;
}

/* A rival gets no call that its baseline does not, so that states of their own keep in step. */
static uint64_t run_once(struct latput_pair *pair)
{
    struct latput_guarded_call *guarded = pair->guarded;
    const bool has_states = latput_has_states(guarded->inputs);
    uint64_t address_sum = 0;

    pair->outcome = (struct latput_outcome){LATPUT_BREACHED, .buffer = -1};
    if (has_states && !share_states(pair))
        return 0;
    pair->has_run = true;
    if (!run_side(pair, LATPUT_BASELINE))
        return 0;
    if (!latput_outputs_save(&pair->wanted, guarded, &pair->cause) ||
        (has_states && !save_states(pair, LATPUT_BASELINE))) {
        pair->outcome.ending = LATPUT_BREACHED;
        return 0;
    }
    if (has_states)
        latput_states_restore(guarded, &pair->states[LATPUT_RIVAL]);
    if (run_side(pair, LATPUT_RIVAL))
        address_sum = judge(pair);
    else if (pair->details)
        latput_difference_show(pair->details, guarded, NULL, NULL, NULL);
    if (has_states) {
        note_state_changes(pair);
        save_states(pair, LATPUT_RIVAL);
        latput_states_restore(guarded, &pair->states[LATPUT_BASELINE]);
    }
    return address_sum;
}

bool latput_pair_run(struct latput_pair *pair)
{
    uint64_t address_sum = run_once(pair);

    /* Addresses are fresh if the baseline gives others the next time, or if --after releases them.
     */
    if (address_sum && pair->addresses.kind == LATPUT_UNTRIED) {
        pair->addresses.kind = pair->guarded->inputs->after || run_once(pair) != address_sum
                                   ? LATPUT_FRESH
                                   : LATPUT_LASTING;
        run_once(pair);
    }
    return pair->outcome.ending == LATPUT_RETURNED && !pair->outcome.differs;
}

void latput_pair_free(struct latput_pair *pair)
{
    latput_outputs_free(&pair->wanted);
    for (int side = 0; side < LATPUT_SIDES; side++)
        latput_outputs_free(&pair->states[side]);
}

bool latput_rival_returns(struct latput_pair *pair)
{
    const struct latput_outcome outcome = pair->outcome;
    const struct latput_error cause = pair->cause;
    bool returns = run_side(pair, LATPUT_RIVAL);

    pair->outcome = outcome;
    pair->cause = cause;
    return returns;
}

bool latput_pair_fails_by(struct latput_pair *pair, bool *setting)
{
    /* No period, and too long for a function that varies on its own to follow by chance. */
    const uint32_t pattern = 0x4d2b8e72;
    const bool was_set = *setting;
    bool follows = was_set;

    for (int i = 0; follows && i < 32; i++) {
        *setting = pattern >> i & 1;
        follows =
            latput_pair_run(pair) ? !*setting : *setting && pair->outcome.side == LATPUT_RIVAL;
    }
    *setting = was_set;
    return follows;
}
