/* Sets of small numbers, a bit for each: in one word, or as a bitset in an array of words. */
#ifndef SPAR_BITS_H
#define SPAR_BITS_H

#include "spar/base.h"

/* The set that holds only `index`, which is below 64, or for the second below 32. */
static inline uint64_t spar_bit(int index) {
    return UINT64_C(1) << index;
}

static inline uint32_t spar_bit32(int index) {
    return UINT32_C(1) << index;
}

/* The population count, summed in pairs, nibbles and then bytes. Compilers know this form, and use
 * the processor's instruction where the build allows it. */
static inline int spar_bits_count(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (int)(bits * UINT64_C(0x0101010101010101) >> 56);
}

/* The lowest member of a set that is not empty. */
static inline int spar_bits_first(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    return spar_bits_count(~bits & (bits - 1));
#endif
}

/* These two remove the lowest member of a set that is not empty, and return it. */
static inline int spar_bits_pop(uint64_t *bits) {
    int first = spar_bits_first(*bits);
    *bits &= *bits - 1;
    return first;
}

static inline int spar_bits_pop32(uint32_t *bits) {
#ifdef __GNUC__
    int first = __builtin_ctz(*bits);
#else
    int first = spar_bits_first(*bits);
#endif
    *bits &= *bits - 1;
    return first;
}

static inline bool spar_bitset_has(const uint64_t *words, int index) {
    return words[index >> 6] >> (index & 63) & 1;
}

static inline void spar_bitset_add(uint64_t *words, int index) {
    words[index >> 6] |= spar_bit(index & 63);
}

static inline void spar_bitset_remove(uint64_t *words, int index) {
    words[index >> 6] &= ~spar_bit(index & 63);
}

/* Removes and returns the lowest member of `count` words, or gives `none` if there is none. */
static inline int spar_bitset_pop(uint64_t *words, int count, int none) {
    for (int i = 0; i < count; i++) {
        if (words[i]) {
            return 64 * i + spar_bits_pop(&words[i]);
        }
    }
    return none;
}

#endif
