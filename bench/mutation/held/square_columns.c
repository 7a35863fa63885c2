#include "../helpers.h"

void square_columns(uint64_t *z, const uint64_t *x)
{
    uint128_t sum = 0;
    for (int column = 0; column < 7; column++) {
        uint64_t over = 0;
        for (int i = column > 3 ? column - 3 : 0; 2 * i <= column; i++) {
            uint128_t product = (uint128_t)x[i] * x[column - i];
            if (2 * i < column) {
                over += product >> 127;
                product <<= 1;
            }
            sum += product;
            over += sum < product;
        }
        z[column] = sum;
        sum = sum >> 64 | (uint128_t)over << 64;
    }
    z[7] = sum;
}
