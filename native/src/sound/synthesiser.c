// Engine, squeal and bands of noise. Nothing here feeds back into the physics.
#include "bristle.h"
#include "math/functions.h"

enum { BLOCK = 64, PATIENCE = BR_SOUND_RATE }; // frames
static const float FRAME = 1.0f / BR_SOUND_RATE;
static const float GLIDE = FRAME / 0.025f, ATTACK = FRAME / 0.004f;
static const float CEILING = 0.95f;

typedef uint32_t Bits __attribute__((ext_vector_type(4)));

// Four values from -1 to 1, by xorshift.
INLINE Lanes noise(BrSynthesiser *synthesiser) {
    Bits bits = (Bits)synthesiser->random;
    bits ^= bits << 13, bits ^= bits >> 17, bits ^= bits << 5;
    synthesiser->random = (BrInts)bits;
    return to_floats((BrInts)bits) * (1 / 2147483648.0f);
}

// A state-variable band-pass by the trapezoidal rule, which stays stable as its tuning moves.
typedef struct {
    Lanes rate, inverse, width;
} Tuning;

INLINE Tuning tune(Lanes hz, Lanes width) {
    Lanes angle = clamp(hz, 20, 12000) * (PI * FRAME), rate = sine(angle) / cosine(angle);
    width = clamp(width, 0.02f, 4);
    return (Tuning){rate, 1 / (1 + rate * (rate + width)), width};
}

INLINE Lanes resonate(BrResonator *state, Tuning tuning, Lanes input) {
    Lanes band = (state->band + tuning.rate * (input - state->low)) * tuning.inverse;
    state->band = flushed(2 * band - state->band);
    state->low = flushed(state->low + 2 * tuning.rate * band);
    return band * tuning.width;
}

INLINE Lanes advance(Lanes turns, Lanes hz) {
    turns += hz * FRAME;
    return turns - where(turns >= 1, 1);
}

INLINE float read_cycle(const float *cycle, float turns) {
    float place = turns * BR_CYCLE;
    int index = (int)place;
    float here = cycle[index % BR_CYCLE];
    return here + (cycle[(index + 1) % BR_CYCLE] - here) * (place - (float)index);
}

static void add_noises(BrSynthesiser *synthesiser, int bank, float *frames, int count) {
    BrNoises wanted = synthesiser->wanted.noises[bank];
    Tuning tuning = tune(wanted.hz, wanted.width);
    Lanes density = clamp(wanted.density, 1e-4f, 1), target = saturate(wanted.level);
    Lanes to_unit_rms = root(3 / (density * tuning.rate * tuning.width * tuning.inverse));
    Lanes fall = FRAME / clamp(wanted.fall, 0.01f, 2), level = synthesiser->levels[bank];
    if (all(level + target < 1e-6f))
        return;
    for (int frame = 0; frame < count; frame++) {
        level = flushed(level + (target - level) * choose(target > level, ATTACK, fall));
        for (int side = 0; side < 2; side++) {
            Lanes strike = where(magnitude(noise(synthesiser)) <= density, noise(synthesiser) * to_unit_rms);
            frames[2 * frame + side] +=
                total(level * resonate(&synthesiser->filters[side][bank], tuning, strike));
        }
    }
    synthesiser->levels[bank] = level;
}

// `tone` is the engine's rate, level, load and rasp; `phases.x` is its place in the cycle.
INLINE float engine(BrSynthesiser *synthesiser, Tuning pipe, Lanes pipe_gain, float hiss) {
    const BrSounds *wanted = &synthesiser->wanted;
    Lanes tone = synthesiser->tone;
    float coasting = read_cycle(wanted->coasting, synthesiser->phases.x);
    float pulse = coasting + (read_cycle(wanted->pulling, synthesiser->phases.x) - coasting) * tone.z;
    pulse = pulse * (1 + 0.15f * synthesiser->drift.y) + hiss * tone.w * greater1(pulse, 0);
    return tone.y * (pulse + total(pipe_gain * resonate(&synthesiser->pipe, pipe, pulse)));
}

static void add_voices(BrSynthesiser *synthesiser, float *frames, int count) {
    const BrSounds *wanted = &synthesiser->wanted;
    Tuning pipe = tune(wanted->pipe_hz, 0.35f);
    Lanes pipe_gain = clamp(wanted->pipe_gain, 0, 8);
    Lanes tone = clamp((Lanes){wanted->cycle_hz, wanted->engine, wanted->load, wanted->rasp}, 0,
                       (Lanes){250, 1, 1, 2});
    Lanes tyre = clamp((Lanes){wanted->squeal_hz, wanted->squeal, wanted->pan, wanted->flutter},
                       (Lanes){200, 0, -1, 0}, (Lanes){4000, 1, 1, 1});
    float flutter_hz = clamp1(wanted->flutter_hz, 0, 400);
    for (int frame = 0; frame < count; frame++) {
        synthesiser->tone = flushed(mix(synthesiser->tone, tone, GLIDE));
        Lanes now = synthesiser->tyre = flushed(mix(synthesiser->tyre, tyre, GLIDE));
        Lanes hiss = noise(synthesiser);
        // No two firings are alike, and no tread block holds its note. Each lane wanders by about 1.
        Lanes drift = synthesiser->drift = synthesiser->drift * 0.997f + hiss * 0.134f;
        synthesiser->phases = advance(
            synthesiser->phases, (Lanes){synthesiser->tone.x * (1 + 0.004f * drift.x), flutter_hz, 0, 0});
        Lanes partials = (Lanes){1, 1.07f, 2, 3} * (1 + 0.022f * within(drift.zwzz, 4));
        synthesiser->partials = advance(synthesiser->partials, now.x * partials);
        float squeal = now.y * total((Lanes){1, 0.6f, 0.45f, 0.2f} * sine(2 * PI * synthesiser->partials));
        Lanes ribs = sine(2 * PI * synthesiser->phases.y * (Lanes){1, 2, 3, 4});
        float middle =
            engine(synthesiser, pipe, pipe_gain, hiss.x) + now.w * total(ribs * (Lanes){1, 0.7f, 0.5f, 0.3f});
        frames[2 * frame] += middle + squeal * (1 - 0.5f * now.z);
        frames[2 * frame + 1] += middle + squeal * (1 + 0.5f * now.z);
    }
}

static void limit(BrSynthesiser *synthesiser, float volume, float *frames, int count) {
    for (int i = 0; i < 2 * count; i++) {
        synthesiser->volume = flushed(synthesiser->volume + (volume - synthesiser->volume) * (GLIDE / 2)).x;
        frames[i] *= CEILING * synthesiser->volume / root1(1 + frames[i] * frames[i]);
    }
}

void br_synthesise(BrSynthesiser *synthesiser, float *frames, int bytes) {
    if (!synthesiser->random.x)
        synthesiser->random = (BrInts){0x1badd00d, 0x2545f491, 0x5bd1e995, 0x7f4a7c15};
    __builtin_memset(frames, 0, (unsigned)bytes);
    for (int left = bytes / (int)(2 * sizeof *frames); left > 0; left -= BLOCK, frames += 2 * BLOCK) {
        int count = left < BLOCK ? left : BLOCK;
        if (synthesiser->serial != synthesiser->wanted.serial)
            synthesiser->unheard = 0;
        synthesiser->serial = synthesiser->wanted.serial;
        bool abandoned = synthesiser->unheard > PATIENCE;
        synthesiser->unheard += abandoned ? 0 : count;
        float volume = abandoned ? 0 : clamp1(synthesiser->wanted.volume, 0, 1);
        if (volume == 0 && synthesiser->volume == 0)
            continue;
        add_voices(synthesiser, frames, count);
        for (int bank = 0; bank < BR_NOISE_BANKS; bank++)
            add_noises(synthesiser, bank, frames, count);
        limit(synthesiser, volume, frames, count);
    }
}
