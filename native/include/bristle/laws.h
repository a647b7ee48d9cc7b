// Steady-state laws taken from other simulators' tyre files.
#pragma once

#include "base.h"

typedef struct {
    BrInts kind; // of each wheel's law; 0 where the tyre is a brush
} BrFileLaws;
