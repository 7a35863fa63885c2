/* A rival for pow that costs the same, and has an address of its own. */
#include <math.h>

double forward_pow(double x, double y)
{
    return pow(x, y);
}
