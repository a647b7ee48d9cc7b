// Choosing gears, and working the clutch for a driver who does not.
#pragma once

#include "car/controls.h"

static const float BITE = 1.15f;      // over the idle speed: below it the clutch is out, so nothing creeps
static const float LAUNCH = 0.45f;    // of the rev range, by which it is fully in at full throttle
static const float CALM_SHIFT = 0.3f; // of the rev range, where a gentle driver changes up
static const float SHIFT_HOLD = 0.5f; // s between automatic changes
static const float DOWNSHIFT = 0.82f; // change down when that would leave the revs this far under changing up
static const float CALMING_TIME = 4;  // s for which hard driving is remembered, so a lift keeps its gear

INLINE float gear_ratio(const BrGearbox *gearbox, int32_t gear, bool low_range) {
    return gearbox->ratios[gear + 1] * (low_range ? gearbox->low_range : 1);
}

INLINE float shift_up_speed(const BrModel *model, float eagerness) {
    float calm = lesser1(model->engine.idle + CALM_SHIFT * (model->engine.limit - model->engine.idle),
                         model->gearbox.shift_up);
    return calm + (model->gearbox.shift_up - calm) * eagerness * eagerness;
}

// The lowest gear that turns the engine under `most`, with the wheels at `spin`.
INLINE int32_t gear_under(const BrGearbox *gearbox, float spin, float most, bool low_range) {
    int32_t gear = 1;
    while (gear < gearbox->gears && spin * gear_ratio(gearbox, gear, low_range) > most)
        gear++;
    return gear;
}

// `road_spin` is the wheels' spin if they did not slip, which keeps wheelspin from running up the gears.
INLINE void choose_gear(const BrModel *model, BrDrivetrainState *state, const Controls *controls,
                        float road_spin, float dt) {
    const BrGearbox *gearbox = &model->gearbox;
    float pedals = greater1(controls->throttle, 0.9f * controls->brake);
    state->eagerness = greater1(pedals, state->eagerness - dt / CALMING_TIME);
    float up = shift_up_speed(model, state->eagerness);
    int32_t lowest = gear_under(gearbox, road_spin, DOWNSHIFT * up, controls->low_range), gear = state->gear;
    float ratio = gear_ratio(gearbox, gear, controls->low_range);
    bool settled = state->shift_left <= -SHIFT_HOLD;
    bool revving =
        total(state->spin * model->wheels.drive_share) * ratio > up && road_spin * ratio > DOWNSHIFT * up;
    if (gear < 1 || (settled && lowest < gear))
        gear = lowest;
    else if (settled && revving && gear < gearbox->gears)
        gear++;
    state->automatic_gear = gear;
}

INLINE void shift(const BrGearbox *gearbox, BrDrivetrainState *state, const Controls *controls) {
    int32_t gear = controls->gear == BR_AUTOMATIC ? state->automatic_gear : controls->gear;
    state->shift_left = greater1(state->shift_left - STEP, -SHIFT_HOLD);
    if (RARELY(gear != state->gear)) {
        gear = gear < -1 ? -1 : gear > gearbox->gears ? gearbox->gears : gear;
        if (gear != state->gear && state->gear != 0 && !controls->manual_clutch)
            state->shift_left = gearbox->shift_time;
        state->gear = gear;
    }
}

// 0 to 1. `geared_speed` is that of the clutch's gearbox side.
INLINE float clutch_engagement(const BrModel *model, const BrDrivetrainState *state, const Controls *controls,
                               float geared_speed) {
    if (controls->manual_clutch)
        return (1 - controls->clutch) * (1 - controls->clutch);
    const BrEngine *engine = &model->engine;
    float bite = BITE * engine->idle,
          span = (engine->limit - bite) * (0.1f + (LAUNCH - 0.1f) * controls->throttle);
    float launching = (state->engine_speed - bite) + 4 * greater1(geared_speed - bite, 0);
    float share = clamp1(launching / span, 0, 1);
    if (RARELY(state->shift_left > 0)) // out for the first half of a change, and coming in over the second
        share = lesser1(share, greater1(1 - 2 * state->shift_left / model->gearbox.shift_time, 0));
    return share * share;
}
