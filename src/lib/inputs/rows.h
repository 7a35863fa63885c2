/* An endless stream of rows of arguments. */
#pragma once

#include "lib/inputs/expression.h"
#include "lib/inputs/generator.h"

enum latput_order {
    LATPUT_INDEPENDENT,
    /* Shuffled blocks, each of which covers every listed row and every range evenly. The mean needs
     * far fewer calls so, but inputs recur less than by chance, which a cache would notice. */
    LATPUT_BALANCED,
    LATPUT_IN_ORDER,
};

struct latput_rows {
    const struct latput_inputs *inputs;
    size_t row_bytes;
    size_t listed; /* 0 if no source is a sequence */
    struct latput_generator *generators;
    uint64_t random;
    enum latput_order order;
    size_t next;     /* in the list, or in the block */
    uint32_t *block; /* a permutation, shuffled up to `next` */
    size_t block_length;
    uint64_t block_seed;
    size_t last_listed; /* of the row drawn last */
    struct latput_evaluator evaluator;
};

/* The rows are independent at first. */
bool latput_rows_open(struct latput_rows *rows, const struct latput_signature *signature,
                      const struct latput_inputs *inputs, uint64_t seed,
                      struct latput_error *error);
void latput_rows_close(struct latput_rows *rows);

/* From now on, blocks of about COUNT rows. */
bool latput_rows_balance(struct latput_rows *rows, size_t count, struct latput_error *error);

/* From now on, the listed rows in order, from number FIRST. */
void latput_rows_seek(struct latput_rows *rows, size_t first);

/* Writes COUNT rows, STRIDE apart. The second adds the expressions that need no buffer. */
void latput_rows_draw_sources(struct latput_rows *rows, size_t count, unsigned char *first,
                              size_t stride);
void latput_rows_draw(struct latput_rows *rows, size_t count, unsigned char *first, size_t stride);

size_t latput_listed_rows(const struct latput_inputs *inputs);

/* Whether any source gives more than one value. */
bool latput_rows_vary(const struct latput_inputs *inputs, bool apart_from_listed);

bool latput_inputs_check(const struct latput_inputs *inputs, struct latput_error *error);

/* Appends ", on input " and what the next one does, as far as there is anything to say. */
void latput_name_input(char text[LATPUT_MAX_TEXT], const struct latput_signature *signature,
                       const struct latput_inputs *inputs, const void *row, size_t listed_row);

/* Appends "x=0.5, n=3", and where the row was listed. */
void latput_row_describe(char text[LATPUT_MAX_TEXT], const struct latput_signature *signature,
                         const struct latput_inputs *inputs, const void *row, size_t listed_row);
