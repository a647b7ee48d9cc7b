#pragma once

#include "base.h"

// A track, constant while it is driven: one block of memory.
typedef struct {
    BrLanes normal;   // of an endless plane through the origin
    int32_t surface;  // index into the Model's surfaces
    float soil_depth; // m down to firm ground
    float water_mm;   // standing water, whatever the weather
} BrWorld;

// What the ground remembers of the car. Part of the State.
typedef struct {
    int32_t lap;       // finished laps of the route
    int32_t off_route; // all four wheels are off the road
    float progress;    // m along the route
    float impact;      // m/s, the body's change of velocity from collisions in this step
} BrGroundState;
