/* Sets of tiles. Most questions of the rules are a few operations on these. */
#ifndef SPAR_PLANET_TILES_H
#define SPAR_PLANET_TILES_H

#include <spar/bits.h>

enum { MAX_TILES = 192 };

typedef struct tile_set {
    uint64_t words[MAX_TILES / 64];
} tile_set;

static inline void tiles_put(tile_set *set, int tile, bool is_in) {
    uint64_t *word = &set->words[tile >> 6];
    *word = (*word & ~(UINT64_C(1) << (tile & 63))) | (uint64_t)is_in << (tile & 63);
}

static inline tile_set tiles_and(tile_set a, tile_set b) {
    return (tile_set){{a.words[0] & b.words[0], a.words[1] & b.words[1], a.words[2] & b.words[2]}};
}

static inline tile_set tiles_or(tile_set a, tile_set b) {
    return (tile_set){{a.words[0] | b.words[0], a.words[1] | b.words[1], a.words[2] | b.words[2]}};
}

static inline tile_set tiles_but(tile_set a, tile_set b) {
    return tiles_and(a, (tile_set){{~b.words[0], ~b.words[1], ~b.words[2]}});
}

static inline bool tiles_any(tile_set set) {
    return (set.words[0] | set.words[1] | set.words[2]) != 0;
}

static inline uint64_t tiles_by_nibble(uint64_t word) {
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    return (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
}

/* Without a popcount instruction, three words together cost less than one call to the library. */
static inline int tiles_count_plainly(tile_set set) {
    uint64_t sum = tiles_by_nibble(set.words[0]) + tiles_by_nibble(set.words[1]) +
                   tiles_by_nibble(set.words[2]);
    sum = (sum & UINT64_C(0x0f0f0f0f0f0f0f0f)) + (sum >> 4 & UINT64_C(0x0f0f0f0f0f0f0f0f));
    return (int)(sum * UINT64_C(0x0101010101010101) >> 56);
}

/* The first x86-64 processors lack that instruction, so a portable build must ask for it. */
static inline int tiles_count(tile_set set) {
#if defined(__x86_64__)
    if (__builtin_expect(__builtin_cpu_supports("popcnt") != 0, 1)) {
        __asm__ volatile("popcnt %0, %0; popcnt %1, %1; popcnt %2, %2"
                         : "+r"(set.words[0]), "+r"(set.words[1]), "+r"(set.words[2])
                         :
                         : "cc");
        return (int)(set.words[0] + set.words[1] + set.words[2]);
    }
#endif
    return tiles_count_plainly(set);
}

/* Removes the lowest tile and returns it, or -1 from an empty set. */
static inline int tiles_pop(tile_set *set) {
    return spar_bitset_pop(set->words, SPAR_COUNT(set->words), -1);
}

#endif
