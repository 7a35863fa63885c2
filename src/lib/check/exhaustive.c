#include "lib/check/exhaustive.h"

#include "lib/call/loop.h"
#include "lib/check/sandbox.h"
#include "lib/inputs/edges.h"
#include "lib/type/value.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    BLOCK = 256,     /* inputs whose frames and outputs stay in L1 */
    CHUNK = 1 << 20, /* that a process takes at a time */
    OUTPUTS = LATPUT_MAX_BUFFERS + 1,
    MOST_TICKS = 250,
    MOST_PROCESSES = 256,
};

/* The arguments that an input's bits are dealt out to. */
struct digits {
    struct digit {
        size_t member, bytes;
        unsigned shift;
        uint32_t mask;
    } list[LATPUT_MAX_ARGUMENTS];
    size_t count;
    unsigned bits;
};

static const struct latput_source *source_of(const struct latput_domain *domain, size_t member)
{
    for (size_t i = 0; i < domain->inputs->source_count; i++)
        if (domain->inputs->sources[i].target.offset == domain->signature->members[member].offset)
            return &domain->inputs->sources[i];
    return NULL;
}

/* Constants keep their values only if there would be too many bits with them. */
static struct digits digits_of(const struct latput_guarded_call *guarded)
{
    const struct latput_domain domain = {guarded->signature, guarded->inputs};
    struct digits digits = {.bits = 64};

    for (int keeps_constants = 0; keeps_constants < 2 && digits.bits > 32; keeps_constants++) {
        digits.count = digits.bits = 0;
        for (size_t i = 0; i < domain.signature->argument_count; i++) {
            const struct latput_source *source = source_of(&domain, i);
            const size_t bytes =
                domain.signature->members[i].type->size / latput_lanes(domain.inputs);
            const unsigned bits =
                bytes == 1 && domain.signature->members[i].type->fields->kind == LATPUT_BOOL
                    ? 1
                    : 8 * bytes;
            if (latput_buffer_at(domain.inputs, i) >= 0 ||
                (keeps_constants && source && latput_source_is_constant(source)))
                continue;
            digits.list[digits.count++] =
                (struct digit){i, bytes, digits.bits, bits < 32 ? (1U << bits) - 1 : UINT32_MAX};
            digits.bits += bits;
        }
    }
    return digits;
}

bool latput_can_exhaust(const struct latput_guarded_call *guarded, struct latput_error *error)
{
    const struct latput_inputs *inputs = guarded->inputs;
    const unsigned bits = digits_of(guarded).bits;

    for (size_t i = 0; i < inputs->buffer_count; i++) {
        const struct latput_buffer *buffer = &inputs->buffers[i];
        if (buffer->role != LATPUT_OUT ||
            buffer->shape[LATPUT_LENGTH].constant != (double)latput_element_bytes(buffer) ||
            buffer->shape[LATPUT_LENGTH].member)
            return latput_fail(error, "--exhaustive takes no buffer but an 'out', and '%s' is one",
                               latput_buffer_name(buffer));
    }
    if (inputs->expression_count > 0 || inputs->reset || inputs->after)
        return latput_fail(error, "--exhaustive takes no expression, --reset or --after");
    return (bits > 0 && bits <= 32) ||
           latput_fail(error,
                       "--exhaustive takes arguments of 1 to 32 bits in all, and those that are "
                       "not constants have %u",
                       bits);
}

/* COUNT inputs from FIRST on, into frames that are STRIDE apart. */
static void deal(const struct digits *digits, const struct latput_guarded_call *guarded,
                 unsigned char *frames, size_t stride, uint32_t first, size_t count)
{
    const size_t lanes = latput_lanes(guarded->inputs);

    for (const struct digit *each = digits->list; each < digits->list + digits->count; each++) {
        const struct digit digit = *each;
        for (size_t lane = 0; lane < lanes; lane++) {
            unsigned char *place =
                frames + guarded->signature->members[digit.member].offset + lane * digit.bytes;
            /* Without lanes, a member has a whole word to itself. */
            for (uint32_t i = lane; i < count; i += lanes, place += stride)
                memcpy(place, &(uint32_t){(first + i) >> digit.shift & digit.mask},
                       sizeof(uint32_t));
        }
    }
}

void latput_exhaustion_row(const struct latput_guarded_call *guarded, uint32_t input)
{
    const struct digits digits = digits_of(guarded);
    const size_t lanes = latput_lanes(guarded->inputs);

    deal(&digits, guarded, guarded->row, 0, input - input % lanes, lanes);
}

struct side {
    const struct latput_guarded_call *guarded;
    struct latput_code_buffer code;
    latput_loop *loop;
    struct latput_region frames, outputs[OUTPUTS];
    size_t frame_bytes, lanes;
};

/* In memory that all the processes share. */
struct tally {
    _Atomic uint64_t next, done;
    _Atomic bool has_failed, differs_outside;
    struct latput_exhaustion found[MOST_PROCESSES];
};

struct exhaustion {
    const struct latput_pair *pair;
    const struct latput_domain *domains;
    size_t domain_count;
    struct digits digits;
    struct side sides[LATPUT_SIDES];
    struct latput_type types[OUTPUTS]; /* of one input's outputs, the result last */
    uint64_t total;
    struct tally *tally;
    struct latput_exhaustion *found; /* by this process */
};

static bool open_side(struct exhaustion *it, enum latput_side which, struct latput_error *error)
{
    const struct latput_pair *pair = it->pair;
    const struct latput_guarded_call *guarded =
        pair->narrow && which == pair->narrow_side ? pair->narrow : pair->guarded;
    const struct latput_design design = {.stores_results =
                                             guarded->call->convention.result_count > 0,
                                         .frame_bytes = latput_frame_bytes(guarded->call, true)};
    struct side *side = &it->sides[which];
    uint64_t random = which;

    *side =
        (struct side){guarded, .frame_bytes = design.frame_bytes, latput_lanes(guarded->inputs)};
    if (!latput_code_buffer_open(&side->code, pair->functions[which], &random, error) ||
        !(side->loop = latput_loop_build(&side->code, pair->functions[which], guarded->call,
                                         &design, error)) ||
        !latput_region_reserve(&side->frames, (BLOCK + 1) * side->frame_bytes, error))
        return false;
    for (size_t i = 0; i < OUTPUTS; i++)
        if (it->types[i].size > 0 &&
            !latput_region_reserve(&side->outputs[i],
                                   BLOCK * it->types[i].size + LATPUT_MAX_VALUE_BYTES, error))
            return false;
    for (size_t call = 0; call < BLOCK / side->lanes; call++) {
        unsigned char *frame = memcpy(side->frames.start + call * side->frame_bytes, guarded->row,
                                      guarded->call->row_bytes);
        for (size_t i = 0; i < OUTPUTS; i++)
            if (it->types[i].size > 0)
                *(i + 1 == OUTPUTS
                      ? (unsigned char **)(frame + guarded->call->row_bytes + LATPUT_RESULT_ADDRESS)
                      : latput_buffer_pointer(guarded->signature, &guarded->inputs->buffers[i],
                                              frame)) =
                    side->outputs[i].start + call * side->lanes * it->types[i].size;
    }
    return true;
}

/* Whether a stated range may hold any input from LOW to HIGH, which are in one block. */
static bool is_inside(const struct exhaustion *it, uint32_t low, uint32_t high)
{
    for (const struct latput_domain *domain = it->domains; domain < it->domains + it->domain_count;
         domain++) {
        bool allows = !domain->is_advisory;
        for (const struct digit *digit = it->digits.list;
             allows && digit < it->digits.list + it->digits.count; digit++) {
            const struct latput_source *source = source_of(domain, digit->member);
            const uint32_t ends[] = {low >> digit->shift & digit->mask,
                                     high >> digit->shift & digit->mask};
            if (!source || (source->is_default && it->domain_count == 1) ||
                source->draw == LATPUT_BITS || (low != high && digit->bytes < 2))
                continue;
            const struct latput_generator generator = latput_generator_of(source);
            const long double one = latput_field_number(source->target.type->fields, &ends[0]),
                              other = latput_field_number(source->target.type->fields, &ends[1]);
            allows = latput_allows(&generator, &ends[0]) || latput_allows(&generator, &ends[1]) ||
                     (ends[0] != ends[1] &&
                      (latput_is_range(source) ? fminl(one, other) <= generator.high &&
                                                     fmaxl(one, other) >= generator.low
                                               : source->draw == LATPUT_CHOICE));
        }
        if (allows)
            return true;
    }
    return false;
}

static void note(const struct exhaustion *it, uint32_t input, double ulps)
{
    const bool fails = ulps > it->pair->tolerance.ulps;

    if (ulps <= it->found->ulps[false] && (!fails || it->tally->differs_outside))
        return;
    const bool is_outside = !is_inside(it, input, input);
    if (ulps > it->found->ulps[is_outside] && (fails || !is_outside)) {
        it->found->ulps[is_outside] = ulps;
        it->found->inputs[is_outside] = input;
    }
    if (is_outside && fails)
        it->tally->differs_outside = true;
    else if (isinf(ulps))
        it->tally->has_failed = true;
}

static void compare_outputs(const struct exhaustion *it, uint32_t first, size_t count)
{
    for (size_t output = 0; output < OUTPUTS; output++) {
        const struct latput_type *type = &it->types[output];
        const unsigned char *wanted = it->sides[LATPUT_BASELINE].outputs[output].start,
                            *got = it->sides[LATPUT_RIVAL].outputs[output].start;
        const size_t size = type->size;
        const bool is_sign =
            output + 1 == OUTPUTS && it->pair->guarded->signature->only_sign_counts;

        if (size == 0 ||
            (output + 1 == OUTPUTS ? it->pair->guarded->signature->result_is_ignored
                                   : it->pair->guarded->inputs->buffers[output].is_scratch) ||
            memcmp(wanted, got, count * size) == 0)
            continue;
        for (size_t i = 0; i < count; i++, wanted += size, got += size) {
            struct latput_difference difference = {0};
            if (size == 4 ? memcmp(wanted, got, 4) == 0 : memcmp(wanted, got, size) == 0)
                continue;
            if (is_sign &&
                latput_field_number(type->fields, wanted) * latput_field_number(type->fields, got) >
                    0)
                continue;
            latput_compare_values(type, wanted, got, &it->pair->tolerance, &difference);
            note(it, first + i, difference.ulps);
        }
    }
}

/* The side that did not return, or LATPUT_SIDES. */
static enum latput_side run_both(const struct exhaustion *it, uint32_t first, size_t count)
{
    for (enum latput_side which = 0; which < LATPUT_SIDES; which++) {
        const struct side *side = &it->sides[which];
        struct latput_watch watch = {.recovers = true, MOST_TICKS};

        /* What a call leaves unwritten must be the same on both sides, and no likely value. */
        for (size_t i = 0; i < side->guarded->inputs->buffer_count; i++)
            memset(side->outputs[i].start, LATPUT_USUAL_MARK, count * it->types[i].size);
        deal(&it->digits, side->guarded, side->frames.start, side->frame_bytes, first, count);
        latput_watch_run(&watch, side->loop, count / side->lanes, side->frames.start);
        if (watch.signal)
            return which;
    }
    compare_outputs(it, first, count);
    return LATPUT_SIDES;
}

static void run_block(const struct exhaustion *it, uint32_t first, size_t count)
{
    const size_t lanes = latput_lanes(it->pair->guarded->inputs);

    if (it->tally->differs_outside && !is_inside(it, first, first + count - 1))
        return;
    if (run_both(it, first, count) == LATPUT_SIDES) {
        it->found->count += (double)count;
        return;
    }
    for (uint32_t i = 0; i < count && !it->tally->has_failed; i += lanes) {
        enum latput_side failed = run_both(it, first + i, lanes);
        if (failed == LATPUT_RIVAL)
            note(it, first + i, INFINITY);
        *(failed == LATPUT_BASELINE ? &it->found->left_out : &it->found->count) += (double)lanes;
        it->pair->guarded->activity->progress++;
    }
}

static void work(void *any)
{
    const struct exhaustion *it = any;
    struct latput_activity *activity = it->pair->guarded->activity;

    for (uint64_t start; !it->tally->has_failed &&
                         (start = atomic_fetch_add(&it->tally->next, CHUNK)) < it->total;) {
        for (uint64_t first = start;
             first < latput_min(start + CHUNK, it->total) && !it->tally->has_failed; first += BLOCK)
            run_block(it, first, latput_min(BLOCK, it->total));
        const uint64_t done = atomic_fetch_add(&it->tally->done, CHUNK) + CHUNK;
        activity->share_done = (double)done / (double)latput_max(it->total, CHUNK);
    }
}

static bool run_processes(struct exhaustion *it, struct latput_exhaustion *found,
                          struct latput_error *error)
{
    pid_t processes[MOST_PROCESSES];
    cpu_set_t allowed;
    size_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    bool is_whole = true;

    count = latput_min(latput_min(count, MOST_PROCESSES), latput_divide_up(it->total, CHUNK));
    for (size_t i = 0; i < count; i++) {
        it->found = &it->tally->found[i];
        processes[i] = latput_sandbox_start(work, it);
    }
    *found = (struct latput_exhaustion){0};
    for (size_t i = 0; i < count; i++) {
        const struct latput_exhaustion *own = &it->tally->found[i];
        is_whole &= latput_sandbox_wait(processes[i]) == LATPUT_WORK_DONE;
        found->count += own->count;
        found->left_out += own->left_out;
        for (int is_outside = 0; is_outside < 2; is_outside++)
            if (own->ulps[is_outside] > found->ulps[is_outside]) {
                found->ulps[is_outside] = own->ulps[is_outside];
                found->inputs[is_outside] = own->inputs[is_outside];
            }
    }
    return is_whole ||
           latput_fail(error,
                       "--exhaustive: a process died, or the system has no seccomp to confine it");
}

bool latput_exhaust(const struct latput_pair *pair, const struct latput_domain *domains,
                    size_t domain_count, struct latput_exhaustion *found,
                    struct latput_error *error)
{
    const struct latput_guarded_call *guarded = pair->guarded;
    struct exhaustion it = {pair, domains, domain_count, digits_of(guarded),
                            .tally = latput_shared_memory(sizeof *it.tally)};
    const struct latput_type *result = guarded->signature->result;

    it.total = (uint64_t)1 << it.digits.bits;
    it.types[OUTPUTS - 1] = guarded->inputs->lanes > 1
                                ? latput_scalar_type(result->fields->kind, result->fields->size)
                                : *result;
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        it.types[i] = *guarded->inputs->buffers[i].fill.target.type;
    bool done = (it.tally || latput_fail(error, "out of memory")) &&
                open_side(&it, LATPUT_BASELINE, error) && open_side(&it, LATPUT_RIVAL, error) &&
                run_processes(&it, found, error);
    for (struct side *side = it.sides; side < it.sides + LATPUT_SIDES; side++) {
        latput_code_buffer_close(&side->code);
        latput_region_free(&side->frames);
        for (size_t i = 0; i < OUTPUTS; i++)
            latput_region_free(&side->outputs[i]);
    }
    if (it.tally)
        munmap(it.tally, sizeof *it.tally);
    return done;
}
