/* The commands that the studio has started. Each is this same program in a process of its own,
 * which is asked to stop when the studio ends, however it ends. */
#ifndef SPAR_JOBS_H
#define SPAR_JOBS_H

#include <jansson.h>
#include <poll.h>
#include <sys/types.h>

#include "core/util/file.h"

enum { SPAR_MOST_RUNNING_JOBS = 16 };

typedef enum spar_job_kind {
    SPAR_JOB_QUESTION, /* It is forgotten once its answer has been read. */
    SPAR_JOB_SESSION,  /* It takes lines of input. */
    SPAR_JOB_RUN,      /* Only its newest line of output matters. */
    SPAR_JOB_STUDY
} spar_job_kind;

typedef struct spar_job {
    int64_t id;
    spar_job_kind kind;
    json_t *request;   /* What the page asked for. */
    json_t *arguments; /* A list of strings, which follow the program's name. */
    char *path;        /* The folder or recording that it writes, or NULL. */

    pid_t process; /* 0 once it has ended. */
    int input;     /* These three are -1 once closed. */
    int output;
    int errors;
    int status; /* Its exit status, or 128 plus the signal that ended it. */
    bool was_stopped;
    double kill_at; /* When a session that was stopped has had its time, or 0. */

    spar_text printed;
    int64_t dropped; /* The bytes that came before those. */
    spar_text log;   /* The end of its standard error. */
} spar_job;

/* Start it from zeros and the program's path. */
typedef struct spar_jobs {
    spar_path program;
    spar_job **items; /* A vector, the oldest first. */
    int64_t last_id;
} spar_jobs;

/* Whether another may start. It forgets the oldest of those that have ended. */
bool spar_jobs_make_room(spar_jobs *jobs);
/* `path` may be NULL. */
spar_job *spar_jobs_start(spar_jobs *jobs, spar_job_kind kind, json_t *request, json_t *arguments,
                          const char *path, spar_error *error);
spar_job *spar_jobs_find(const spar_jobs *jobs, int64_t id);
void spar_jobs_forget(spar_jobs *jobs, spar_job *job);

/* Adds what to poll to a vector. The caller must also wake on SIGCHLD. */
void spar_jobs_list_descriptors(const spar_jobs *jobs, struct pollfd **polled);
/* Takes in what they have printed, and which have ended. Returns whether anything had. */
bool spar_jobs_collect(spar_jobs *jobs);
int spar_jobs_count_running(const spar_jobs *jobs);
/* Kills those that still run. */
void spar_jobs_free(spar_jobs *jobs);

/* Adds its command, as a shell needs it typed. */
void spar_job_spell(const spar_job *job, spar_text *out);
/* Its whole lines from a position on, or all that is left once it has ended. Returns their end. */
int64_t spar_job_read(const spar_job *job, int64_t from, spar_text *lines);
bool spar_job_send(const spar_job *job, const json_t *message, spar_error *error);
/* As Ctrl-C does, so a run or a study first puts its folder in order. */
void spar_job_stop(spar_job *job);

#endif
