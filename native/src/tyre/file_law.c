#include "tyre/file_law.h"

#include "tyre/laws/curves.h"
#include "tyre/laws/mf52.h"
#include "tyre/laws/pacejka.h"

Force file_law(const BrFileLaws *laws, const Slip *slip) {
    Force force = {};
    if (any(laws->kind == BR_CURVES_LAW))
        force = choose_force(laws->kind == BR_CURVES_LAW, curves_law(laws, slip), force);
    if (any(laws->kind == BR_PACEJKA_LAW))
        force = choose_force(laws->kind == BR_PACEJKA_LAW, pacejka_law(laws, slip), force);
    if (any(laws->kind == BR_MF52_LAW))
        force = choose_force(laws->kind == BR_MF52_LAW, mf52_law(laws, slip), force);
    return force;
}

void br_pure_slip_forces(const BrFileLaws *laws, const float *loads, const float *slips, int64_t count,
                         float *braking, float *cornering) {
    Lanes load = *(const Lanes *)loads;
    for (int64_t i = 0; i < count; i++) {
        ((Lanes *)braking)[i] = -file_law(laws, &(Slip){.ratio = -slips[i], .load = load}).fx;
        ((Lanes *)cornering)[i] = -file_law(laws, &(Slip){.tangent = slips[i], .load = load}).fy;
    }
}
