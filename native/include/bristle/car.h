#pragma once

#include "base.h"

typedef struct {
    BrLanes hub_x, hub_y, hub_z;      // m from the centre of mass, standing
    BrLanes preload;                  // N
    BrLanes spring, anti_roll;        // N/m
    BrLanes bump, rebound;            // N s/m
    BrLanes bump_stop, droop_stop;    // m of travel; the second is negative
    BrLanes stop_spring, stop_damper; // N/m, N s/m
    BrLanes most_share;               // of the wheel's motion that the dampers may take in one step
    BrLanes scrub;                    // m that the patch moves left for each metre of bump: the roll centre
    BrLanes camber, camber_gain;      // rad about x, and rad/m
    BrLanes mass, inverse_mass;       // kg, unsprung
} BrSuspension;

typedef struct {
    BrLanes lock;                     // rad; zero at the rear
    BrLanes ackermann;                // 1/rad
    BrLanes toe;                      // rad, positive left
    BrLanes compliance;               // rad/N that side force turns the wheel back
    float caster, kingpin;            // rad
    float caster_trail, scrub_radius; // m
    float gain;                       // torque at the rim over that at the kingpins, at rest
    float gain_falloff;               // s²/m²: assistance grows with downforce
} BrSteering;

enum { BR_TORQUE_POINTS = 65, BR_MOST_GEARS = 10 };

typedef struct {
    float torque[BR_TORQUE_POINTS]; // N m past the driveline's losses, evenly from rest to the limit
    float idle, limit;              // rad/s
    float points_per_speed;         // s/rad
    float inertia, inverse_inertia; // kg m²
    float drag, drag_per_speed;     // N m with the throttle shut
} BrEngine;

typedef struct {
    float ratios[BR_MOST_GEARS + 2]; // overall: reverse, neutral, first...
    int32_t gears;
    float low_range;
    float shift_time;    // s
    float shift_up;      // rad/s at full throttle
    float clutch_torque; // N m
} BrGearbox;

// For each wheel's own axle, or the same in every lane for the centre. Torque between the two sides, N m.
typedef struct {
    BrLanes preload;
    BrLanes power_lock, coast_lock; // over the torque that leaves the gearbox
    BrLanes viscous;                // for each rad/s
    BrLanes locker;                 // added when the lockers are in
} BrDifferential;

typedef struct {
    BrLanes inertia, inverse_inertia; // kg m²
    BrLanes drive_share;
    BrLanes brake, handbrake; // N m
    BrDifferential axle, centre;
    float shaft_mobility; // 1/(kg m²): the wheels as the gearbox feels them
    int32_t all_wheel_drive;
} BrWheels;

typedef struct {
    BrLanes inertia;      // kg m², body axes, for the gyroscopic torque
    BrLanes inverse_mass; // 1/kg along x, y and z: upwards the wheels move by themselves
    BrLanes downforce;    // N over speed squared, above each wheel
    BrLanes static_load;  // N
    float drag;           // 1/m: deceleration over speed squared
    float loose_drag;     // 1/s
    float ride_height;    // m, of the centre of mass
} BrChassis;

enum { BR_ABS = 1, BR_TC = 2, BR_ESC = 4 };

typedef struct {
    BrLanes travel, travel_rate; // m, m/s
    BrLanes mount_acceleration;  // m/s² of the body above each wheel, without gravity
    BrLanes steer_angle;         // rad
    BrLanes deflection;          // m, of each tyre in the last step
    BrInts buried;               // the tyre is deeper in the ground than it is deflected
} BrSuspensionState;

// What the automatic remembers of the road, and of its changes since the driver last moved a control.
typedef struct {
    float speed;          // m/s when it last looked
    float road_load;      // m/s² that the car would lose with no drive, apart from the air's drag
    float pedal, steer;   // where the controls have been held
    float kept_above;     // m/s under which its last change up may be undone; 0 if there has been none
    float defeating_load; // the road load under which a change up was undone
    float hold_left;      // s of easier going until it may change up again
    int32_t low_range;
} BrShiftMemory;

typedef struct {
    BrLanes spin, angle; // rad/s, rad
    BrLanes braked;      // rad/s that the brakes took off in the last step
    float engine_speed;  // rad/s
    float clutch_torque; // N m in the last step
    float shift_left;    // s until the clutch is in again; negative since
    float eagerness;     // the automatic's memory of the pedals, 0 to 1
    int32_t gear, automatic_gear;
    int32_t matching; // the revs to a new gear
    int32_t stalled;
    BrShiftMemory memory;
} BrDrivetrainState;

typedef struct {
    BrLanes stability_brake; // N m
    float stability_cut;     // share of the throttle
    float rear_slip;         // tangent of the rear's slip angle when last looked at
} BrAssistState;
