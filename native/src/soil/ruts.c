#include "soil/ruts.h"

void br_read_ruts(const BrSimulation *sim, int32_t x, int32_t y, int32_t size, float *depths) {
    for (int32_t row = 0; row < size; row++)
        for (int32_t column = 0; column < size; column++)
            *depths++ = rut_depth(sim, (Cell){x + column, y + row});
}
