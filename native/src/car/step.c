#include "car/step.h"

#include "car/chassis.h"
#include "car/hold.h"
#include "car/observe.h"
#include "car/terrain.h"
#include "ground/collide.h"
#include "ground/route.h"

enum { SLOW_EVERY = 8 };                               // steps between updates of what changes slowly
static const float FASTEST = 1000, FASTEST_SPIN = 200; // m/s and rad/s beyond which the motion has gone bad

INLINE void step_slowly(const BrModel *model, BrState *state, const Controls *controls,
                        const Contact *contact) {
    const float dt = SLOW_EVERY * STEP;
    BrMotion *motion = &state->motion;
    weather_step(&state->weather, dt);
    heat_step(&model->tyres, &state->heat, &motion->patch, &motion->condition, contact, dt);
    choose_gear(model, motion, controls, contact, dt);
    if (model->assists & BR_ESC)
        watch_stability(&motion->assists, &motion->condition, contact, controls, dt);
    motion->air_drag =
        model->chassis.drag * length(motion->body.velocity) +
        model->chassis.loose_drag * 0.25f * total(where(contact->load > 0, motion->condition.yielding));

    motion->drivetrain.angle -= 2 * PI * nearest_whole(motion->drivetrain.angle * (0.5f / PI));
    motion->body.velocity = flushed(motion->body.velocity), motion->body.spin = flushed(motion->body.spin);
    motion->suspension.travel_rate = flushed(motion->suspension.travel_rate);
    flush_patch(&motion->patch);
}

INLINE bool is_sane(const BrBody *body) {
    return all((magnitude(body->velocity) < FASTEST) & (magnitude(body->spin) < FASTEST_SPIN));
}

INLINE void step(const BrSimulation *sim, const BrControls *packed, const BrHold *hold, BrSample *sample) {
    const BrModel *model = sim->model;
    BrState *state = sim->state;
    BrMotion *motion = &state->motion;
    Controls controls = read_controls(packed);
    Axes axes = axes_of(motion->body.orientation);
    Vector velocity = to_body(&axes, motion->body.velocity);

    Contact contact;
    Corners corners = meet_ground(sim, &axes, velocity, controls.steer, &contact);
    Drive drive = drive_wheels(model, motion, &controls, &contact);
    Lanes last_fx = motion->patch.fx;
    Reaction reaction = tyre_step(&model->tyres, &motion->patch, &motion->condition, &contact, STEP);
    if (motion->on_soil)
        work_soil(model, state, &axes, &corners, &contact, &reaction);
    Lanes spinning = finish_wheels(&model->wheels, &motion->drivetrain, &drive,
                                   (reaction.fx - last_fx) * motion->condition.rolling_radius);
    Vector acceleration =
        push_body(model, motion, &axes, velocity, &corners, contact.load, &reaction, spinning);
    state->step++;
    if (RARELY(!is_sane(&motion->body)))
        return recover(sim, sample);
    if (hold) {
        hold_car(state, hold);
    } else {
        collide_body(sim->world, &state->ground, &model->hull, &motion->body, &axes);
        move_body(&motion->body);
    }
    follow_route(sim->world, &state->ground, &motion->body, state->step);

    bool slow = state->step % SLOW_EVERY == 0;
    if (slow)
        step_slowly(model, state, &controls, &contact);
    if (slow || footing_unsettled(&motion->footing, corners.floor.surface))
        condition_tyres(model, state, &corners.floor, &contact);

    if (sample)
        observe(sample, sim, &controls, &corners, &contact, &drive, &reaction, acceleration);
}

void step_quietly(const BrSimulation *sim, const BrControls *controls) { step(sim, controls, 0, 0); }

void step_observed(const BrSimulation *sim, const BrControls *controls, BrSample *sample) {
    step(sim, controls, 0, sample);
}

void step_held(const BrSimulation *sim, const BrControls *controls, const BrHold *hold, BrSample *sample) {
    if (hold->known == BR_NOTHING)
        return step_observed(sim, controls, sample);
    BrControls geared = in_held_gear(*controls, hold);
    step(sim, &geared, hold, sample);
    sample->rpm = hold->pose.rpm;
}
