#include "math/functions.h"

static Lanes evaluate(BrFunction function, Lanes x) {
    switch (function) {
    case BR_SIN:
        return sine(x);
    case BR_COS:
        return cosine(x);
    case BR_ATAN:
        return arctangent(x);
    case BR_EXP:
        return exponential(x);
    case BR_LOG:
        return logarithm(x);
    }
}

void br_evaluate(BrFunction function, float *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        values[i] = evaluate(function, values[i]).x;
}
