#include "record.h"

#include "math/space.h"

static BrPose pose_of(const BrWorldState *world, const BrMotion *motion) {
    const BrBody *body = &motion->body;
    return (BrPose){
        .t = (double)world->step / BR_STEP_RATE,
        .x = body->position[0],
        .y = body->position[1],
        .z = body->position[2],
        .orientation = body->orientation,
        .speed = length(body->velocity),
        .rpm = motion->drivetrain.engine_speed * (30 / PI),
        .rain_mm_h = world->weather.rain_mm_h,
        .wetness = world->weather.wetness,
        .level_water_mm = world->weather.level_mm,
        .gear = motion->drivetrain.gear,
    };
}

void record_poses(const BrSimulation *sim) {
    uint64_t steps = sim->page->steps;
    for (const BrEntrant *car = sim->cars; car < sim->cars + sim->count; car++)
        car->page->poses[steps / BR_POSE_STEPS - 1] = pose_of(sim->state, &car->state->motion);
    if (steps % BR_STEP_RATE == 0)
        sim->page->checksums[steps / BR_STEP_RATE - 1] = br_checksum(sim);
}
