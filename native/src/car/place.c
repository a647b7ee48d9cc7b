// Standing the car on the ground, and changing its tyres.
#include "car/gearbox.h"
#include "car/observe.h"
#include "car/step.h"
#include "car/terrain.h"
#include "ground/route.h"

static const float CRUISING = 0.5f; // eagerness by which the gear is chosen for a car placed on the move
static const float UPRIGHT = 0.7f;  // the cosine of the steepest tilt at which a car is stood on new tyres

static Lanes standing_orientation(Vector up, float heading) {
    Vector level = {cosine(heading).x, sine(heading).x, 0, 0}, forward = level;
    forward.z = -dot(level, up) / greater1(up.z, 0.01f);
    forward /= length(forward);
    // Yaw, then pitch, then roll: the halves of those angles make the quaternion.
    Vector left = cross(up, forward);
    Lanes halves =
        0.5f * angle_of((Lanes){up.z, dot(forward, level), 1, 1}, (Lanes){left.z, -forward.z, 0, 0});
    halves.z = 0.5f * heading;
    Lanes s = sine(halves), c = cosine(halves);
    Lanes q = {s.x * c.y * c.z - c.x * s.y * s.z, c.x * s.y * c.z + s.x * c.y * s.z,
               c.x * c.y * s.z - s.x * s.y * c.z, c.x * c.y * c.z + s.x * s.y * s.z};
    return q / root1(total(q * q));
}

// Moves the body and wheels until each tyre carries its static load.
static void rest_on_tyres(const BrSimulation *sim, const Axes *axes, const Contact *contact) {
    const BrModel *model = sim->model;
    const BrSuspension *suspension = &model->suspension;
    BrMotion *motion = &sim->state->motion;
    Vectors hubs = hub_positions(suspension, 0);
    Floor floor =
        ground_under_wheels(sim->world, &sim->state->ground, &motion->body, axes, hubs, model->tyres.radius);
    motion->footing.surface = -1;
    footing_step(&motion->footing, model->surfaces, floor.surface, CROSSING);
    condition_tyres(model, sim->state, &floor, contact);
    motion->patch.sinkage = AT_ONCE * motion->condition.settled_sinkage;

    Lanes squash = standing_deflection(&model->tyres.carcass, &motion->condition, contact->load);
    motion->suspension.deflection = squash;
    motion->suspension.buried = -1; // until a step has shown otherwise
    Lanes air = floor.gap + motion->patch.sinkage + squash - motion->condition.radius;
    air = lesser(air, suspension->bump_stop - suspension->droop_stop); // a wheel may hang over an edge
    float drop = 0.25f * total(air);
    EACH_LANE(wheel) drop = lesser1(drop, air[wheel] + suspension->bump_stop[wheel]);
    EACH_LANE(axis) motion->body.position[axis] -= (double)(axes->up[axis] * drop);
    motion->suspension.travel = greater(drop - air, suspension->droop_stop);
    motion->suspension.mount_acceleration = GRAVITY * axes->up.z;
}

static void select_gear(const BrModel *model, BrDrivetrainState *state) {
    float spin = 0.25f * total(state->spin);
    state->automatic_gear = gear_under(&model->gearbox, spin, shift_up_speed(model, CRUISING), false);
    state->gear = spin < 0 ? -1 : state->automatic_gear;
    state->engine_speed = clamp1(spin * gear_ratio(&model->gearbox, state->gear, false), model->engine.idle,
                                 model->engine.limit);
    state->stalled = false;
    state->memory.speed = spin * 0.25f * total(model->tyres.radius);
}

// Shows the car as it now stands, without taking a step.
static void observe_standing(const BrSimulation *sim) {
    BrMotion *motion = &sim->state->motion;
    BrGroundState *ground = &sim->state->ground;
    Axes axes = axes_of(motion->body.orientation);
    Contact contact;
    Corners corners = meet_ground(sim, &axes, to_body(&axes, motion->body.velocity), 0, &contact);
    if (ground->timer.reset)
        rejoin_route(sim->world, ground, &motion->body);
    else
        follow_route(sim->world, ground, &motion->body, sim->state->step);
    Reaction reaction = {.half_length = half_patch(&motion->condition, contact.load)};
    observe(sim->latest, sim, &(Controls){}, &corners, &contact, &(Drive){}, &reaction, axes.sky * GRAVITY);
}

static void stand(const BrSimulation *sim, double x, double y, double z, float heading, float speed) {
    const BrModel *model = sim->model;
    BrMotion *motion = &sim->state->motion;
    BrSpot spot = {.x = x, .y = y, .z = z};
    br_ground_spots(sim->world, &spot, 1);
    Vector up = {spot.normal[0], spot.normal[1], spot.normal[2], 0};

    *motion = (BrMotion){.patch.heading = speed < 0 ? -1 : 1};
    BrBody *body = &motion->body;
    body->orientation = standing_orientation(up, heading);
    Axes axes = axes_of(body->orientation);
    body->velocity = axes.forward * speed;
    body->position[0] = x, body->position[1] = y;
    body->position[2] = spot.z + (double)(model->chassis.ride_height / greater1(up.z, 0.1f));
    motion->drivetrain.spin = speed / model->tyres.radius;
    rest_on_tyres(sim, &axes, &(Contact){.load = model->chassis.static_load * up.z, .vx = speed});
    motion->drivetrain.spin = speed / motion->condition.rolling_radius;
    select_gear(model, &motion->drivetrain);
}

void br_place(const BrSimulation *sim, double x, double y, double z, float heading, float speed) {
    BrGroundState *ground = &sim->state->ground;
    *ground = (BrGroundState){.lap = ground->lap, .void_laps = ground->void_laps};
    stand(sim, x, y, z, heading, speed);
    observe_standing(sim);
}

void br_reset(const BrSimulation *sim, double x, double y, double z, float heading) {
    BrGroundState *ground = &sim->state->ground;
    *ground = (BrGroundState){.located = ground->located,
                              .timer = ground->timer,
                              .route = ground->route,
                              .route_station = ground->route_station,
                              .lap = ground->lap,
                              .void_laps = ground->void_laps,
                              .progress = ground->progress};
    ground->timer.reset = ground->route_station != 0;
    br_fit_tyres(sim);
    stand(sim, x, y, z, heading, 0);
    observe_standing(sim);
}

void br_fit_tyres(const BrSimulation *sim) {
    const BrThermal *thermal = &sim->model->tyres.thermal;
    Lanes surface_c = thermal->start_surface_c;
    sim->state->heat =
        (BrTyreHeat){surface_c, surface_c, surface_c, thermal->start_core_c, thermal->cold_kpa, 0};
}

void br_refit(const BrSimulation *sim) {
    BrState *state = sim->state;
    BrSample was = *sim->latest;
    BrBody body = state->motion.body;
    BrGroundState ground = state->ground;
    br_place(sim, was.x, was.y, was.z, was.yaw, was.vx);
    state->motion.body.velocity = body.velocity, state->motion.body.spin = body.spin;
    state->ground = ground;
    state->ground.room = 0; // the new hull may be larger
    // In the air, on its roof or in the loop, it stays where it is.
    if (!any(was.fz > 0) || axes_of(body.orientation).up.z < UPRIGHT)
        state->motion.body = body;
    observe_standing(sim);
}

void recover(const BrSimulation *sim, BrSample *sample) {
    const double *at = sim->state->motion.body.position;
    sim->state->recoveries++;
    br_fit_tyres(sim);
    br_place(sim, at[0], at[1], at[2], 0, 0);
    if (sample)
        *sample = *sim->latest;
}
