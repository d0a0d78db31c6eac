/* One pass over a match's actions, which writes its frames and its log. */
#ifndef SPAR_REPLAY_WRITER_H
#define SPAR_REPLAY_WRITER_H

#include "tournaments/replay/replay.h"

typedef struct spar_replay_writer {
    int64_t stride;  /* One frame in this many is kept. With 0 they are only counted. */
    size_t log_room; /* The bytes for actions, and again for their reasons and for events. */

    /* Afterwards. */
    int64_t offered; /* The frames that there were to keep. */
    bool is_log_cut;
    spar_error scene_fault;
    /* JSON, and then the strings that its numbers stand for, each after a NUL. */
    spar_text text;
} spar_replay_writer;

/* False if the actions did not lead to the recorded state. */
bool spar_replay_writer_run(spar_replay_writer *writer, const spar_match_view *match,
                            spar_heartbeat *heartbeat);

/* The metrics that frames have. An engine gives its own only at the end, so its picture has them.
 */
static inline int spar_replay_metric_count(const spar_rules *rules) {
    return spar_rules_are_external(rules) ? 0 : spar_rules_count(rules, SPAR_METRICS);
}

/* The metric that is the game's `lead`, or else the column after the metrics, which then has the
 * game's evaluation, or else a metric called `points`. -1 if it has none of these. */
int spar_replay_lead_column(const spar_rules *rules);

#endif
