#pragma once

#include "car/step.h"
#include "math/lanes.h"

// Writes down the pose, and the checksum if one is due.
void mark_tape(BrPage *page, const BrState *state);

// After a step. The page has room for it.
INLINE void put_on_tape(const BrSimulation *sim, const BrControls *controls) {
    BrPage *page = sim->page;
    page->controls[page->steps++] = *controls;
    if (RARELY(page->steps % BR_POSE_STEPS == 0))
        mark_tape(page, sim->state);
}

// `sample` may be NULL.
INLINE void step_on_tape(const BrSimulation *sim, const BrControls *controls, BrSample *sample) {
    if (sample)
        step_observed(sim, controls, sample);
    else
        step_quietly(sim, controls);
    put_on_tape(sim, controls);
}
