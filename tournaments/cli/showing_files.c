/* A match that has been played, as a recording and as a page. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "tournaments/cli/showing.h"
#include "tournaments/report/page.h"
#include "tournaments/runner/child.h"
#include "tournaments/system/disk.h"
#include "tournaments/system/system.h"

enum { MAX_PAGE_BYTES = 2 << 20, LEAST_FILMING_SECONDS = 30 };

bool spar_showing_record(const spar_showing *showing, const char *path, spar_error *error) {
    spar_recorded match = spar_showing_footage(showing).match;
    json_t *recording = spar_recording_new(&match);
    bool ok = spar_file_replace_json(path, recording, error);
    json_decref(recording);
    return ok;
}

typedef struct filming {
    const spar_showing *showing;
    spar_lane *lane;
    spar_exit status;
} filming;

static void film_in_child(void *context) {
    filming *job = context;
    const spar_showing *showing = job->showing;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    spar_footage footage = spar_showing_footage(showing);
    json_t *replay = spar_film_make(&footage, MAX_PAGE_BYTES, job->lane, &job->lane->why);
    if (replay) {
        bool ok = spar_page_write_replay(showing->page, replay, &job->lane->why);
        job->status = ok ? SPAR_EXIT_DONE : SPAR_EXIT_CANNOT_GO_ON;
    }
    json_decref(replay);
}

spar_exit spar_showing_write_page(const spar_showing *showing, spar_error *error) {
    if (!showing->page) {
        return SPAR_EXIT_DONE;
    }
    spar_lanes lanes = spar_lanes_new(1, spar_record_size(showing->rules));
    filming *job = spar_shared_new(sizeof *job);
    *job = (filming){showing, spar_lanes_at(&lanes, 0), SPAR_EXIT_FAILED};
    spar_record_clear(&job->lane->record, showing->rules);
    /* Packing and writing a large page take longer than a tight limit for one move. */
    spar_guard(job->lane, fmax(showing->move_timeout, LEAST_FILMING_SECONDS), film_in_child, job);
    spar_exit status = job->status;
    *error = job->lane->why;
    if (status == SPAR_EXIT_FAILED) {
        fprintf(stderr, "spar: --html: the match cannot be drawn: %s\n", error->message);
    }
    spar_shared_free(job, sizeof *job);
    spar_lanes_free(&lanes);
    return status;
}
