#pragma once

#include "bristle.h"
#include "math/lanes.h"

static const float MOST_RIM_TORQUE = 8; // N m
static const float MOST_STEER = 1.3f;   // rad

// The inner wheel turns further than the outer, and rubber mountings give way to side force.
INLINE Lanes steer_angles(const BrSteering *steering, float steer, Lanes side_force) {
    Lanes angle = steering->lock * steer;
    return lesser(angle + steering->ackermann * square(angle), MOST_STEER) +
           (steering->toe - steering->compliance * side_force);
}

// N m at the rim: the front tyres' moments about their kingpins, assisted, and limited smoothly.
INLINE float rim_torque(const BrSteering *steering, const BrSample *sample, Lanes side, Lanes steer_sine) {
    Lanes lifting = sample->fz * (steering->kingpin * steer_sine + steering->caster * side);
    Lanes moment = sample->mz - sample->fy * steering->caster_trail -
                   (sample->fx * side + lifting) * steering->scrub_radius;
    float gain = steering->gain / (1 + steering->gain_falloff * sample->vx * sample->vx);
    float torque = (moment.x + moment.y) * gain, full = torque * (1 / MOST_RIM_TORQUE);
    return clamp1(torque / root1(root1(1 + (full * full) * (full * full))), -MOST_RIM_TORQUE,
                  MOST_RIM_TORQUE);
}
