#include "lib/check/comparison.h"

#include "lib/check/exhaustive.h"
#include "lib/check/failure.h"
#include "lib/check/sandbox.h"
#include "lib/check/steps.h"
#include "lib/check/widening.h"
#include "lib/stats/estimate.h"
#include "lib/stats/thresholds.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* One domain, ready for calls. */
struct arena {
    struct latput_pair pair;
    struct latput_call calls[LATPUT_SIDES];
    struct latput_guarded_call guarded[LATPUT_SIDES]; /* the wider first */
    _Alignas(64) unsigned char narrow_row[LATPUT_MAX_ROW_BYTES];
    bool is_spoilt;
};

struct checker {
    const struct latput_comparison *comparison;
    struct latput_search *search; /* in shared memory, for a sandbox to fill in */
    double input_seconds;
    enum latput_verdict verdict;
};

size_t latput_input_divisor(double seconds)
{
    size_t divisor = 1;

    while (seconds > LATPUT_CHEAP_INPUT_SECONDS * (double)divisor)
        divisor *= LATPUT_INPUT_COST_STEP;
    return divisor;
}

static void close_arena(struct arena *arena)
{
    for (int i = 0; arena && i < LATPUT_SIDES; i++)
        if (arena->guarded[i].activity)
            latput_guarded_close(&arena->guarded[i]);
    if (arena)
        latput_pair_free(&arena->pair);
    free(arena);
}

/* Whether ONE has other code than OTHER in the same roles, as that of another build does. */
static bool has_own_hooks(const struct latput_inputs *one, const struct latput_inputs *other)
{
    bool differs =
             one->init != other->init || one->reset != other->reset || one->after != other->after,
         fits = one->expression_count == other->expression_count;

    for (size_t i = 0; fits && i < one->expression_count; i++) {
        differs |= one->expressions[i].evaluate != other->expressions[i].evaluate;
        fits =
            !one->expressions[i].evaluate == !other->expressions[i].evaluate &&
            one->expressions[i].source.target.offset == other->expressions[i].source.target.offset;
    }
    return differs && fits;
}

static bool open_side(const struct latput_comparison *comparison, struct arena *arena,
                      size_t number, enum latput_side side, bool is_narrow)
{
    const struct latput_domain *domain = &comparison->domains[side][number];
    const struct latput_inputs *other = comparison->domains[!side][number].inputs;
    struct latput_call *call = &arena->calls[is_narrow];

    if (!latput_call_of(call, domain->signature, comparison->error))
        return false;
    call->convention.keeps_vectors =
        comparison->keeps_vectors[side] && (arena->pair.narrow || comparison->keeps_vectors[!side]);
    arena->guarded[is_narrow] = (struct latput_guarded_call){
        domain->signature,
        domain->inputs,
        call,
        comparison->activity,
        comparison->seed,
        .owns_process = true,
        .skips_init = number > 0 && !latput_has_states(domain->inputs),
        is_narrow ? arena->narrow_row : NULL,
        .domain = number,
        !arena->pair.narrow && has_own_hooks(other, domain->inputs) ? other : NULL,
        !latput_has_states(domain->inputs)};
    return latput_guarded_open(&arena->guarded[is_narrow], comparison->error);
}

static struct arena *open_arena(struct checker *checker, size_t number)
{
    const struct latput_comparison *comparison = checker->comparison;
    const size_t lanes[] = {latput_lanes(comparison->domains[0][number].inputs),
                            latput_lanes(comparison->domains[1][number].inputs)};
    const enum latput_side wide =
        lanes[LATPUT_BASELINE] > lanes[LATPUT_RIVAL] ? LATPUT_BASELINE : LATPUT_RIVAL;
    struct arena *arena = aligned_alloc(_Alignof(struct arena), sizeof *arena);

    if (arena) {
        memset(arena, 0, sizeof *arena);
        arena->pair = (struct latput_pair){arena->guarded,
                                           lanes[0] != lanes[1] ? &arena->guarded[1] : NULL,
                                           !wide,
                                           {comparison->functions[0], comparison->functions[1]},
                                           comparison->baseline_name,
                                           comparison->options->tolerance,
                                           {true, true, true},
                                           .baseline = comparison->functions[LATPUT_BASELINE]};
    }
    if (arena ? open_side(comparison, arena, number, wide, false) &&
                    (!arena->pair.narrow || open_side(comparison, arena, number, !wide, true))
              : latput_fail(comparison->error, "out of memory"))
        return arena;
    close_arena(arena);
    checker->verdict = LATPUT_INPUT_FAILED;
    return NULL;
}

/* An error that has a size may yet be outdone, and the advice must cover the largest. */
static bool goes_on(const struct checker *checker)
{
    return checker->verdict == LATPUT_PASSED ||
           (checker->verdict == LATPUT_FUNCTION_FAILED &&
            isfinite(checker->comparison->findings->failure.ulps));
}

static size_t affordable(const struct checker *checker, const struct arena *arena, size_t inputs)
{
    const size_t divisor = arena->guarded->inputs->buffer_count
                               ? LATPUT_BUFFER_INPUT_DIVISOR
                               : latput_lanes(arena->guarded->inputs);

    return inputs / divisor / latput_input_divisor(checker->input_seconds / (double)divisor);
}

static size_t affordable_rows(const struct checker *checker, const struct arena *arena)
{
    return latput_min(latput_listed_rows(arena->guarded->inputs),
                      (size_t)(LATPUT_LISTED_INPUT_SECONDS / LATPUT_CHEAP_INPUT_SECONDS) * 4 /
                          latput_input_divisor(checker->input_seconds));
}

static struct latput_search *new_search(const struct checker *checker, struct arena *arena,
                                        enum latput_scope scope, enum latput_variation variation,
                                        size_t count)
{
    *checker->search = (struct latput_search){&arena->pair,
                                              checker->comparison->findings,
                                              checker->comparison->error,
                                              scope,
                                              variation,
                                              count,
                                              affordable(checker, arena, LATPUT_EDGE_INPUTS),
                                              checker->input_seconds};
    latput_search_begin(checker->search);
    return checker->search;
}

/* The supervisor says where a process died, and what it printed last. */
static void crash_again(struct arena *arena, const struct latput_search *search)
{
    struct latput_error ignored;

    arena->guarded->variation = search->variation;
    arena->guarded->number = search->number;
    arena->guarded->locates_faults = true;
    arena->pair.manner.recovers = false;
    arena->pair.details = NULL;
    if (arena->guarded->signal != SIGABRT)
        lseek(STDERR_FILENO, 0, SEEK_SET);
    if (latput_guarded_load(arena->guarded, &ignored))
        latput_pair_run(&arena->pair);
}

static void take_verdict(struct checker *checker, struct arena *arena)
{
    const struct latput_search *search = checker->search;

    if (search->has_crashed && !arena->pair.changes_state)
        crash_again(arena, search);
    checker->verdict = search->verdict == LATPUT_PASSED ? checker->verdict : search->verdict;
}

static void search_edges(void *any)
{
    latput_search_all(any);
    latput_search_steps(any);
    latput_search_end(any);
}

static void note_sandbox(const struct checker *checker, const struct arena *arena,
                         enum latput_sandbox_end end)
{
    char *warning = checker->comparison->findings->warnings[LATPUT_OUTSIDE_WARNING];
    const bool is_rival = arena->guarded->activity->phase == LATPUT_IN_CALL;

    if (end == LATPUT_NO_SANDBOX)
        snprintf(warning, LATPUT_MAX_TEXT,
                 "no input beyond the stated or default range was tried, since this system has no "
                 "seccomp to confine the calls");
    if (end == LATPUT_WORK_DIED && is_rival && !*warning) {
        snprintf(warning, LATPUT_MAX_TEXT, "beyond the timed inputs, it ends the process");
        latput_guarded_name_input(arena->guarded, warning);
    }
    latput_enter(arena->guarded->activity, LATPUT_OWN_WORK);
}

static void check_edges(struct checker *checker, struct arena *arena, enum latput_scope scope,
                        size_t inputs, bool is_contract)
{
    const size_t count = latput_max(affordable(checker, arena, inputs),
                                    is_contract ? affordable_rows(checker, arena) : 0);
    struct latput_error ignored;

    if (!goes_on(checker) || arena->is_spoilt || count == 0)
        return;
    struct latput_search *search = new_search(checker, arena, scope, LATPUT_EDGES, count);
    search->is_contract = is_contract;
    search->unpinned =
        checker->comparison->domains[LATPUT_RIVAL]->inputs->sizes & ~arena->guarded->inputs->sizes;
    if (scope == LATPUT_STATED) {
        search_edges(search);
        arena->is_spoilt = search->spoils_states;
    } else {
        /* Set-up may need the system, and the row is about to change. */
        latput_guarded_finish(arena->guarded);
        if (!arena->guarded->is_initialized) {
            latput_guarded_draw(arena->guarded, LATPUT_AS_TIMED, 0);
            latput_guarded_load(arena->guarded, &ignored);
        }
        note_sandbox(checker, arena,
                     latput_sandbox_wait(latput_sandbox_start(search_edges, search)));
    }
    take_verdict(checker, arena);
}

/* The first few also show what an input costs. Their median leaves out a cold start. */
static void check_as_timed(struct checker *checker, struct arena *arena)
{
    enum { TIMED = 9 };
    struct latput_search *search = new_search(checker, arena, LATPUT_STATED, LATPUT_AS_TIMED, 0);
    double seconds[TIMED], total = 0;

    for (; !search->is_over && search->first < TIMED &&
           (search->first < LATPUT_FEWEST_INPUTS || total < LATPUT_SLOW_INPUT_SECONDS);
         search->first++) {
        double start = latput_seconds_on(CLOCK_THREAD_CPUTIME_ID);
        latput_guarded_draw(arena->guarded, LATPUT_AS_TIMED, search->first);
        latput_search_try(search);
        total += seconds[search->first] = latput_seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
    }
    /* Code that has failed already has had no time to warm up. */
    search->input_seconds = checker->input_seconds =
        search->is_over ? arena->guarded->seconds : latput_quantile(seconds, search->first, 0.25);
    search->tries = affordable(checker, arena, LATPUT_EDGE_INPUTS);
    /* Even the same input is worth many calls, since the function may have a state. */
    search->count = latput_max(affordable(checker, arena, LATPUT_DRAWN_INPUTS),
                               affordable_rows(checker, arena));
    latput_search_all(search);
    latput_search_end(search);
    arena->is_spoilt = search->spoils_states;
    take_verdict(checker, arena);
}

static bool has_edges(const struct latput_inputs *inputs)
{
    return inputs->buffer_count > 0 || latput_rows_vary(inputs, true);
}

static void check_contract(struct checker *checker, bool is_advisory)
{
    const struct latput_comparison *comparison = checker->comparison;
    const struct latput_domain *domains = comparison->domains[LATPUT_RIVAL];
    size_t sections = 0;

    for (size_t i = 1; i < comparison->domain_count; i++)
        sections += domains[i].is_advisory == is_advisory;
    for (size_t i = 1; i < comparison->domain_count && goes_on(checker); i++) {
        const size_t share = (is_advisory ? LATPUT_UNSTATED_INPUTS : LATPUT_CONTRACT_INPUTS) /
                             latput_max(sections, 1);
        if (domains[i].is_advisory != is_advisory ||
            (is_advisory && *comparison->findings->warnings[LATPUT_OUTSIDE_WARNING]))
            continue;
        struct arena *arena = open_arena(checker, i);
        if (arena)
            check_edges(checker, arena, is_advisory ? LATPUT_OUTSIDE : LATPUT_STATED,
                        has_edges(domains[i].inputs) ? share : 16, true);
        close_arena(arena);
    }
}

static void check_widened(struct checker *checker, struct arena *arena, int which, size_t inputs)
{
    const struct latput_inputs *own = arena->guarded->inputs;
    struct latput_widened widened;

    if (!latput_widen(&widened, arena->guarded->signature, own, which))
        return;
    latput_guarded_adopt(arena->guarded, &widened.inputs);
    check_edges(checker, arena,
                which == LATPUT_DEFAULT_SIZES  ? LATPUT_UNSTATED_SIZES
                : which == LATPUT_ALL_DEFAULTS ? LATPUT_UNSTATED
                                               : LATPUT_OUTSIDE,
                inputs, false);
    latput_guarded_adopt(arena->guarded, own);
    latput_widened_free(&widened);
}

static void check_beyond(struct checker *checker, struct arena *arena)
{
    const struct latput_comparison *comparison = checker->comparison;
    const struct latput_inputs *inputs = arena->guarded->inputs;
    const size_t parts = inputs->source_count + inputs->buffer_count;
    const char *warning = comparison->findings->warnings[LATPUT_OUTSIDE_WARNING];

    /* A contract says all that there is to say. */
    for (int which = LATPUT_DEFAULT_SIZES;
         comparison->domain_count == 1 && which <= LATPUT_ALL_DEFAULTS; which++)
        check_widened(checker, arena, which, LATPUT_UNSTATED_INPUTS);
    if (checker->verdict != LATPUT_PASSED || !comparison->options->looks_outside)
        return;
    check_contract(checker, true);
    for (size_t i = 0; comparison->domain_count == 1 && i < parts && !*warning; i++)
        check_widened(checker, arena, (int)i, LATPUT_OUTSIDE_INPUTS / parts);
}

/* The worst inputs that it finds are reported like any others. */
static void check_exhaustively(struct checker *checker, struct arena *arena)
{
    const struct latput_comparison *comparison = checker->comparison;
    struct latput_exhaustion found;

    latput_guarded_finish(arena->guarded);
    if (!latput_exhaust(&arena->pair, comparison->domains[LATPUT_RIVAL], comparison->domain_count,
                        &found, comparison->error)) {
        checker->verdict = LATPUT_INPUT_FAILED;
        return;
    }
    for (int is_outside = 0; is_outside < 2 && checker->verdict == LATPUT_PASSED; is_outside++) {
        struct latput_search *search = new_search(
            checker, arena, is_outside ? LATPUT_OUTSIDE : LATPUT_STATED, LATPUT_EDGES, 1);
        if (found.ulps[is_outside] == 0)
            continue;
        search->is_contract = true;

        latput_guarded_draw(arena->guarded, LATPUT_EDGES, 0);
        latput_exhaustion_row(arena->guarded, found.inputs[is_outside]);
        latput_search_try(search);
        latput_search_end(search);
        take_verdict(checker, arena);
    }
    if (checker->verdict == LATPUT_PASSED &&
        found.ulps[false] > comparison->options->tolerance.ulps) {
        checker->verdict = LATPUT_FUNCTION_FAILED;
        latput_fail(comparison->error,
                    "wrong result on input number %#x of all, but not when that is tried again",
                    found.inputs[false]);
    }
    if (checker->verdict == LATPUT_PASSED && found.count == 0) {
        checker->verdict = LATPUT_INPUT_FAILED;
        latput_fail(comparison->error, "--exhaustive takes no function that makes system calls");
    }
    if (found.left_out > 0)
        snprintf(comparison->findings->warnings[LATPUT_INCOMPLETE_WARNING], LATPUT_MAX_TEXT,
                 "--exhaustive left out %.0f inputs, on which the baseline crashes, hangs or makes "
                 "a system call",
                 found.left_out);
    comparison->findings->compared_inputs = found.count;
    comparison->findings->is_exhaustive = checker->verdict == LATPUT_PASSED && found.left_out == 0;
}

static void note_unseen(const struct latput_pair *pair, char warning[LATPUT_MAX_TEXT])
{
    const struct latput_signature *signature = pair->guarded->signature;
    const struct latput_inputs *inputs = pair->guarded->inputs;
    bool has_output = signature->result->size > 0 && !signature->result_is_ignored;

    for (size_t i = 0; i < inputs->buffer_count; i++)
        has_output |= inputs->buffers[i].role != LATPUT_IN && !inputs->buffers[i].is_scratch;
    if (inputs->unseen)
        latput_append(warning, LATPUT_MAX_TEXT,
                      "what '%.60s' points to is not compared; if that is an output, make it a "
                      "buffer() or a state()",
                      inputs->unseen);
    else if (!has_output)
        latput_append(warning, LATPUT_MAX_TEXT, "it has no output, so nothing was compared");
    else if (pair->addresses.kind == LATPUT_FRESH && !signature->result_is_string)
        latput_append(warning, LATPUT_MAX_TEXT,
                      "it gives fresh pointers, and what they lead to is not compared%s",
                      signature->result_pointee ? " beyond the result's first value" : "");
}

enum latput_verdict latput_compare(const struct latput_comparison *comparison)
{
    struct checker checker = {comparison, latput_shared_memory(sizeof *checker.search)};
    struct arena *arena = checker.search ? open_arena(&checker, 0) : NULL;

    if (!checker.search)
        return latput_fail(comparison->error, "out of memory"), LATPUT_INPUT_FAILED;
    if (arena && comparison->options->is_exhaustive &&
        !latput_can_exhaust(arena->guarded, comparison->error))
        checker.verdict = LATPUT_INPUT_FAILED;
    if (checker.verdict == LATPUT_PASSED) {
        check_as_timed(&checker, arena);
        check_contract(&checker, false);
        if (has_edges(arena->guarded->inputs))
            check_edges(&checker, arena, LATPUT_STATED, LATPUT_EDGE_INPUTS, false);
        check_beyond(&checker, arena);
    }
    if (checker.verdict == LATPUT_PASSED && comparison->options->is_exhaustive)
        check_exhaustively(&checker, arena);
    if (arena && checker.verdict == LATPUT_PASSED)
        note_unseen(&arena->pair, comparison->findings->warnings[LATPUT_UNSEEN_WARNING]);
    close_arena(arena);
    latput_watch_stop();
    munmap(checker.search, sizeof *checker.search);
    return checker.verdict;
}
