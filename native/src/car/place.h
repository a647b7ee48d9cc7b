#pragma once

#include "bristle.h"

// Stands the car up where it is, on new tyres, after its motion has gone bad. `sample` may be NULL.
void recover(BrSimulation *sim, BrEntrant *car, BrSample *sample);
