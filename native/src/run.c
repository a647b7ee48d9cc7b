#include "car/step.h"
#include "math/hash.h"
#include <stddef.h>

void br_run(const BrSimulation *sim, const BrControls *controls, int32_t stride, int64_t steps,
            BrSample *log) {
    for (int64_t i = 0; i < steps; i++, controls += stride) {
        if (log)
            step_observed(sim, controls, log + i);
        else if (i < steps - 1)
            step_quietly(sim, controls);
        else
            step_observed(sim, controls, sim->latest);
    }
    if (log && steps > 0)
        *sim->latest = log[steps - 1];
}

uint64_t br_checksum(const BrState *state) { return hash_bytes(1, state, offsetof(BrState, ruts)); }
