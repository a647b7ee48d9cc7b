// The steady force of tyres whose law comes from a file.
#pragma once

#include "bristle/laws.h"
#include "math/lanes.h"

// A tyre rolling forwards on the left of the car; the caller mirrors it for reverse and for the right.
typedef struct {
    Lanes ratio;   // (roll speed - speed) / speed
    Lanes tangent; // of the slip angle; a positive one gives a negative fy
    Lanes load;    // N, at least 1
    Lanes camber;  // rad about x: positive leans the top to the right, towards the car
    Lanes speed;   // m/s along the wheel, never negative
    Lanes offsets; // share of the law's shifts that applies: 0 at rest, 1 from 3 m/s
    Lanes patch;   // m, half the patch's length, for a law that takes the brush's trail
} Slip;

typedef struct {
    Lanes fx, fy, mz;
} Force;

// Dry, unworn, at the best temperature and pressure. Finite in every lane, brush lanes included.
INLINE Force file_law(const BrFileLaws *laws, const Slip *slip) {
    (void)laws, (void)slip;
    return (Force){};
}
