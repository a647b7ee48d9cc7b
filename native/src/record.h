// Writes the tape as the cars step.
#pragma once

#include "bristle.h"
#include "math/lanes.h"

// Writes down each car's pose, and the checksum if one is due.
void record_poses(const BrSimulation *sim);

// After a step of `count` cars. The page has room for it.
INLINE void record_step(const BrSimulation *sim, int count) {
    for (int i = 0; i < count; i++)
        sim->cars[i].page->controls[sim->page->steps] = sim->cars[i].driver.controls;
    if (RARELY(++sim->page->steps % BR_POSE_STEPS == 0))
        record_poses(sim);
}
