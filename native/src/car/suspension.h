// Four wheels that slide up and down the body on springs, dampers, anti-roll bars and stops.
#pragma once

#include "bristle.h"
#include "math/lanes.h"

static const float OVERTRAVEL = 0.15f; // m past a stop at which metal meets metal

// N between each wheel and the body, given the ground's `lift` on the wheel. The dampers and stops are
// implicit, as they can be far stiffer than a light wheel could follow in one step.
INLINE Lanes suspension_force(const BrSuspension *suspension, const BrSuspensionState *state, Lanes lift) {
    Lanes travel = state->travel;
    Lanes spring =
        suspension->preload + suspension->spring * travel + suspension->anti_roll * (travel - travel.yxwz);
    Lanes damper = choose(state->travel_rate > 0, suspension->bump, suspension->rebound);
    Mask stopped = (travel > suspension->bump_stop) | (travel < suspension->droop_stop);
    if (RARELY(any(stopped))) {
        Lanes past = travel - clamp(travel, suspension->droop_stop, suspension->bump_stop);
        spring += suspension->stop_spring * past;
        damper += where(stopped, suspension->stop_spring * STEP) + suspension->stop_damper * magnitude(past);
    }
    Lanes share = lesser(damper * STEP / (suspension->mass + damper * STEP), suspension->most_share);
    Lanes resisted =
        suspension->mass * (state->travel_rate * (1 / STEP) - state->mount_acceleration) - spring;
    return spring + (resisted + lift) * share;
}

// `force` is what is left on each wheel, and `mount_acceleration` the body's above it.
INLINE void move_suspension(const BrSuspension *suspension, BrSuspensionState *state, Lanes force,
                            Lanes mount_acceleration) {
    state->mount_acceleration = mount_acceleration;
    state->travel_rate += (force * suspension->inverse_mass - mount_acceleration) * STEP;
    state->travel += state->travel_rate * STEP;
    Lanes low = suspension->droop_stop - OVERTRAVEL, high = suspension->bump_stop + OVERTRAVEL;
    Mask free = (state->travel > low) & (state->travel < high);
    if (RARELY(!all(free))) {
        state->travel = clamp(state->travel, low, high);
        state->travel_rate = where(free, state->travel_rate);
    }
}
