/* A function's inputs for one round, with their buffers, packed into frames. */
#pragma once

#include "worker/board.h"

struct arena {
    unsigned char *mapping;
    size_t mapped_bytes;
    size_t ring_bytes; /* rows share this much in turn; 0 if each has its own memory */
};

struct pool {
    const struct latput_job *job;
    struct latput_function function;
    struct latput_bench bench;
    bool cold;
    size_t count;
    unsigned char *rows, *frames;
    size_t *sizes; /* of each row's buffers */
    struct arena arenas[LATPUT_MAX_BUFFERS];
    uint64_t random;
};

struct latput_function latput_function_of(const struct latput_job *job);

/* How rows will be supplied, from a look at the first. */
bool latput_supply_of(const struct latput_job *job, bool cold, struct latput_supply *supply,
                      struct latput_error *error);

/* Readies POOL's bench for the plan and supply in POST. Errors go there too. */
bool latput_pool_open(struct pool *pool, const struct latput_job *job, struct post *post,
                      const struct board *board, bool cold);

/* Draws that many rows, and adds the extremes. Once only. */
bool latput_pool_fill(struct pool *pool, size_t drawn, uint64_t seed, struct post *post);
void latput_pool_close(struct pool *pool);
