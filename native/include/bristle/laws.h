// Steady-state laws taken from other simulators' tyre files. A lane whose wheel has another law holds a copy
// of one that has this law, so every lane stays finite.
#pragma once

#include "base.h"

typedef enum { BR_BRUSH_LAW, BR_CURVES_LAW, BR_PACEJKA_LAW, BR_MF52_LAW, BR_MF61_LAW } BrLawKind;

enum { BR_CURVE_CELLS = 128 };

// A slip curve as straight pieces (value at 0, slope): first from no slip to the peak, then from the peak to
// the last point. Each half runs from 0 to 1, and its cell n starts at (n / BR_CURVE_CELLS)².
typedef struct {
    float pieces[4][2 * BR_CURVE_CELLS][2];
    BrLanes tail, tail_per_peak; // slip from the peak to the last point = tail + tail_per_peak × peak
} BrSlipCurve;

typedef struct {
    BrLanes friction[4];     // a cubic in load × per_last_load, lowest power first
    BrLanes per_last_load;   // 1/N
    BrLanes peak, peak_rise; // the peak's slip with no load, and how far load moves it
    BrLanes per_peak_load;   // 1/N
} BrGrip;

typedef struct {
    BrGrip lateral, longitudinal;
    BrLanes per_half_grip_speed; // s/m
    BrLanes load_per_speed;      // N s/m
    BrLanes best_camber;         // rad
    BrLanes camber_gain, camber_loss;
    BrLanes trail_slip;     // m/N: the file's trail over the cornering curve's first slope
    BrLanes patch_per_load; // m/N: half the patch of a brush that has the file's trail; 0: the real patch
    BrSlipCurve cornering, braking, traction;
} BrCurvesLaw;

typedef enum {
    BR_OWN_COEFFICIENTS = 0,
    BR_SLIP_VECTOR = 3,
    BR_THEORETICAL_SIMILARITY = 7,
    BR_SIMILARITY = 10,
    BR_ADHESION_AND_SLIDING = 11,
} BrCombiningMethod;

typedef struct {
    BrInts method;
    BrLanes optimal_ratio, optimal_tangent;
    BrLanes cap_per_ratio, cap_per_tangent; // the slip is capped where these make its length 1; 0: never
    BrLanes lxal, lyka, slide_force_scale;
} BrCombining;

// Coefficients have their formats' names and units.
typedef struct {
    BrLanes a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a111, a112, a12, a13;
    BrLanes b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10;
    BrLanes c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13, c14, c15, c16, c17;
} BrPacejkaLaw;

// For a tyre on the left, in ISO axes.
typedef struct {
    BrLanes fnomin, unloaded_radius;
    BrLanes lfzo, lcx, lmux, lex, lkx, lhx, lvx, lgax, lcy, lmuy, ley, lky, lhy, lvy, lgay;
    BrLanes ltr, lres, lgaz, lxal, lyka, lvyka, ls;
    BrLanes pcx1, pdx1, pdx2, pdx3, pex1, pex2, pex3, pex4, pkx1, pkx2, pkx3, phx1, phx2, pvx1, pvx2;
    BrLanes rbx1, rbx2, rcx1, rex1, rex2, rhx1;
    BrLanes pcy1, pdy1, pdy2, pdy3, pey1, pey2, pey3, pey4, pky1, pky2, pky3, phy1, phy2, phy3;
    BrLanes pvy1, pvy2, pvy3, pvy4;
    BrLanes rby1, rby2, rby3, rcy1, rey1, rey2, rhy1, rhy2, rvy1, rvy2, rvy3, rvy4, rvy5, rvy6;
    BrLanes qbz1, qbz2, qbz3, qbz4, qbz5, qbz9, qbz10, qcz1, qdz1, qdz2, qdz3, qdz4, qdz6, qdz7, qdz8, qdz9;
    BrLanes qez1, qez2, qez3, qez4, qez5, qhz1, qhz2, qhz3, qhz4, ssz1, ssz2, ssz3, ssz4;
    // Version 6.1's. LKYC and LKZC have been multiplied into the coefficients that they scale.
    BrLanes nominal_kpa, least_kpa, most_kpa; // the pressure terms are held outside this range
    BrLanes ppx1, ppx2, ppx3, ppx4, ppy1, ppy2, ppy3, ppy4, ppy5, ppz1, ppz2, qsy8;
    BrLanes pky4, pky5, pky6, pky7, pey5, rbx3, rby4, qdz10, qdz11;
    BrLanes pcfx1, pcfx2, pcfx3, pcfy1, pcfy2, pcfy3;
} BrMagicFormula;

// What the two formula laws share.
typedef struct {
    BrLanes top_load_long, top_load_lat; // N; a fit's force would fall beyond these, so it is held
    BrCombining combining;
} BrFit;

typedef struct {
    BrInts kind;        // of each wheel's law, a BrLawKind
    BrInts brush_trail; // not 0 where the aligning torque is the brush's, for want of a usable one
    BrFit fit;
    BrPacejkaLaw pacejka;
    BrMagicFormula magic_formula;
    BrCurvesLaw curves;
} BrFileLaws;

// Each wheel's braking and cornering force, in N, at each of `count` pure slips (a ratio, and a tangent),
// under its load, at its nominal pressure and with no offsets. The forces are count × 4 floats.
BR_API void br_pure_slip_forces(const BrFileLaws *laws, const float *loads, const float *slips, int64_t count,
                                float *braking, float *cornering);
