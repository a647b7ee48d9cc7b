// Keeps a car on the path that a recording stored, in place of colliding and moving it.
#pragma once

#include "bristle.h"
#include "math/lanes.h"

static const float FASTEST_HELD = 500, FASTEST_HELD_SPIN = 100; // m/s and rad/s, whatever a file says

INLINE void hold_car(BrCarState *state, BrWeather *weather, const BrHold *hold) {
    const BrPose *pose = &hold->pose;
    BrBody *body = &state->motion.body;
    body->position[0] = pose->x;
    body->position[1] = pose->y;
    body->position[2] = pose->z;
    body->orientation = pose->orientation;
    if (hold->known == BR_POSE_AND_MOTION) {
        body->velocity = within(hold->velocity, FASTEST_HELD);
        body->spin = within(hold->spin, FASTEST_HELD_SPIN);
    }
    state->ground.impact = hold->impact;
    state->ground.room = 0; // it has moved without looking for obstacles
    weather->wetness = pose->wetness;
    weather->level_mm = pose->level_water_mm;
}

// The gear is the recorded one, whatever today's automatic would choose.
INLINE BrControls in_held_gear(BrControls controls, const BrHold *hold) {
    if (controls.gear == BR_AUTOMATIC)
        controls.gear = (int8_t)hold->pose.gear;
    return controls;
}
