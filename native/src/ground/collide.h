// The body against the ground, obstacles and the map's edge. Most steps only show that it is clear.
#pragma once

#include "ground/tables.h"

// The hull is its box with the ends of the underside cut away, as a car's are, and a smaller roof.
static const float BELLY_LENGTH = 0.58f;   // against the box's
static const float CONTACT_MARGIN = 0.02f; // m

INLINE float bumper_rise(const BrHull *hull) { return lesser1(0.25f, 0.5f * hull->half_size.z); }

// Finds the contacts and applies their impulses. Renews `room` if it has run out.
void meet_surroundings(const BrWorld *world, BrGroundState *memory, const BrHull *hull, BrBody *body,
                       bool grounded);

// Whether the hull stays above the planes that the wheels found, for this step.
INLINE bool clears_floor(const BrGroundState *memory, const BrHull *hull, const BrBody *body,
                         const Axes *axes) {
    Vectors normal = {memory->floor_x, memory->floor_y, memory->floor_z};
    Vector half = hull->half_size, spin = magnitude(body->spin);
    Lanes sinking = positive(-dots(normal, spread(to_body(axes, body->velocity))));
    Lanes swept = STEP * (sinking + (spin.x * half.y + spin.y * half.x));
    Lanes sill = memory->floor_distance + dots(normal, spread(hull->centre)) -
                 (normal.z * half.z + magnitude(normal.y) * half.y);
    Lanes pitched = magnitude(normal.x) * half.x;
    Lanes dip = greater(pitched * BELLY_LENGTH, pitched - 0.5f * bumper_rise(hull));
    return all((normal.z > 0.9f) & (sill - dip > swept + CONTACT_MARGIN));
}

// Every step, after the forces have changed the body's velocity and before it moves.
INLINE void collide_body(const BrWorld *world, BrGroundState *memory, const BrHull *hull, BrBody *body,
                         const Axes *axes) {
    bool grounded = memory->near_deck || !clears_floor(memory, hull, body, axes), crowded = false;
    if (!is_plane(world)) {
        memory->room -= STEP * total(magnitude(body->velocity));
        crowded = !(memory->room > 0);
    }
    memory->impact = 0;
    if (RARELY(grounded || crowded))
        meet_surroundings(world, memory, hull, body, grounded);
}
