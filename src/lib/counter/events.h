/* Event names, and counting one event over a run of a loop. */
#pragma once

#include "lib/counter/perf.h"

/* Encodes a name that is neither generic nor raw. */
typedef bool latput_encoder(const char *name, struct latput_event *event,
                            struct latput_error *error);

/* The encoder that asks libpfm4. Only programs that name it need that library. */
latput_encoder latput_pfm_encode;

struct latput_events {
    struct latput_event list[LATPUT_MAX_EVENTS];
    size_t count;
};

/* Knows perf's generic names and raw codes (r01c2). */
bool latput_event_generic(const char *name, struct latput_event *event);

/* The generic names in turn; NULL past the last. */
const char *latput_event_generic_name(size_t index);

bool latput_event_is_cycles(const struct latput_event *event);
bool latput_event_is_instructions(const struct latput_event *event);

/* Adds EVENT, and proves that it counts at PLACE. It is encoded from its name if that is generic,
 * or if there is an ENCODER. */
bool latput_events_add(struct latput_events *events, const struct latput_event *event,
                       latput_encoder *encoder, const struct latput_place *place,
                       struct latput_error *error);

/* An open event. One is open at a time, so none is ever multiplexed. */
struct latput_tally {
    const struct latput_event *event;
    struct latput_perf perf;
};

bool latput_tally_open(struct latput_tally *tally, const struct latput_event *event,
                       const struct latput_place *place, struct latput_error *error);

/* Events in ITERATIONS of LOOP beyond those in none; NAN if the counter was lost. */
double latput_tally_count(const struct latput_tally *tally, latput_loop *loop, size_t iterations,
                          void *data);

/* False if the counter was lost on the way. */
bool latput_tally_close(struct latput_tally *tally, struct latput_error *error);
