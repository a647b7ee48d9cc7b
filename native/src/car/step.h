#pragma once

#include "bristle.h"

// One step of the whole car. The second also writes it down.
void step_quietly(const BrSimulation *sim, const BrControls *controls);
void step_observed(const BrSimulation *sim, const BrControls *controls, BrSample *sample);
// The same, with the body kept where a recording has it.
void step_held(const BrSimulation *sim, const BrControls *controls, const BrHold *hold, BrSample *sample);

// Stands the car up where it is, on new tyres, after its motion has gone bad. `sample` may be NULL.
void recover(const BrSimulation *sim, BrSample *sample);
