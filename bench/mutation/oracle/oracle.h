/* Decides whether a function keeps its contract. It shares no code with latput. */
#ifndef MUTATION_ORACLE_H
#define MUTATION_ORACLE_H

#include "../plain.h"

#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(array) ((array)[below(COUNT(array))])

/* Which part of the result register counts. */
enum result { NOTHING, SIGN, HALF_WORD, WORD, POINTER };

struct contract {
    const char *name;
    void *reference;
    enum result result;
    /* Tries one input, or a whole sweep. */
    void (*trial)(void);
    long trials;
};

/* Each ends with an entry that has no name. */
extern const struct contract string_contracts[], libm_contracts[], pixel_contracts[],
    limb_contracts[];

/* main.c */
extern const struct contract *contract;
extern void *candidate;
/* Set by each call, to show that the candidate does not hang. */
extern volatile int alive;
_Noreturn void differs(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* draw.c */
uint64_t any_word(void);
uint64_t below(uint64_t limit);
/* Runs of ones and zeros, which reach carries and ties. */
uint64_t patterned_word(void);
/* An int as the ABI may pass it, with junk in the upper half of its register. */
uint64_t with_junk(int value);
/* Chooses the bytes that follow: any, or a few that are extreme or close to each other. */
void new_alphabet(void);
uint8_t letter(void);
void fill(uint8_t *p, size_t n);

/* registers.c: what to call in place of the candidate. */
/* For up to five integers or pointers. */
void *entry_for_words(void);
/* For up to two floating-point values, and one integer or pointer. */
void *entry_for_floats(void);

/* memory.c */
void map_slots(void);
/* A buffer in one of three slots, often flush against the guard page on either side. */
void *place(int slot, size_t size, size_t alignment);
/* Calls the reference and the candidate, and compares their results and all memory. */
void try_call(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e);

#endif
