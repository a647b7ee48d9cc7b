// A car on a track: the constant Model and World, the State, and the step between one State and the next.
#pragma once

#include "body.h"
#include "car.h"
#include "ground.h"
#include "sample.h"
#include "tape.h"
#include "tyre.h"

enum { BR_MOST_SURFACES = 64 };

typedef struct {
    BrTyres tyres;
    BrSuspension suspension;
    BrHull hull;
    BrSteering steering;
    BrWheels wheels;
    BrChassis chassis;
    BrEngine engine;
    BrGearbox gearbox;
    int32_t assists; // BR_ABS | BR_TC | BR_ESC
    BrSurface surfaces[BR_MOST_SURFACES];
} BrModel;

typedef struct {
    float rain_mm_h;
    float wetness;  // the film, 0 to 1
    float level_mm; // depth on level ground
} BrWeather;

enum { BR_RUT_TILES = 1024, BR_RUT_CELLS = 16, BR_RUT_CELLS_A_METRE = 4, BR_RUT_STEPS_A_METRE = 500 };

typedef struct {
    int32_t x, y;
    uint8_t depth[BR_RUT_CELLS][BR_RUT_CELLS];
} BrRutTile;

// All that Place starts afresh.
typedef struct {
    BrBody body;
    BrFootprint patch;
    BrCondition condition;
    BrFooting footing;
    BrSuspensionState suspension;
    BrDrivetrainState drivetrain;
    BrAssistState assists;
    float air_drag; // 1/s
    int32_t on_soil;
} BrMotion;

typedef struct {
    BrMotion motion;
    BrTyreHeat heat;
    BrWeather weather;
    int32_t recoveries; // times that the motion went bad and the car was stood up again
    int64_t step;
    uint64_t rut_hash; // of every change to the ruts, so that a checksum need not read them
    BrGroundState ground;
    BrRutTile ruts[BR_RUT_TILES];
} BrState;

typedef struct {
    const BrModel *model;
    const BrWorld *world;
    BrState *state;
    BrSample *latest;
    BrPage *page; // with room for every step that is asked for
} BrSimulation;

// Takes `steps` steps, moving `stride` controls on each time. `log` is NULL, or has a row for each step.
BR_API int64_t br_run(const BrSimulation *sim, const BrControls *controls, int32_t stride, int64_t steps,
                      BrSample *log);
// The same, with a row of `controls` and of `holds` for each step.
BR_API int64_t br_run_held(const BrSimulation *sim, const BrControls *controls, const BrHold *holds,
                           int64_t steps, BrSample *log);
// Takes steps that are on the tape already. `holds` may be NULL.
BR_API void br_rerun(const BrSimulation *sim, const BrControls *controls, const BrHold *holds, int64_t steps);

// Stands the car on the ground at (x, y), on the level nearest z, with its wheels rolling.
BR_API void br_place(const BrSimulation *sim, double x, double y, double z, float heading, float speed);
// Stands the car there at rest, on new tyres, and its lap goes on. Any of the route that this passes over is
// not counted as driven. The lap timer sees only where the last reset between two steps left the car.
BR_API void br_reset(const BrSimulation *sim, double x, double y, double z, float heading);
// Puts on new tyres, at the Model's starting temperature and pressure.
BR_API void br_fit_tyres(const BrSimulation *sim);
// After a change of Model: stands the car where it is, moving as it was.
BR_API void br_refit(const BrSimulation *sim);
BR_API void br_settle_weather(BrWeather *weather);
BR_API uint64_t br_checksum(const BrState *state);
// Rut depths in metres, row by row, for a square of cells whose first is (x, y).
BR_API void br_read_ruts(const BrState *state, int32_t x, int32_t y, int32_t size, float *depths);
