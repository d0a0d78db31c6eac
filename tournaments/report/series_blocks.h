/* Many series at once: a block of them for each variant, for as many variants as there is room. */
#ifndef SPAR_SERIES_BLOCKS_H
#define SPAR_SERIES_BLOCKS_H

#include "tournaments/report/packed.h"
#include "tournaments/schedule/tournament.h"
#include "tournaments/stats/series.h"

typedef struct spar_series_blocks {
    spar_series *series;
    size_t *starts; /* For each variant that has a block, and then the end. */
    int variants;
} spar_series_blocks;

void spar_series_blocks_init(spar_series_blocks *blocks, const spar_tournament *tournament,
                             size_t (*block_size)(const spar_variant *), size_t most);
void spar_series_blocks_close_seed(spar_series_blocks *blocks);
void spar_series_blocks_free(spar_series_blocks *blocks);

/* NULL if there was no room for the variant. */
static inline spar_series *spar_series_blocks_of(const spar_series_blocks *blocks,
                                                 const spar_variant *variant) {
    return variant->number < blocks->variants ? blocks->series + blocks->starts[variant->number]
                                              : NULL;
}

/* Adds a variant's rows to the list. */
typedef void spar_series_blocks_reader(json_t *rows, const spar_variant *variant,
                                       spar_series *block, double z);

/* The packed table of all blocks. */
json_t *spar_series_blocks_table(const spar_series_blocks *blocks,
                                 const spar_tournament *tournament, spar_series_blocks_reader *read,
                                 double z);

#endif
