/* Held out: many arguments, and structs by value. */
#include "functions.h"
#include "work.h"

/* A Bezier curve of degree five, by de Casteljau. Equal points give their own value back. */
double held_bezier(double p0, double p1, double p2, double p3, double p4, double p5, double t)
{
    double p[] = {p0, p1, p2, p3, p4, p5};
#pragma GCC unroll 5
    for (int degree = 5; degree > 0; degree--) {
#pragma GCC unroll 5
        for (int i = 0; i < degree; i++)
            p[i] += (p[i + 1] - p[i]) * t;
    }
    return p[0];
}

static inline __attribute__((always_inline)) void sip_rounds(uint64_t *v, int count)
{
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rotate_left(v[1], 13) ^ v[0];
        v[3] = rotate_left(v[3], 16) ^ v[2];
        v[2] += v[1];
        v[0] = rotate_left(v[0], 32) + v[3];
        v[1] = rotate_left(v[1], 17) ^ v[2];
        v[3] = rotate_left(v[3], 21) ^ v[0];
        v[2] = rotate_left(v[2], 32);
    }
}

/* A keyed hash of an IPv6 flow, made of SipHash's rounds. The stack's arguments are needed last. */
uint64_t held_flow_hash(uint64_t key0, uint64_t key1, uint64_t from_high, uint64_t from_low,
                        uint64_t to_high, uint64_t to_low, uint64_t ports, uint32_t label,
                        uint8_t protocol)
{
    uint64_t v[] = {key0 ^ 0x736f6d6570736575, key1 ^ 0x646f72616e646f6d, key0 ^ 0x6c7967656e657261,
                    key1 ^ 0x7465646279746573};
    uint64_t words[] = {from_high, from_low, to_high,
                        to_low,    ports,    (uint64_t)label << 8 | protocol};
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        v[3] ^= words[i];
        sip_rounds(v, 4);
        v[0] ^= words[i];
    }
    v[2] ^= 0xff;
    sip_rounds(v, 8);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

/* Four steps of a fixed turn, each pulled towards unit length. Every field needs all the others. */
struct quaternion held_attitude(struct quaternion q)
{
    const struct quaternion by = {0.98f, 0.1f, 0.14f, 0.1f};
    for (int step = 0; step < 4; step++) {
        float scale = 2 / (1 + (q.w * q.w + q.x * q.x) + (q.y * q.y + q.z * q.z));
        q = (struct quaternion){scale * (q.w * by.w - q.x * by.x - q.y * by.y - q.z * by.z),
                                scale * (q.w * by.x + q.x * by.w + q.y * by.z - q.z * by.y),
                                scale * (q.w * by.y - q.x * by.z + q.y * by.w + q.z * by.x),
                                scale * (q.w * by.z + q.x * by.y - q.y * by.x + q.z * by.w)};
    }
    return q;
}

/* The Gregorian date of a Unix time, without a branch. Years start in March until the last step. */
struct date held_date(uint64_t seconds)
{
    uint64_t days = seconds / 86400 + 719468;
    uint32_t in_era = days % 146097;
    uint32_t year = (in_era - in_era / 1460 + in_era / 36524 - in_era / 146096) / 365;
    uint32_t in_year = in_era - (365 * year + year / 4 - year / 100);
    uint32_t month = (5 * in_year + 2) / 153, wraps = hidden(month >= 10);
    return (struct date){days / 146097 * 400 + year + wraps, month + 3 - 12 * wraps,
                         in_year - (153 * month + 2) / 5 + 1};
}
