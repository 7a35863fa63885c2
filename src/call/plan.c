#include "call/plan.h"

#include "arch.h"

#include <math.h>

size_t latput_plan_frame_bytes(const struct latput_plan *plan)
{
    size_t alignment = 8;
    for (size_t i = 0; i < plan->convention.slot_count; i++)
        alignment = latput_max(alignment, plan->convention.slots[i].bytes);
    return latput_round_up(plan->convention.frame_bytes + plan->output_count * sizeof(void *),
                           alignment);
}

/* Each register file gets a path of its own, since a link costs more when it crosses files and
 * only the link of the longest path may be subtracted. */
static void add_paths(struct latput_plan *plan, struct latput_origin origin, uint32_t chained)
{
    for (enum latput_file to = LATPUT_INTEGER; to <= LATPUT_STACK; to++) {
        struct latput_link link = {origin, to, chained, 0};
        if (plan->path_count < LATPUT_MAX_PATHS && latput_link_slot(&link, &plan->convention))
            plan->paths[plan->path_count++] = link;
    }
}

void latput_plan_paths(struct latput_plan *plan, uint32_t chained, bool from_result)
{
    const struct latput_convention *convention = &plan->convention;

    for (unsigned i = 0; i < plan->output_count; i++)
        add_paths(
            plan,
            (struct latput_origin){LATPUT_MEMORY, convention->frame_bytes + i * sizeof(void *)},
            chained);
    if (!from_result)
        return;
    for (unsigned i = 0; i < LATPUT_ARCH_VECTOR_RESULTS; i++) {
        if (convention->vector_results >> i & 1)
            add_paths(plan, (struct latput_origin){LATPUT_VECTOR, i}, chained);
        if (convention->integer_results >> i & 1)
            add_paths(plan, (struct latput_origin){LATPUT_INTEGER, i}, chained);
    }
    if (convention->x87_results)
        add_paths(plan, (struct latput_origin){LATPUT_X87, 0}, chained);
    for (size_t i = 0; convention->result_in_memory && i < convention->pointer_count; i++)
        if (convention->pointers[i].index == LATPUT_ARCH_RESULT_ADDRESS) {
            unsigned last_word = (convention->result_bytes - 1) / 8 * 8;
            add_paths(
                plan,
                (struct latput_origin){LATPUT_STACK, convention->pointers[i].offset + last_word},
                chained);
        }
}

struct latput_design latput_plan_design(const struct latput_plan *plan, int loop)
{
    struct latput_design design = {LATPUT_THE_FUNCTION};

    if (loop >= LATPUT_LOOP_LATENCY) {
        design.link = plan->paths[(loop - LATPUT_LOOP_LATENCY) / LATPUT_LOOPS_PER_PATH];
        loop = LATPUT_LOOP_LATENCY + (loop - LATPUT_LOOP_LATENCY) % LATPUT_LOOPS_PER_PATH;
    }
    /* About a tenth longer: enough to see, too little to bind a loop that was not bound. */
    if (loop == LATPUT_LOOP_LONGER || loop == LATPUT_LOOP_LONGER_LINK)
        design.link.delays = (unsigned)fmin(2 + plan->latency_cycles / 50, 32);
    if (loop == LATPUT_LOOP_FLOOR)
        design.callee = LATPUT_EMPTY_FUNCTION;
    if (loop == LATPUT_LOOP_BARE || loop == LATPUT_LOOP_LINK || loop == LATPUT_LOOP_LONGER_LINK)
        design.callee = LATPUT_NO_CALL;
    return design;
}

void latput_plan_refine(struct latput_plan *plan, const struct latput_round *round)
{
    plan->latency_cycles = plan->throughput_cycles = round->costs[LATPUT_LOOP_THROUGHPUT].cycles;
    for (size_t path = 0; path < plan->path_count; path++)
        plan->latency_cycles =
            fmax(plan->latency_cycles,
                 round->costs[LATPUT_LOOP_LATENCY + path * LATPUT_LOOPS_PER_PATH].cycles);
}

struct latput_schedule latput_plan_schedule(const struct latput_plan *plan, bool with_events)
{
    struct latput_schedule schedule = {.loops = LATPUT_LOOP_LATENCY +
                                                plan->path_count * LATPUT_LOOPS_PER_PATH};
    struct latput_recipe *recipe = schedule.recipes;

    *recipe = latput_recipe(LATPUT_THROUGHPUT, NULL, LATPUT_LOOP_THROUGHPUT);
    recipe->floor = LATPUT_LOOP_FLOOR;
    recipe++->bare = with_events ? LATPUT_LOOP_BARE : LATPUT_NO_LOOP;
    for (int path = 0; path < (int)plan->path_count; path++, recipe++) {
        int shift = path * LATPUT_LOOPS_PER_PATH;
        *recipe = latput_recipe(LATPUT_LATENCY, NULL, LATPUT_LOOP_LATENCY + shift);
        recipe->round_trip = latput_link_is_round_trip(&plan->paths[path]);
        recipe->unchained = LATPUT_LOOP_THROUGHPUT;
        recipe->link = LATPUT_LOOP_LINK + shift;
        recipe->longer = LATPUT_LOOP_LONGER + shift;
        recipe->longer_link = LATPUT_LOOP_LONGER_LINK + shift;
        recipe->floor = LATPUT_LOOP_FLOOR;
    }
    if (plan->surveyed) {
        *recipe++ = latput_recipe(LATPUT_EXTREME, NULL, LATPUT_LOOP_FASTEST);
        *recipe++ = latput_recipe(LATPUT_EXTREME, NULL, LATPUT_LOOP_SLOWEST);
    }
    schedule.figures = recipe - schedule.recipes;
    return schedule;
}

const char *latput_plan_no_latency(const struct latput_plan *plan, bool from_result)
{
    if (plan->output_count == 0 && (!from_result || plan->convention.result_bytes == 0))
        return "the function has no result and writes no argument, so there is nothing to wait for";
    return "the function has no argument that could wait for the result before";
}
