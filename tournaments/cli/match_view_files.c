/* A match that has been played, as a recording and as a page. */
#include <math.h>
#include <stdio.h>

#include "tournaments/cli/match_view_output.h"
#include "tournaments/external/tape.h"
#include "tournaments/replay/recording.h"
#include "tournaments/replay/replay.h"
#include "tournaments/report/page.h"
#include "tournaments/runner/child.h"
#include "tournaments/runner/guarded_json.h"
#include "tournaments/util/disk.h"

enum { MAX_PAGE_BYTES = 2 << 20, LEAST_REPLAY_SECONDS = 30 };

bool spar_match_view_record(const spar_match_view *view, const char *path, bool keeps_source,
                            spar_error *error) {
    json_auto_t *recording = spar_recording_new(view, keeps_source);
    return spar_file_replace_json(path, recording, error);
}

static json_t *make_frames(const void *view, spar_worker_slot *slot) {
    /* If an engine's match is still under way, playing its tape must not add to it. */
    spar_tape_record(NULL);
    return spar_replay_make(view, MAX_PAGE_BYTES, slot, &slot->why);
}

json_t *spar_match_view_frames(const spar_match_view *view, spar_error *error) {
    return spar_guard_json(view->rules, fmax(view->move_timeout, LEAST_REPLAY_SECONDS), make_frames,
                           view, error);
}

typedef struct replay_job {
    const spar_match_view *view;
    spar_worker_slot *slot;
    spar_exit status;
} replay_job;

static void replay_in_child(void *context) {
    replay_job *job = context;
    const spar_match_view *view = job->view;
    json_auto_t *replay = spar_replay_make(view, MAX_PAGE_BYTES, job->slot, &job->slot->why);
    if (replay) {
        bool ok = spar_page_write_replay(view->page, replay, &job->slot->why);
        job->status = ok ? SPAR_EXIT_DONE : SPAR_EXIT_CANNOT_GO_ON;
    }
}

spar_exit spar_match_view_write_page(const spar_match_view *view, spar_error *error) {
    if (!view->page) {
        return SPAR_EXIT_DONE;
    }
    replay_job *job = spar_shared_new(sizeof *job);
    *job =
        (replay_job){view, spar_worker_slot_new(spar_record_size(view->rules)), SPAR_EXIT_FAILED};
    spar_record_clear(&job->slot->record, view->rules);
    /* Packing and writing a large page take longer than a tight limit for one move. */
    spar_guard(job->slot, fmax(view->move_timeout, LEAST_REPLAY_SECONDS), replay_in_child, job);
    spar_exit status = job->status;
    *error = job->slot->why;
    if (status == SPAR_EXIT_FAILED) {
        fprintf(stderr, "spar: --html: the match cannot be drawn: %s\n", error->message);
    }
    spar_shared_free(job->slot);
    spar_shared_free(job);
    return status;
}
