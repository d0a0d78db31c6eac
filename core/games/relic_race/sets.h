/* Sets of hexes. */
#ifndef SPAR_RELIC_RACE_SETS_H
#define SPAR_RELIC_RACE_SETS_H

#include <spar/bits.h>

enum { NOWHERE = 255 };

typedef struct relic_set {
    uint64_t words[4];
} relic_set;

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
    return spar_bitset_pop(set->words, SPAR_COUNT(set->words), NOWHERE);
}

#endif
