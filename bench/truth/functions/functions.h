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

/* held_values.c */
struct quaternion {
    float w, x, y, z;
};
struct date {
    uint32_t year;
    uint16_t month, day;
};
double held_bezier(double p0, double p1, double p2, double p3, double p4, double p5, double t);
uint64_t held_flow_hash(uint64_t key0, uint64_t key1, uint64_t from_high, uint64_t from_low,
                        uint64_t to_high, uint64_t to_low, uint64_t ports, uint32_t label,
                        uint8_t protocol);
struct quaternion held_attitude(struct quaternion q);
struct date held_date(uint64_t seconds);

/* held_arithmetic.c */
void held_field_multiply(uint64_t *out, const uint64_t *a, const uint64_t *b);
void held_field_square(uint64_t *out, const uint64_t *a);
void held_transform(int32_t *values);

/* held_state.c */
enum { POOL_WORDS = 120, SKETCH_ROWS = 8, SKETCH_COLUMNS = 512, SKETCH_PERIOD = 6000 };
struct authenticator {
    uint64_t key[2], sum[3];
};
struct pool {
    uint32_t seed[16], halves[2 * POOL_WORDS];
    uint64_t left;
};
struct sketch {
    uint64_t context;
    uint32_t counts[SKETCH_ROWS * SKETCH_COLUMNS], added;
};
void held_chacha(uint32_t *block);
double held_xoshiro(uint64_t *state);
void authenticator_start(struct authenticator *mac);
void held_authenticate(struct authenticator *mac, const uint64_t *blocks);
uint64_t held_pool_draw(struct pool *pool);
void held_sketch_add(struct sketch *sketch, uint64_t key);

/* held_tables.c */
enum { MAP_KEYS = 2730 };
void build_slices(void);
uint32_t held_crc(const uint8_t *bytes, size_t n);
void build_bounds(void);
uint32_t held_search(uint32_t key);
void build_filter(void);
uint32_t held_bloom(uint32_t key);
void build_map(void);
uint32_t held_map_join(const uint32_t *keys);
uint32_t held_inverse(uint32_t key);

/* held_buffers.c */
size_t held_quoted_length(const uint8_t *bytes, size_t n);
void held_quicksort(uint64_t *keys, size_t n);
uint32_t held_edit_distance(const uint8_t *a, const uint8_t *b);

/* held_system.c */
enum { JOURNAL_LINES = 372, LINE_BYTES = 11 };
struct journal {
    uint64_t used, hash;
    char text[JOURNAL_LINES * LINE_BYTES];
};
void open_zero_device(void);
void held_journal_add(struct journal *journal, uint32_t number);
long held_read(uint8_t *bytes, size_t n);

/* known.c: for other parts of the benchmark than the suite. */
#define EACH_PERIOD(DO) \
    DO(16) DO(64) DO(100) DO(256) DO(1024) DO(3000) DO(4096) DO(16384) DO(50000) DO(65536)
#define DECLARE_EVERY(PERIOD) uint64_t every_##PERIOD(uint64_t x);
EACH_PERIOD(DECLARE_EVERY)
uint64_t port_bound(uint64_t x);
uint32_t branch_on_bit(uint32_t x);
uint64_t sum_bytes(const uint8_t *bytes, size_t n);

#endif
