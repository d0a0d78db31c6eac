/* Sets of hexes, and small sets of units or ruins. */
#ifndef SPAR_RELIC_RACE_SETS_H
#define SPAR_RELIC_RACE_SETS_H

#include <stdbool.h>
#include <stdint.h>

enum { NOWHERE = 255 };

typedef struct relic_set {
    uint64_t words[4];
} relic_set;

static inline bool relic_has(const relic_set *set, int hex) {
    return set->words[hex >> 6] >> (hex & 63) & 1;
}

static inline void relic_put(relic_set *set, int hex) {
    set->words[hex >> 6] |= UINT64_C(1) << (hex & 63);
}

static inline void relic_take(relic_set *set, int hex) {
    set->words[hex >> 6] &= ~(UINT64_C(1) << (hex & 63));
}

static inline void relic_join(relic_set *set, const relic_set *more) {
    for (int i = 0; i < 4; i++) {
        set->words[i] |= more->words[i];
    }
}

static inline relic_set relic_both(const relic_set *a, const relic_set *b) {
    relic_set both;
    for (int i = 0; i < 4; i++) {
        both.words[i] = a->words[i] & b->words[i];
    }
    return both;
}

static inline relic_set relic_without(const relic_set *a, const relic_set *b) {
    relic_set rest;
    for (int i = 0; i < 4; i++) {
        rest.words[i] = a->words[i] & ~b->words[i];
    }
    return rest;
}

static inline bool relic_meet(const relic_set *a, const relic_set *b) {
    relic_set both = relic_both(a, b);
    return both.words[0] | both.words[1] | both.words[2] | both.words[3];
}

/* Removes the lowest hex from a set and returns it, or NOWHERE if the set is empty. */
static inline int relic_pop_hex(relic_set *set) {
    for (int i = 0; i < 4; i++) {
        if (set->words[i]) {
            int bit = __builtin_ctzll(set->words[i]);
            set->words[i] &= set->words[i] - 1;
            return i * 64 + bit;
        }
    }
    return NOWHERE;
}

/* Removes the lowest bit from a small set that is not empty, and returns its position. */
static inline int relic_pop(unsigned *bits) {
    int bit = __builtin_ctz(*bits);
    *bits &= *bits - 1;
    return bit;
}

static inline int relic_count(unsigned bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) {
        count++;
    }
    return count;
}

#endif
