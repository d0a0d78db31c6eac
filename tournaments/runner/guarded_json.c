#include "tournaments/runner/guarded_json.h"

#include "tournaments/runner/child.h"
#include "tournaments/util/system.h"

enum { MOST_BYTES = 64 << 20 };

typedef struct question {
    spar_json_maker make;
    const void *context;
    spar_worker_slot *slot;
    char *answer; /* Shared, with room for a NUL. */
} question;

static void answer_in_child(void *context) {
    const question *job = context;
    json_auto_t *answer = job->make(job->context, job->slot);
    if (answer && json_dumpb(answer, job->answer, MOST_BYTES, JSON_COMPACT) > MOST_BYTES) {
        spar_error_set(&job->slot->why, "the answer is over %d bytes", MOST_BYTES);
    }
}

json_t *spar_guard_json(const spar_rules *rules, double timeout, spar_json_maker make,
                        const void *context, spar_error *error) {
    question job = {make, context, spar_worker_slot_new(spar_record_size(rules)),
                    spar_shared_new(MOST_BYTES + 1)};
    spar_record_clear(&job.slot->record, rules);
    bool survived = spar_guard(job.slot, timeout, answer_in_child, &job);
    json_t *answer = survived ? json_loads(job.answer, 0, NULL) : NULL;
    if (!answer) {
        *error = job.slot->why;
    }
    spar_shared_free(job.answer);
    spar_shared_free(job.slot);
    return answer;
}
