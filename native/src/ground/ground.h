// What the car asks of the ground.
#pragma once

#include "bristle.h"
#include "math/space.h"

// The ground under each wheel, undisturbed: the car subtracts ruts and sinkage itself.
typedef struct {
    Vectors normal;   // body axes
    Lanes gap;        // m from the hub to the ground, along the normal; large where there is none
    BrInts surface;   // index into the Model's surfaces
    Lanes pooling;    // rain water held here over that on level ground: less on a crown, more in a dip
    Lanes water_mm;   // standing water, whatever the weather
    Lanes soil_depth; // m down to firm ground
} Floor;

// `hub` is in body axes, from the centre of mass.
INLINE Floor ground_under_wheels(const BrWorld *world, BrGroundState *memory, const BrBody *body,
                                 const Axes *axes, Vectors hub, Lanes radius) {
    (void)memory, (void)radius;
    const double *at = body->position;
    Vector up = world->normal;
    float height = (float)(at[0] * (double)up.x + at[1] * (double)up.y + at[2] * (double)up.z);
    Vectors normal = spread(to_body(axes, up));
    return (Floor){normal, height + dots(normal, hub), world->surface, 1, world->water_mm, world->soil_depth};
}
