#include "bristle.h"

void br_ground_spots(const BrWorld *world, BrSpot *spots, int64_t count) {
    BrLanes up = world->normal;
    for (BrSpot *spot = spots; spot < spots + count; spot++) {
        spot->z = -(spot->x * (double)up.x + spot->y * (double)up.y) / (double)up.z;
        spot->normal[0] = up.x, spot->normal[1] = up.y, spot->normal[2] = up.z;
    }
}
