#pragma once

#include "bristle.h"
#include "ground/route.h"

INLINE void tell(BrSimulation *sim, BrEntrant *car, int32_t news) {
    car->news |= news;
    sim->news = true;
}

// Follows the car along its route, and tells of a lap that counts.
INLINE void note_progress(BrSimulation *sim, BrEntrant *car) {
    BrGroundState *ground = &car->state->ground;
    int32_t laps = ground->lap;
    follow_route(sim->world, ground, &car->state->motion.body, sim->state->step);
    if (RARELY(ground->lap != laps))
        tell(sim, car, BR_LAPPED);
}
