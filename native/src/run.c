#include "math/hash.h"
#include "math/space.h"
#include "tape.h"
#include <stddef.h>

int64_t br_run(const BrSimulation *sim, const BrControls *controls, int32_t stride, int64_t steps,
               BrSample *log) {
    for (int64_t i = 0; i < steps; i++, controls += stride)
        step_on_tape(sim, controls, log ? log + i : i == steps - 1 ? sim->latest : NULL);
    if (log && steps > 0)
        *sim->latest = log[steps - 1];
    return steps;
}

void br_rerun(const BrSimulation *sim, const BrControls *controls, int64_t steps) {
    for (int64_t i = 0; i < steps - 1; i++)
        step_quietly(sim, controls + i);
    if (steps > 0)
        step_observed(sim, controls + steps - 1, sim->latest);
}

uint64_t br_checksum(const BrState *state) { return hash_bytes(1, state, offsetof(BrState, ruts)); }

void mark_tape(BrPage *page, const BrState *state) {
    const BrBody *body = &state->motion.body;
    page->poses[page->steps / BR_POSE_STEPS - 1] = (BrPose){
        .t = (double)state->step / BR_STEP_RATE,
        .x = body->position[0],
        .y = body->position[1],
        .z = body->position[2],
        .orientation = body->orientation,
        .speed = length(body->velocity),
        .rpm = state->motion.drivetrain.engine_speed * (30 / PI),
        .rain_mm_h = state->weather.rain_mm_h,
        .wetness = state->weather.wetness,
        .level_water_mm = state->weather.level_mm,
        .gear = state->motion.drivetrain.gear,
    };
    if (page->steps % BR_STEP_RATE == 0)
        page->checksums[page->steps / BR_STEP_RATE - 1] = br_checksum(state);
}
