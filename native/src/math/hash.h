#pragma once

#include "math/lanes.h"

// Reversible in `word` for a given `hash`, so no single change is ever lost. Not proof against forgery.
INLINE uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ (hash >> 29);
}

// `size` is a multiple of four.
INLINE uint64_t hash_bytes(uint64_t hash, const void *bytes, uint64_t size) {
    for (uint64_t at = 0; at < size; at += 4) {
        uint32_t word;
        __builtin_memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = hash_word(hash, word);
    }
    return hash;
}
