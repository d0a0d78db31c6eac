#include "tournaments/results/listing.h"

#include <stdlib.h>

#include "tournaments/util/string_interner.h"
#include "tournaments/util/system.h"

/* Names as their cells hold them. */
struct spar_listing {
    const spar_tournament *tournament;
    spar_string_interner variants;
    struct names {
        spar_string_interner agents;
        spar_string_interner pool;
        spar_string_interner sides;
    } * names;
};

static void add_all(spar_string_interner *interner, const spar_piece *cells, int count) {
    for (int i = 0; i < (count ? count : 1); i++) {
        spar_string_interner_add(interner, cells[i].bytes, cells[i].size);
    }
}

spar_listing *spar_listing_new(const spar_tournament *tournament, const spar_layout *layout) {
    spar_listing *listing = spar_new(1, sizeof *listing);
    listing->tournament = tournament;
    listing->names = spar_new((size_t)tournament->variant_count, sizeof *listing->names);
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_variant *variant = &tournament->variants[v];
        const spar_variant_cells *cells = &layout->variants[v];
        add_all(&listing->variants, &cells->name, 1);
        add_all(&listing->names[v].agents, cells->agents, variant->schedule.agents);
        add_all(&listing->names[v].pool, cells->pool, variant->pool.count);
        add_all(&listing->names[v].sides, cells->sides, variant->sides.count);
    }
    return listing;
}

void spar_listing_free(spar_listing *listing) {
    for (int v = 0; v < listing->tournament->variant_count; v++) {
        spar_string_interner_free(&listing->names[v].agents);
        spar_string_interner_free(&listing->names[v].pool);
        spar_string_interner_free(&listing->names[v].sides);
    }
    spar_string_interner_free(&listing->variants);
    free(listing->names);
    free(listing);
}

/* A lone name needs no search: writing the row again shows whether it is the right one. */
static int find(const spar_string_interner *interner, spar_piece cell) {
    return interner->count == 1 ? 0 : spar_string_interner_find(interner, cell.bytes, cell.size);
}

static bool read_place(const spar_listing *listing, const spar_piece *cells,
                       spar_fixture *fixture) {
    int variant = find(&listing->variants, cells[SPAR_COLUMN_VARIANT]);
    int entry = variant < 0 ? -1 : find(&listing->names[variant].pool, cells[SPAR_COLUMN_POOL]);
    if (entry >= 0) {
        fixture->variant = &listing->tournament->variants[variant];
        fixture->scenario = &fixture->variant->scenarios[entry];
        fixture->seed = (uint64_t)spar_piece_integer(cells[SPAR_COLUMN_SEED]);
    }
    return entry >= 0;
}

bool spar_listing_read(const spar_listing *listing, const char *row, int seat,
                       spar_fixture *fixture) {
    spar_piece cells[SPAR_COLUMN_SIDE + 1];
    for (int column = 0; column < SPAR_COUNT(cells); column++) {
        cells[column] = spar_piece_cut(&row);
    }
    if (seat == 0 && !read_place(listing, cells, fixture)) {
        return false;
    }
    const struct names *names = &listing->names[fixture->variant->number];
    fixture->agents[seat] = find(&names->agents, cells[SPAR_COLUMN_AGENT]);
    fixture->sides[seat] = find(&names->sides, cells[SPAR_COLUMN_SIDE]);
    return fixture->agents[seat] >= 0 && fixture->sides[seat] >= 0;
}
