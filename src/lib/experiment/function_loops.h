/* A function's loops, as tasks for the sampler. */
#pragma once

#include "lib/experiment/function_plan.h"

/* A function with its inputs, for one step. */
struct latput_subject {
    const struct latput_step_context *context;
    const struct latput_function_job *job;
    struct latput_function_plan *plan;
    struct latput_error *error;
    const void *function;
    struct latput_frames frames;
    struct latput_code_buffer code; /* holds the loop that was built last */
    uint64_t random;
};

/* FILE receives the path of a shared library that holds it. NULL on failure. */
const void *latput_find_function(const struct latput_target *target, char *file,
                                 const struct latput_step_context *context);

bool latput_subject_open(struct latput_subject *subject, const struct latput_step_context *context);
void latput_subject_close(struct latput_subject *subject);

struct latput_call_task {
    struct latput_task task;
    struct latput_subject *subject;
    struct latput_design design;
    struct latput_layout layout;
    latput_loop *loop;
    bool keeps_order;
    unsigned copies; /* of the loop, for a trace */
    size_t row;      /* where one listed row is repeated */
};

/* Builds LOOP, one of those of the throughput or of the first path, for PATH. Its rows are
 * independent, and its runs not yet sized. */
bool latput_call_task(struct latput_call_task *task, struct latput_subject *subject,
                      enum latput_function_loop loop, const struct latput_path *path);

/* Whether the link alone is timed around one multiplication. Some cores take a cycle or two between
 * their bitwise and their floating-point units, which the real loop pays and a bare link does not.
 */
bool latput_link_crosses_units(const struct latput_path *path, const struct latput_call *call,
                               const struct latput_signature *signature);

/* The step that takes one round. */
latput_step_function latput_sample_function;
