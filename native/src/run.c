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

int64_t br_run_held(const BrSimulation *sim, const BrControls *controls, const BrHold *holds, int64_t steps,
                    BrSample *log) {
    for (int64_t i = 0; i < steps; i++) {
        step_held(sim, controls + i, holds + i, sim->latest);
        put_on_tape(sim, controls + i);
        if (log)
            log[i] = *sim->latest;
    }
    return steps;
}

void br_rerun(const BrSimulation *sim, const BrControls *controls, const BrHold *holds, int64_t steps) {
    for (int64_t i = 0; i < steps; i++) {
        if (holds)
            step_held(sim, controls + i, holds + i, sim->latest);
        else if (i < steps - 1)
            step_quietly(sim, controls + i);
        else
            step_observed(sim, controls + i, sim->latest);
    }
}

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
