// A car on a track: the constant Model and World, the State, and the step between one State and the next.
#pragma once

#include "body.h"
#include "car.h"
#include "ground.h"
#include "sample.h"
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

enum { BR_AUTOMATIC = 127, BR_FULL_STEER = 32767, BR_FULL_PEDAL = 65535 };
enum { BR_MANUAL_CLUTCH = 1, BR_STARTER = 2, BR_LOW_RANGE = 4, BR_LOCKERS = 8 };

// Quantised, so that a recording holds exactly what the step saw. Any value is safe.
typedef struct {
    int16_t steer;
    uint16_t throttle, brake, handbrake, clutch;
    int8_t gear; // -1 reverse, 0 neutral, or BR_AUTOMATIC
    uint8_t switches;
} BrControls;

typedef struct {
    const BrModel *model;
    const BrWorld *world;
    BrState *state;
    BrSample *latest;
} BrSimulation;

// Takes `steps` steps, moving `stride` controls on each time. `log` is NULL, or has a row for each step.
BR_API void br_run(const BrSimulation *sim, const BrControls *controls, int32_t stride, int64_t steps,
                   BrSample *log);

// Stands the car on the ground at (x, y), on the level nearest z, with its wheels rolling.
BR_API void br_place(const BrSimulation *sim, double x, double y, double z, float heading, float speed);
// Puts on new tyres, at the Model's starting temperature and pressure.
BR_API void br_fit_tyres(const BrSimulation *sim);
// After a change of Model: stands the car on its new tyres where it is, moving as it was.
BR_API void br_refit(const BrSimulation *sim);
BR_API void br_settle_weather(BrWeather *weather);
BR_API uint64_t br_checksum(const BrState *state);
// Rut depths in metres, row by row, for a square of cells whose first is (x, y).
BR_API void br_read_ruts(const BrState *state, int32_t x, int32_t y, int32_t size, float *depths);
