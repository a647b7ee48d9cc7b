// The lap timer, which alone decides when a lap begins, counts or is void.
//
// A lap begins when the car drives over the start line. From then on a tally holds the furthest point
// reached, and how much of the route up to there was skipped. Ground that is driven twice adds nothing, so
// what is not skipped has been driven once and in order. The lap counts if the car drives over the finish
// with less than MOST_SKIPPED of the route skipped. The tally from before the latest short cut is kept too,
// so that a car which goes back, or is reset, can still drive what it left out.
#pragma once

#include "ground/tables.h"

static const float MOST_SKIPPED = 0.05f; // share of a route
static const float LONGEST_STEP = 5;     // m: a longer move along the route is a jump, and crosses no line

void time_any_move(const BrWorld *world, BrGroundState *memory, int64_t step, float most_driven);

// Takes the timer up to the car's progress at `step`. No more than `most_driven` m of that move was driven.
INLINE void time_lap(const BrWorld *world, BrGroundState *memory, int64_t step, float most_driven) {
    BrLapTimer *timer = &memory->timer;
    float to = memory->progress, gain = to - timer->progress;
    if (gain > 0 && gain < lesser1(most_driven, LONGEST_STEP) && to < timer->clear_until && !timer->reset)
        timer->progress = timer->tally.reached = timer->before_cut.reached = to;
    else
        time_any_move(world, memory, step, most_driven);
}

INLINE float lap_time(const BrLapTimer *timer, double t) {
    return timer->sector ? (float)(t - timer->began) : 0;
}
