/* cc -O2 library.c $(pkg-config --cflags --libs latput) -lm */
#include <latput.h>
#include <math.h>
#include <stdio.h>

LATPUT_FUNCTION(timed_expf, expf, float, *row);

int main(void)
{
    float inputs[1000];
    struct latput_result result;

    for (int i = 0; i < 1000; i++)
        inputs[i] = (float)i / 50 - 10;
    if (!latput_time_function(&timed_expf, inputs, 1000, NULL, &result)) {
        fprintf(stderr, "%s\n", result.error.text);
        return 1;
    }
    printf("latency %.2f cycles (%.2f to %.2f), reciprocal throughput %.2f\n",
           result.latency.cycles, result.latency.low, result.latency.high,
           result.throughput.cycles);
    return 0;
}
