// Where each wheel is, which way it points, and how it meets the ground. All in body axes.
#pragma once

#include "car/steering.h"
#include "ground/ground.h"
#include "math/functions.h"
#include "tyre/carcass.h"
#include "tyre/contact.h"

typedef struct {
    Vectors hub, patch;    // m from the centre of mass
    Vectors forward, left; // the wheel's axes on the ground
    Floor floor;
    Lanes steer_sine, camber;
    Lanes deflection; // m
} Corners;

INLINE Vectors hub_positions(const BrSuspension *suspension, Lanes travel) {
    return (Vectors){suspension->hub_x, suspension->hub_y + suspension->scrub * travel,
                     suspension->hub_z + travel};
}

// Fills in the contact, apart from the wheel's own spin. `velocity` is the body's.
INLINE Corners meet_ground(const BrSimulation *sim, const Axes *axes, Vector velocity, float steer,
                           Contact *contact) {
    const BrModel *model = sim->model;
    const BrSuspension *suspension = &model->suspension;
    BrMotion *motion = &sim->state->motion;
    BrSuspensionState *state = &motion->suspension;
    Corners corners = {.hub = hub_positions(suspension, state->travel)};
    corners.floor = ground_under_wheels(sim->world, &sim->state->ground, &motion->body, axes, corners.hub,
                                        motion->condition.radius);
    Vectors normal = corners.floor.normal;

    Lanes angle = steer_angles(&model->steering, steer, motion->patch.fy), sine = small_sine(angle);
    corners.steer_sine = sine;
    corners.camber =
        suspension->camber + suspension->camber_gain * state->travel - model->steering.caster * sine;
    Vectors axle = {-sine, root(1 - square(sine)), corners.camber};
    contact->camber = dots(axle, normal);
    contact->turn_rate = (angle - state->steer_angle) * (1 / STEP) + motion->body.spin.z;
    state->steer_angle = angle;

    // The first term of 1 / |axle × normal|: exact enough while a tyre is on its tread.
    corners.forward =
        scaled(crosses(axle, normal), 1 + 0.5f * (square(contact->camber) - square(corners.camber)));
    corners.left = crosses(normal, corners.forward);

    Lanes gap = lesser(corners.floor.gap + motion->patch.sinkage, motion->condition.radius);
    corners.deflection = where(normal.z > 0, motion->condition.radius - gap);
    corners.patch = added(corners.hub, scaled(normal, -gap));
    Vectors moving = {velocity.x, velocity.y + suspension->scrub * state->travel_rate,
                      velocity.z + state->travel_rate};
    moving = added(moving, crosses(spread(motion->body.spin), corners.patch));
    contact->vx = dots(moving, corners.forward);
    contact->vy = dots(moving, corners.left);
    contact->load =
        vertical_load(&model->tyres.carcass, &motion->condition, corners.deflection, -dots(moving, normal));
    return corners;
}
