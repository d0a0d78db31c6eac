#include "tournaments/studio/jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util/error.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/command/print.h"
#include "tournaments/runner/child.h"
#include "tournaments/util/containers.h"

enum { MOST_SESSIONS = 4, MOST_KEPT_JOBS = 200, MOST_PRINTED = 64 << 20, MOST_LOGGED = 16 << 10 };
/* At the end of its input a session saves its match and ends, unless an agent is deep in thought.
 */
enum { SESSION_GRACE_SECONDS = 3 };
enum { READ_END, WRITE_END };

static void close_once(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

static _Noreturn void become(const spar_jobs *jobs, const spar_job *job, int pipes[3][2]) {
    /* A run that gets this finishes its files, as it does not under SIGKILL. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGTERM, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    dup2(pipes[STDIN_FILENO][READ_END], STDIN_FILENO);
    dup2(pipes[STDOUT_FILENO][WRITE_END], STDOUT_FILENO);
    dup2(pipes[STDERR_FILENO][WRITE_END], STDERR_FILENO);
    if (job->kind == SPAR_JOB_RUN) {
        /* A report's replays would hold up the next change, and the studio can show any match. */
        setenv("SPAR_REPLAY_SECONDS", "0", 0);
    }
    size_t count = json_array_size(job->arguments);
    const char **words = spar_new(count + 2, sizeof *words);
    words[0] = jobs->program.text;
    for (size_t i = 0; i < count; i++) {
        words[i + 1] = json_string_value(json_array_get(job->arguments, i));
    }
    execv(words[0], (char *const *)words);
    fprintf(stderr, "spar: cannot start %s: %s\n", words[0], strerror(errno));
    _exit(SPAR_EXIT_CANNOT_GO_ON);
}

static int keep_end(int *end) {
    int kept = *end;
    *end = -1;
    fcntl(kept, F_SETFL, O_NONBLOCK);
    return kept;
}

static bool launch(const spar_jobs *jobs, spar_job *job, spar_error *error) {
    int pipes[3][2] = {{-1, -1}, {-1, -1}, {-1, -1}};
    bool ok = true;
    for (int i = 0; ok && i < SPAR_COUNT(pipes); i++) {
        ok = pipe2(pipes[i], O_CLOEXEC) == 0;
    }
    pid_t child = ok ? spar_child_start(true) : -1;
    if (child == 0) {
        become(jobs, job, pipes);
    }
    if (child < 0) {
        spar_error_set(error, "cannot start a process: %s", strerror(errno));
    } else {
        job->process = child;
        job->input = job->kind == SPAR_JOB_SESSION ? keep_end(&pipes[STDIN_FILENO][WRITE_END]) : -1;
        job->output = keep_end(&pipes[STDOUT_FILENO][READ_END]);
        job->errors = keep_end(&pipes[STDERR_FILENO][READ_END]);
    }
    for (int i = 0; i < SPAR_COUNT(pipes); i++) {
        close_once(&pipes[i][READ_END]);
        close_once(&pipes[i][WRITE_END]);
    }
    return child > 0;
}

/* A session that has ended holds a whole match's frames, which no page will ask for again. */
bool spar_jobs_make_room(spar_jobs *jobs) {
    int sessions = 0;
    for (ptrdiff_t i = arrlen(jobs->items) - 1; i >= 0; i--) {
        spar_job *job = jobs->items[i];
        if (!job->process && (arrlen(jobs->items) - i > MOST_KEPT_JOBS ||
                              (job->kind == SPAR_JOB_SESSION && ++sessions > MOST_SESSIONS))) {
            spar_jobs_forget(jobs, job);
        }
    }
    return spar_jobs_count_running(jobs) < SPAR_MOST_RUNNING_JOBS;
}

/* A page that is closed says nothing, so its match would stay open for ever. */
static void close_old_sessions(const spar_jobs *jobs) {
    int open = 0;
    for (ptrdiff_t i = arrlen(jobs->items) - 1; i >= 0; i--) {
        if (jobs->items[i]->input >= 0 && ++open > MOST_SESSIONS) {
            spar_job_stop(jobs->items[i]);
        }
    }
}

spar_job *spar_jobs_start(spar_jobs *jobs, spar_job_kind kind, json_t *request, json_t *arguments,
                          const char *path, spar_error *error) {
    spar_job *job = spar_new(1, sizeof *job);
    *job = (spar_job){++jobs->last_id,
                      kind,
                      json_incref(request),
                      json_incref(arguments),
                      path ? spar_need(strdup(path)) : NULL,
                      .input = -1,
                      .output = -1,
                      .errors = -1};
    arrput(jobs->items, job);
    if (!launch(jobs, job, error)) {
        spar_jobs_forget(jobs, job);
        return NULL;
    }
    close_old_sessions(jobs);
    return job;
}

spar_job *spar_jobs_find(const spar_jobs *jobs, int64_t id) {
    for (ptrdiff_t i = 0; i < arrlen(jobs->items); i++) {
        if (jobs->items[i]->id == id) {
            return jobs->items[i];
        }
    }
    return NULL;
}

static void close_pipes(spar_job *job) {
    close_once(&job->input);
    close_once(&job->output);
    close_once(&job->errors);
}

void spar_jobs_forget(spar_jobs *jobs, spar_job *job) {
    ptrdiff_t place = 0;
    while (jobs->items[place] != job) {
        place++;
    }
    arrdel(jobs->items, place);
    if (job->process) {
        spar_child_kill(job->process);
    }
    close_pipes(job);
    json_decref(job->request);
    json_decref(job->arguments);
    free(job->path);
    spar_text_free(&job->printed);
    spar_text_free(&job->log);
    free(job);
}

void spar_jobs_list_descriptors(const spar_jobs *jobs, struct pollfd **polled) {
    for (ptrdiff_t i = 0; i < arrlen(jobs->items); i++) {
        if (jobs->items[i]->process) {
            arrput(*polled, ((struct pollfd){jobs->items[i]->output, POLLIN}));
            arrput(*polled, ((struct pollfd){jobs->items[i]->errors, POLLIN}));
        }
    }
}

/* A bounded amount at a time, so that one which floods cannot keep the server from the others. */
static bool drain(int *descriptor, spar_text *text) {
    enum { PIECE = 64 << 10, MOST_PIECES = 32 };
    size_t before = text->length;
    for (int i = 0; i < MOST_PIECES && *descriptor >= 0; i++) {
        char bytes[PIECE];
        ssize_t count = read(*descriptor, bytes, sizeof bytes);
        if (count == 0) {
            close_once(descriptor);
        }
        if (count <= 0) {
            break;
        }
        spar_text_append(text, bytes, (size_t)count);
    }
    return text->length > before;
}

static size_t drop_first(spar_text *text, size_t count) {
    if (count) {
        memmove(text->data, text->data + count, text->length - count + 1);
        text->length -= count;
    }
    return count;
}

/* Where the line begins that holds this byte. */
static size_t line_start(const spar_text *text, size_t place) {
    const char *end = place ? memrchr(text->data, '\n', place) : NULL;
    return end ? (size_t)(end + 1 - text->data) : 0;
}

static void trim(spar_job *job) {
    spar_text *printed = &job->printed;
    size_t whole = line_start(printed, printed->length);
    if (whole && job->kind == SPAR_JOB_RUN) {
        job->dropped += (int64_t)drop_first(printed, line_start(printed, whole - 1));
    } else if (printed->length > MOST_PRINTED) {
        size_t start = line_start(printed, printed->length / 2);
        job->dropped += (int64_t)drop_first(printed, start ? start : printed->length);
    }
    if (job->log.length > MOST_LOGGED) {
        drop_first(&job->log, job->log.length - MOST_LOGGED);
    }
}

bool spar_jobs_collect(spar_jobs *jobs) {
    bool has_news = false;
    for (ptrdiff_t i = 0; i < arrlen(jobs->items); i++) {
        spar_job *job = jobs->items[i];
        if (job->process && job->kill_at > 0 && spar_now() > job->kill_at) {
            kill(job->process, SIGTERM);
        }
        /* Asked first, so that all it printed is in the pipes by the time that they are read. */
        bool has_ended = job->process && spar_child_has_ended(job->process);
        has_news |= drain(&job->output, &job->printed);
        has_news |= drain(&job->errors, &job->log);
        trim(job);
        if (has_ended) {
            int death = spar_child_kill(job->process);
            job->status = WIFSIGNALED(death) ? 128 + WTERMSIG(death) : WEXITSTATUS(death);
            job->process = 0;
            close_pipes(job);
            if (job->path) {
                /* One that was refused leaves its folder empty. Any other stays. */
                rmdir(job->path);
            }
            has_news = true;
        }
    }
    return has_news;
}

int spar_jobs_count_running(const spar_jobs *jobs) {
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(jobs->items); i++) {
        count += jobs->items[i]->process != 0;
    }
    return count;
}

void spar_jobs_free(spar_jobs *jobs) {
    while (arrlen(jobs->items)) {
        spar_jobs_forget(jobs, jobs->items[0]);
    }
    arrfree(jobs->items);
}

void spar_job_spell(const spar_job *job, spar_text *out) {
    spar_text_add(out, "spar");
    for (size_t i = 0; i < json_array_size(job->arguments); i++) {
        spar_text_add(out, " ");
        spar_shell_word(out, json_string_value(json_array_get(job->arguments, i)));
    }
}

int64_t spar_job_read(const spar_job *job, int64_t from, spar_text *lines) {
    const spar_text *printed = &job->printed;
    size_t end = job->process ? line_start(printed, printed->length) : printed->length;
    size_t start = from > job->dropped ? (size_t)(from - job->dropped) : 0;
    if (start < end) {
        spar_text_append(lines, printed->data + start, end - start);
    }
    return job->dropped + (int64_t)end;
}

bool spar_job_send(const spar_job *job, const json_t *message, spar_error *error) {
    spar_auto_text line = {0};
    spar_json_write(message, JSON_COMPACT, &line);
    spar_text_append(&line, "\n", 1);
    /* Up to that size a pipe takes all of it or none. */
    if (line.length > PIPE_BUF) {
        return SPAR_FAIL(error, "a message may have at most %d bytes", PIPE_BUF);
    }
    return (job->input >= 0 && write(job->input, line.data, line.length) > 0) ||
           SPAR_FAIL(error, "that match is no longer being played");
}

void spar_job_stop(spar_job *job) {
    if (job->process && !job->was_stopped) {
        job->was_stopped = true;
        if (job->kind == SPAR_JOB_SESSION) {
            close_once(&job->input);
            job->kill_at = spar_now() + SESSION_GRACE_SECONDS;
        } else {
            kill(job->process, SIGTERM);
        }
    }
}
