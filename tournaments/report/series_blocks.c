#include "tournaments/report/series_blocks.h"

#include <stdlib.h>

#include "tournaments/util/system.h"

void spar_series_blocks_init(spar_series_blocks *gauges, const spar_tournament *tournament,
                             size_t (*block_size)(const spar_variant *), size_t most) {
    size_t *starts = spar_new((size_t)tournament->variant_count + 1, sizeof *starts);
    int count = 0;
    for (; count < tournament->variant_count; count++) {
        starts[count + 1] = starts[count] + block_size(&tournament->variants[count]);
        if (starts[count + 1] > most) {
            break;
        }
    }
    *gauges = (spar_series_blocks){spar_new(starts[count] + 1, sizeof(spar_series)), starts, count};
}

void spar_series_blocks_close_seed(spar_series_blocks *gauges) {
    for (size_t i = 0; i < gauges->starts[gauges->variants]; i++) {
        spar_series_close_seed(&gauges->series[i], SPAR_NO_BATCH);
    }
}

void spar_series_blocks_free(spar_series_blocks *gauges) {
    for (size_t i = 0; i < gauges->starts[gauges->variants]; i++) {
        spar_series_free(&gauges->series[i]);
    }
    free(gauges->series);
    free(gauges->starts);
}

json_t *spar_series_blocks_table(const spar_series_blocks *gauges,
                                 const spar_tournament *tournament, spar_series_blocks_reader *read,
                                 double z) {
    spar_packed table = {SIZE_MAX};
    for (int v = 0; v < gauges->variants; v++) {
        const spar_variant *variant = &tournament->variants[v];
        json_t *rows = spar_need(json_array());
        read(rows, variant, spar_series_blocks_of(gauges, variant), z);
        spar_packed_add(&table, rows);
    }
    table.is_cut = gauges->variants < tournament->variant_count;
    return spar_packed_finish(&table);
}
