/* Reads timeline.csv back. It is only a sample, so a match that is not whole is passed over. */
#include <csv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/results/timeline.h"
#include "tournaments/util/system.h"

typedef struct reading {
    const spar_tournament *tournament;
    void (*on_trajectory)(void *, const spar_trajectory *);
    void *context;
    spar_trajectory trajectory;
    double *metrics;
    int rows; /* Of the match at hand. */
    double *cells;
    int column;
} reading;

static void on_cell(void *bytes, size_t size, void *context) {
    reading *job = context;
    if (job->column < SPAR_TIMELINE_METRICS + job->trajectory.metric_count &&
        (!size || !spar_number_read(bytes, &job->cells[job->column]))) {
        job->cells[job->column] = NAN;
    }
    job->column++;
}

static bool is_count(double value) {
    return value >= 0 && value <= (double)SPAR_MAX_EXACT;
}

static bool continues_match(reading *job) {
    const double *cells = job->cells;
    if (job->column != SPAR_TIMELINE_METRICS + job->trajectory.metric_count ||
        !is_count(cells[SPAR_TIMELINE_MATCH_ID]) ||
        !(fabs(cells[SPAR_TIMELINE_TICKS]) <= INT32_MAX) || isnan(cells[SPAR_TIMELINE_SCORE])) {
        return false;
    }
    if (cells[SPAR_TIMELINE_SEAT] == 0 && cells[SPAR_TIMELINE_TENTH] == 0) {
        job->rows = 0;
        job->trajectory.has_lead = true;
        spar_tournament_fixture(job->tournament, (int64_t)cells[SPAR_TIMELINE_MATCH_ID],
                                &job->trajectory.fixture);
    }
    return cells[SPAR_TIMELINE_MATCH_ID] == (double)job->trajectory.fixture.id &&
           cells[SPAR_TIMELINE_SEAT] * (SPAR_TENTHS + 1) + cells[SPAR_TIMELINE_TENTH] == job->rows;
}

static void on_row_end(int terminator, void *context) {
    reading *job = context;
    spar_trajectory *trajectory = &job->trajectory;
    if (continues_match(job)) {
        int seat = job->rows / (SPAR_TENTHS + 1);
        int tenth = job->rows % (SPAR_TENTHS + 1);
        size_t count = (size_t)trajectory->metric_count;
        trajectory->scores[seat] = job->cells[SPAR_TIMELINE_SCORE];
        trajectory->ticks[tenth] = (int64_t)job->cells[SPAR_TIMELINE_TICKS];
        trajectory->leads[tenth][seat] = job->cells[SPAR_TIMELINE_LEAD];
        trajectory->has_lead &= !isnan(job->cells[SPAR_TIMELINE_LEAD]);
        memcpy(job->metrics + (size_t)job->rows * count, job->cells + SPAR_TIMELINE_METRICS,
               count * sizeof(double));
        if (++job->rows == trajectory->fixture.variant->schedule.seats * (SPAR_TENTHS + 1)) {
            job->on_trajectory(job->context, trajectory);
            trajectory->fixture.id = -1;
        }
    }
    job->column = 0;
}

void spar_timeline_read(const spar_tournament *tournament, const spar_layout *layout,
                        const char *folder, void (*on_trajectory)(void *, const spar_trajectory *),
                        void *context) {
    spar_path path = spar_path_join(folder, SPAR_TIMELINE_FILE);
    FILE *file = fopen(path.text, "rbe");
    if (!file) {
        return;
    }
    size_t count = (size_t)layout->metric_columns;
    double *metrics = spar_new(count * SPAR_MAX_SEATS * (SPAR_TENTHS + 1) + 1, sizeof(double));
    reading job = {tournament, on_trajectory,
                   context,    {.fixture.id = -1, .metric_count = (int)count, .metrics = metrics},
                   metrics,    .cells = spar_new(SPAR_TIMELINE_METRICS + count, sizeof(double))};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    char block[1 << 14];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        csv_parse(&parser, block, size, on_cell, on_row_end, &job);
    }
    csv_free(&parser);
    free(job.cells);
    free(metrics);
    fclose(file);
}
