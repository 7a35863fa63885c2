/* The suite's functions, in the order of suite.ini. */
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include <stddef.h>
#include <stdint.h>

/* arguments.c */
uint64_t mix_six(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f);
uint64_t mix_ten(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g,
                 uint64_t h, uint64_t i, uint64_t j);
double mix_doubles(double a, double b, double c, double d, double e, double f, double g, double h);
double mix_kinds(uint32_t a, double x, uint8_t b, float y, uint64_t c, double z);

/* structs.c */
struct point {
    double x, y;
};
struct pair {
    uint64_t slow, fast;
};
struct record {
    uint64_t id, digest, size, flags;
};
struct point struct_rotate(struct point point, struct point turn);
struct pair struct_pair(struct pair pair);
uint64_t struct_passed(struct record record);
struct record struct_returned(uint64_t id);

/* limbs.c */
void limbs_multiply(uint64_t *out, const uint64_t *a, const uint64_t *b);
void limbs_square(uint64_t *out, const uint64_t *a);
void limbs_add(uint64_t *out, const uint64_t *a, const uint64_t *b);
void limbs_scale(uint64_t *out, const uint64_t *a, const uint64_t *factor);

/* in_place.c */
void in_place_word(uint64_t *word);
void in_place_permute(uint64_t *block);
void in_place_sums(uint32_t *values);

/* state.c */
struct hash {
    uint64_t lanes[2], bytes;
};
struct writer {
    uint64_t used, checksum, words[128];
};
struct reader {
    uint64_t left, bits;
};
uint64_t state_generator(uint64_t *state);
uint64_t state_slow_output(uint64_t *state);
void hash_start(struct hash *hash);
void state_hash(struct hash *hash, const uint64_t *block);
void state_writer(struct writer *writer, uint64_t word);
void state_reader(struct reader *reader);

/* periodic.c */
uint64_t period_16(uint64_t x);
uint64_t period_256(uint64_t x);
uint64_t period_1000(uint64_t x);
uint64_t period_4096(uint64_t x);
uint64_t period_65536(uint64_t x);

/* tables.c */
void build_table(size_t bytes);
uint32_t table_16k(uint32_t index);
uint32_t table_256k(uint32_t index);
uint32_t table_4m(uint32_t index);
uint32_t table_64m(uint32_t index);
uint32_t table_256m(uint32_t index);

/* memos.c */
uint32_t memo_hit(uint32_t key);
uint32_t memo_miss(uint32_t key);
uint32_t memo_mixed(uint32_t key);

/* branches.c */
uint64_t branch_bytes(const uint8_t *bytes, size_t n);
uint64_t branch_varints(const uint8_t *bytes);
void sort_insertion(uint32_t *values, size_t n);

/* stores.c */
void store_fill(uint64_t *out, uint64_t word);
void store_copy(uint64_t *out, const uint64_t *in);
void store_scale(float *out, const float *in, float factor);

/* long_calls.c */
uint64_t long_power(uint64_t x);
double long_orbit(double x);
uint64_t long_stretch(uint64_t key);

/* system_calls.c */
void open_null_device(void);
long system_identity(void);
long system_write(const uint8_t *bytes);

/* known.c: for other parts of the benchmark than the suite. */
#define EACH_PERIOD(DO) \
    DO(16) DO(64) DO(100) DO(256) DO(1024) DO(3000) DO(4096) DO(16384) DO(50000) DO(65536)
#define DECLARE_EVERY(PERIOD) uint64_t every_##PERIOD(uint64_t x);
EACH_PERIOD(DECLARE_EVERY)
uint64_t port_bound(uint64_t x);
uint32_t branch_on_bit(uint32_t x);
uint64_t sum_bytes(const uint8_t *bytes, size_t n);

#endif
