// The core's public interface. SI units and ISO 8855 axes (x forward, y left, z up) unless a name says
// otherwise. Every struct is plain data without pointers or padding, so it can be copied and hashed.
#pragma once

#include "bristle/body.h"
#include "bristle/driver.h"
#include "bristle/ground.h"
#include "bristle/laws.h"
#include "bristle/simulation.h"
#include "bristle/sound.h"
