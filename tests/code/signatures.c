/* One function for each kind of signature. Each aborts unless its arguments arrive intact, and
 * spends WORK dependent steps between an argument and its result. */
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

enum { WORK = 200 };

/* Out of the compiler's sight, or it would go on with the constant in place of the argument. */
static inline void expect(int condition)
{
    __asm__ volatile("" : "+r"(condition));
    if (!condition)
        abort();
}

static inline long delayed(long value)
{
    long step = 1;
    __asm__("" : "+r"(step));
#pragma GCC unroll 200
    for (int i = 0; i < WORK; i++) {
        value += step;
        __asm__("" : "+r"(value));
    }
    return value - WORK;
}

struct pair {
    float first, second;
};

struct mixed {
    double real;
    int whole;
};

struct large {
    long items[5];
};

int narrow(signed char a, unsigned short b, _Bool c)
{
    expect((a == -5) & (b == 60000) & (c));
    return (int)delayed(a);
}

const char *pointer(const char *text)
{
    expect((text[0] == 'o') & (text[1] == 'k'));
    return (const char *)delayed((long)text);
}

float mixed_types(int n, float x, double y)
{
    expect((n == 3) & (x == 1.5F) & (y == -2.25));
    return (float)delayed((long)x);
}

long double extended(long double x)
{
    expect(x == 1.25L);
    return (long double)delayed((long)(double)x);
}

long many(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j)
{
    expect((a + b + c + d + e + f + g + h == 36) & (i == 9) & (j == 10));
    return delayed(j);
}

double variadic(int count, ...)
{
    va_list values;
    va_start(values, count);
    double x = va_arg(values, double);
    long n = va_arg(values, long);
    va_end(values);
    expect((count == 2) & (x == 0.5) & (n == 7));
    return (double)delayed(n);
}

void outputs(long n, long *quick, long *slow)
{
    *quick = n;
    *slow = delayed(n);
}

struct pair by_pair(struct pair p)
{
    expect((p.first == 1) & (p.second >= 2) & (p.second <= 3));
    return (struct pair){(float)delayed((long)p.second), p.first};
}

struct mixed by_mixed(struct mixed m)
{
    expect((m.real == 2.5) & (m.whole == 4));
    return (struct mixed){m.real, (int)delayed(m.whole)};
}

struct large by_large(struct large l)
{
    expect((l.items[0] == 1) & (l.items[4] == 5));
    l.items[4] = delayed(l.items[4]);
    return l;
}

double _Complex by_complex(double _Complex z)
{
    expect((__real__ z >= 1) & (__imag__ z >= 1) & (__imag__ z <= 2));
    __imag__ z = (double)delayed((long)__imag__ z);
    return z;
}

/* Returns infinity, which an arithmetic link would turn into NaN arguments. */
double infinite(double x)
{
    expect((x >= 1) & (x <= 2));
    return (double)delayed((long)x) * __builtin_inf();
}

void no_result(long n)
{
    expect(delayed(n) == n);
}
