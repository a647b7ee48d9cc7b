#pragma once

#ifdef BR_CFFI
#define BR_API
typedef float BrLanes[4];
typedef int32_t BrInts[4];
#else
#include <stdint.h>
#ifdef _WIN32
#define BR_API __declspec(dllexport)
#else
#define BR_API __attribute__((visibility("default")))
#endif
// The four wheels (FL, FR, RL, RR), or a vector's x, y, z and a zero. Aligned as the array that cffi sees.
typedef float BrLanes __attribute__((ext_vector_type(4), aligned(4)));
typedef int32_t BrInts __attribute__((ext_vector_type(4), aligned(4)));
#endif

enum { BR_STEP_RATE = 240 }; // Hz

typedef enum { BR_SIN, BR_COS, BR_ATAN, BR_EXP, BR_LOG } BrFunction;

// The core's own elementary functions, in place. They give the same bits everywhere; libm's do not.
BR_API void br_evaluate(BrFunction function, float *values, int64_t count);
