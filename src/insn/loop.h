/* Assembly loops around one form: registers, starting values, links and dependency breakers. */
#pragma once

#include "build/loops.h"
#include "insn/form.h"

/* The loops of one assembly file, and the constants and helpers that they share. */
typedef struct {
    GString *shared;
    GHashTable *defined; /* symbols in `shared` */
    guint loop_count;
    gboolean with_bare_loops; /* for subtracting events */
} LoopWriter;

void loop_writer_init(LoopWriter *writer);
void loop_writer_clear(LoopWriter *writer);

/* Operands by index; both LOOP_MEMORY for the path through an updated memory operand. */
enum { LOOP_MEMORY = -1 };
typedef struct {
    int source, destination;
} Path;

/* Each appends loops to OUT and returns a figure that lacks only its role and name. */
struct loop_figure loop_write_throughput(LoopWriter *writer, GString *out, const Form *form,
                                         enum value_set values);
struct loop_figure loop_write_chain(LoopWriter *writer, GString *out, const Form *form, Path path,
                                    enum value_set values);

/* Whether PATH can only be timed together with a way back from another register file. */
gboolean path_is_round_trip(const Form *form, Path path);

/* How many instructions the throughput loop adds to each instance to keep them independent. */
guint loop_breaker_count(const Form *form);
