// Magic Formula 5.2. As in MFeval, the curves take the slip angle itself, not its tangent.
#pragma once

#include "tyre/laws/combining.h"

typedef struct {
    Lanes fz, dfz; // the load, and its excess over the nominal load as a share of that
    Lanes nominal; // N
    Lanes camber;  // rad
    Lanes offsets;
} Mf52State;

INLINE Mf52State mf52_state(const BrMf52Law *p, const Slip *slip, Lanes top_load) {
    Lanes fz = lesser(slip->load, top_load), nominal = p->fnomin * p->lfzo;
    return (Mf52State){fz, fz / nominal - 1, nominal, within(slip->camber, FITTED_CAMBER), slip->offsets};
}

INLINE Magic mf52_longitudinal(const BrMf52Law *p, const Mf52State *at) {
    Lanes fz = at->fz, dfz = at->dfz, e = (p->pex1 + (p->pex2 + p->pex3 * dfz) * dfz) * p->lex;
    Magic curve = {
        .c = p->pcx1 * p->lcx,
        .d = fz * (p->pdx1 + p->pdx2 * dfz) * (1 - p->pdx3 * square(at->camber * p->lgax)) * p->lmux,
        .e = e,
        .e_skew = -e * p->pex4,
        .sh = (p->phx1 + p->phx2 * dfz) * p->lhx,
        .sv = fz * (p->pvx1 + p->pvx2 * dfz) * p->lvx * p->lmux,
        .stiffness = fz * (p->pkx1 + p->pkx2 * dfz) * bounded_exponential(p->pkx3 * dfz) * p->lkx,
    };
    return guarded(curve, fz, at->offsets, 1, LEAST_SLIP_STIFFNESS);
}

INLINE Magic mf52_lateral(const BrMf52Law *p, const Mf52State *at) {
    Lanes fz = at->fz, dfz = at->dfz, camber = at->camber * p->lgay, e = (p->pey1 + p->pey2 * dfz) * p->ley;
    Magic curve = {
        .c = p->pcy1 * p->lcy,
        .d = fz * (p->pdy1 + p->pdy2 * dfz) * (1 - p->pdy3 * square(camber)) * p->lmuy,
        .e = e,
        .e_skew = -e * (p->pey3 + p->pey4 * camber),
        .sh = (p->phy1 + p->phy2 * dfz) * p->lhy + p->phy3 * camber,
        .sv = fz * ((p->pvy1 + p->pvy2 * dfz) * p->lvy + (p->pvy3 + p->pvy4 * dfz) * camber) * p->lmuy,
        .stiffness = p->pky1 * at->nominal * sine_of_twice_atan((1 + dfz) / p->pky2) *
                     (1 - p->pky3 * magnitude(camber)) * p->lky,
    };
    return guarded(curve, fz, at->offsets, -1, LEAST_CORNERING_STIFFNESS);
}

// The size of the slip angle that, shifted by a small angle, strains the tyre as much as both slips do.
INLINE Lanes equivalent_angle(Lanes tangent, Lanes shift, Lanes ratio_as_tangent) {
    Lanes forwards = 1 - tangent * shift;
    return angle_of(forwards, hypotenuse(tangent + shift, ratio_as_tangent * forwards));
}

// The lateral force acting through the pneumatic trail, and the residual torque.
INLINE Lanes mf52_torque(const BrMf52Law *p, const Mf52State *at, const Magic *across, Lanes fy,
                         Lanes tangent, Lanes angle, Lanes ratio_as_tangent) {
    Lanes dfz = at->dfz, camber = at->camber * p->lgaz, scale = p->lky / p->lmuy;
    Lanes shift = within(p->qhz1 + p->qhz2 * dfz + (p->qhz3 + p->qhz4 * dfz) * camber, 0.2f);
    Lanes b =
        (p->qbz1 + (p->qbz2 + p->qbz3 * dfz) * dfz) * (1 + p->qbz4 * camber + p->qbz5 * magnitude(camber));
    b = within(b * scale, 1000);
    Lanes d = (1 + dfz) * (p->qdz1 + p->qdz2 * dfz) * (1 + (p->qdz3 + p->qdz4 * camber) * camber) * p->ltr;
    Lanes skew = (p->qez4 + p->qez5 * camber) * (2 / PI) * arctangent(b * p->qcz1 * (angle + shift));
    Lanes e = clamp((p->qez1 + (p->qez2 + p->qez3 * dfz) * dfz) * (1 + skew), -1000, 1);
    Lanes trail = within(d, 1) *
                  cosine(magic_phase(b * equivalent_angle(tangent, shift, ratio_as_tangent), p->qcz1, e));

    Lanes residual_angle =
        equivalent_angle(tangent, across->sh + across->sv / across->stiffness, ratio_as_tangent);
    Lanes residual_b = p->qbz9 * scale + p->qbz10 * across->b * across->c;
    Lanes residual_d = ((p->qdz6 + p->qdz7 * dfz) * p->lres + (p->qdz8 + p->qdz9 * dfz) * camber) * p->lmuy;
    Lanes residual =
        at->offsets * at->fz * within(residual_d, 1) * cosine_of_atan(residual_b * residual_angle);
    return (residual - trail * fy) * p->unloaded_radius * cosine_of_atan(tangent);
}

// What the other direction's slip leaves of a pure force.
INLINE Lanes mf52_weight(Lanes b, Lanes c, Lanes e, Lanes shift, Lanes slip) {
    b = within(b, 1000), e = clamp(e, -1000, 1);
    // Beyond a quarter turn the weight, and so the force, would change sign.
    Lanes weight = small_sine(positive(PI / 2 - magnitude(magic_phase(b * (slip + shift), c, e))));
    Lanes unslipped = small_sine(greater(PI / 2 - magnitude(magic_phase(b * shift, c, e)), 0.5f));
    return weight / unslipped;
}

INLINE Force mf52_own_combination(const BrMf52Law *p, const Mf52State *at, const Slip *slip,
                                  const Magic *along, const Magic *across) {
    Lanes dfz = at->dfz, ratio = within(slip->ratio, FITTED_RATIO), angle = arctangent(slip->tangent);
    Lanes keep_x = mf52_weight(p->rbx1 * cosine_of_atan(p->rbx2 * ratio) * p->lxal, p->rcx1,
                               p->rex1 + p->rex2 * dfz, p->rhx1, angle);
    Lanes keep_y = mf52_weight(p->rby1 * cosine_of_atan(p->rby2 * (angle - p->rby3)) * p->lyka, p->rcy1,
                               p->rey1 + p->rey2 * dfz, p->rhy1 + p->rhy2 * dfz, ratio);

    // No rig measures combined slip beyond 30°, where the weights can leave a sliding tyre with no grip at
    // all. From there the force turns to oppose the sliding.
    Lanes unmeasured = smoothstep(magnitude(slip->tangent) - 0.6f);
    Lanes per_slip = 1 / (hypotenuse(slip->ratio, slip->tangent) + TINY_SLIP);
    Lanes fx = magic_force(along, ratio) * mix(keep_x, magnitude(slip->ratio) * per_slip, unmeasured);
    Lanes fy = magic_force(across, angle) * mix(keep_y, magnitude(slip->tangent) * per_slip, unmeasured);

    Lanes ply = within((p->rvy1 + p->rvy2 * dfz + p->rvy3 * at->camber) * p->lvyka, 0.5f) * at->offsets *
                across->d * cosine_of_atan(p->rvy4 * angle) * sine(p->rvy5 * arctangent(p->rvy6 * ratio));
    Lanes arm =
        (p->ssz1 + p->ssz2 * (fy + ply) / at->nominal + (p->ssz3 + p->ssz4 * dfz) * at->camber) * p->ls;
    Lanes torque =
        mf52_torque(p, at, across, fy, slip->tangent, angle, ratio * along->stiffness / across->stiffness);
    return (Force){fx, fy + ply, torque + within(arm, 1) * p->unloaded_radius * fx};
}

INLINE Force mf52_pure(const BrMf52Law *p, const Mf52State *at, const Magic *along, const Magic *across,
                       Lanes ratio, Lanes tangent) {
    Lanes angle = arctangent(tangent), fy = magic_force(across, angle);
    return (Force){magic_force(along, ratio), fy, mf52_torque(p, at, across, fy, tangent, angle, 0)};
}

INLINE Force mf52_law(const BrFileLaws *laws, const Slip *slip) {
    const BrMf52Law *p = &laws->mf52;
    const BrCombining *how = &laws->fit.combining;
    Mf52State at_long = mf52_state(p, slip, laws->fit.top_load_long);
    Mf52State at = mf52_state(p, slip, laws->fit.top_load_lat);
    Magic along = mf52_longitudinal(p, &at_long), across = mf52_lateral(p, &at);

    Force force = {};
    Mask own = how->method == BR_OWN_COEFFICIENTS;
    if (any(own))
        force = mf52_own_combination(p, &at, slip, &along, &across);
    if (!all(own)) {
        Reading reading = plan_reading(how, slip, &along, &across);
        Force read = mf52_pure(p, &at, &along, &across, reading.ratio, reading.tangent);
        Force offset = mf52_pure(p, &at, &along, &across, 0, 0);
        force = choose_force(own, force, combined(how, slip, &reading, &along, &across, read, offset));
    }
    return with_brush_trail(laws, slip, &along, &across, force);
}
