/* From instruction forms to jobs: which paths a form has, and which figures they give. */
#pragma once

#include "insn/loop.h"

enum detail {
    DETAIL_BRIEF, /* the paths that make the latency, and load latencies into general registers */
    DETAIL_FULL,
};

typedef struct {
    LoopWriter writer;
    enum detail detail;
    GPtrArray *jobs;
} Planner;

void planner_init(Planner *planner, enum detail detail);
void planner_clear(Planner *planner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planner, planner_clear)

/* Adds a job, whose result will be called NAME. */
void planner_add(Planner *planner, const Form *form, const char *name);

gboolean planner_queue(Planner *planner, Session *session, GError **error);
