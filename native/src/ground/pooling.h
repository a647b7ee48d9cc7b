// How much rain water the ground holds, against level ground.
#pragma once

// A slope sheds all but a film, and has lost half of the rest by a fall of 0.5 %. A hollow, by `dip` from 0
// to 1, collects from around it and holds its water to a steeper fall.
//
// A macro, since the land takes it in lanes at each step, and a road in doubles when it is built.
#define POOLING(slope_squared, dip)                                                                          \
    (0.19 + (0.81 + 1.7 * (dip)) * (1 / (1 + SQUARED((slope_squared) / SQUARED(0.005 + 0.02 * (dip))))))
#define SQUARED(x) ((x) * (x))
