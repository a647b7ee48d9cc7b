// The steady force of tyres whose law comes from a file.
#pragma once

#include "tyre/laws/slip.h"

// Dry, unworn, at the best temperature and pressure. Zero in the lanes of a brush.
// Not inline: it is large, and a car on brushes should not carry it in its step.
Force file_law(const BrFileLaws *laws, const Slip *slip);
