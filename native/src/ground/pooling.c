#include "ground/pooling.h"
#include "bristle.h"

void br_pooling_on_slopes(double *slopes_squared, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        slopes_squared[i] = POOLING(slopes_squared[i], 0);
}
