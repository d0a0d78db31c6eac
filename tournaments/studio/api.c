/* What the page can ask of the server. Each request is a POST of a JSON object to /api/NAME. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/params/params.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/report/report.h"
#include "tournaments/studio/studio.h"
#include "tournaments/util/containers.h"
#include "tournaments/util/disk.h"
#include "tournaments/util/json_rows.h"

enum { MOST_REPORT_BYTES = 64 << 20 };

/* What a program prints need not be UTF-8, and JSON must be. */
static json_t *as_string(const char *bytes, size_t count) {
    json_t *string = json_stringn(bytes, count);
    if (string) {
        return string;
    }
    spar_auto_text plain = {0};
    for (size_t i = 0; i < count; i++) {
        spar_text_append(&plain, (unsigned char)bytes[i] < 0x80 ? &bytes[i] : "?", 1);
    }
    return spar_need(json_stringn(spar_text_string(&plain), plain.length));
}

static json_t *text_as_string(const spar_text *text) {
    return as_string(spar_text_string(text), text->length);
}

static json_t *describe_job(const spar_job *job) {
    spar_auto_text typed = {0};
    spar_job_spell(job, &typed);
    return json_pack("{sI,sO,so*,so,sb}", "id", (json_int_t)job->id, "request", job->request,
                     "path", json_string(job->path), "command", text_as_string(&typed),
                     "is_running", job->process && !job->was_stopped);
}

static json_t *survey(spar_studio *studio, spar_request *request) {
    json_t *found = spar_studio_survey(&studio->folders);
    json_t *jobs = spar_json_list_at(found, "jobs");
    for (ptrdiff_t i = 0; i < arrlen(studio->jobs.items); i++) {
        if (studio->jobs.items[i]->kind != SPAR_JOB_QUESTION) {
            json_array_append_new(jobs, describe_job(studio->jobs.items[i]));
        }
    }
    json_object_set_new(found, "subject", json_string(studio->subject));
    json_object_set_new(found, "home", json_string(studio->folders.home.text));
    return found;
}

static json_t *stamp(spar_studio *studio, spar_request *request) {
    uint64_t value =
        spar_studio_stamp(&studio->folders, spar_call_values(studio->call, "params")) +
        spar_studio_stamp(&(spar_studio_folders){0}, spar_call_values(studio->call, "plugin"));
    return json_pack("{ss}", "stamp", spar_hash_format(value).text);
}

/* What the page's forms begin with. */
static json_t *tournament(spar_studio *studio, spar_request *request) {
    const char *path = spar_studio_path(studio, request, "path");
    json_auto_t *config = path ? spar_json_load(path, &request->error) : NULL;
    if (!config) {
        return NULL;
    }
    json_auto_t *agents =
        spar_config_agents(config, json_string_value(json_object_get(request->body, "variant")));
    spar_auto_text text = {0};
    spar_json_write(config, JSON_COMPACT, &text);
    return json_pack("{so,sO*,sb,sb,ss}", "agents", spar_json_add_keys(json_array(), agents),
                     "seeds", json_object_get(config, "seeds"), "has_tuning",
                     json_object_get(config, "tune") != NULL, "has_variants",
                     json_object_get(config, "variants") || json_object_get(config, "sweep"),
                     "hash", spar_hash_format(spar_hash(text.data, text.length, 0)).text);
}

static json_t *report(spar_studio *studio, spar_request *request) {
    const char *folder = spar_studio_path(studio, request, "path");
    spar_path path = spar_path_join(folder ? folder : "", SPAR_REPORT_FILE);
    spar_auto_text page = {0};
    bool ok =
        folder && spar_studio_allows(studio, request, path.text) &&
        (spar_path_is_file(path.text) || SPAR_FAIL(&request->error, "%s is no file", path.text)) &&
        spar_file_read_bytes(path.text, MOST_REPORT_BYTES, &page, &request->error);
    return ok ? json_pack("{so}", "html", text_as_string(&page)) : NULL;
}

/* The change that a tuning or an audit proposes. */
static json_t *proposal(spar_studio *studio, spar_request *request) {
    const char *folder = spar_studio_path(studio, request, "path");
    spar_path path = spar_path_join(folder ? folder : "", "params.json");
    if (!folder || !spar_path_is_file(path.text)) {
        return folder ? json_object() : NULL;
    }
    return spar_studio_allows(studio, request, path.text)
               ? spar_json_load(path.text, &request->error)
               : NULL;
}

/* With O_EXCL no file is replaced and no link is followed, whatever appears meanwhile. */
static bool create_file(const char *path, const spar_text *content, spar_request *request) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno == EEXIST) {
        request->status = SPAR_HTTP_CONFLICT;
        return SPAR_FAIL(&request->error, "%s is there already. Give another name", path);
    }
    bool ok = file >= 0 && spar_write_all(file, content->data, content->length) && fsync(file) == 0;
    if (!ok) {
        request->status = SPAR_HTTP_FAILED;
        spar_error_set(&request->error, "%s: cannot write: %s", path, strerror(errno));
    }
    if (file >= 0) {
        close(file);
        if (!ok) {
            unlink(path);
        }
    }
    return ok;
}

static json_t *save(spar_studio *studio, spar_request *request) {
    const char *name = spar_json_get_string(request->body, "name");
    json_t *changes = json_object_get(request->body, "changes");
    spar_path path = spar_path_join(studio->folders.home.text, name);
    bool ok =
        (json_object_size(changes) || SPAR_FAIL(&request->error, "nothing has been changed")) &&
        spar_studio_allows(studio, request, spar_path_folder(path.text).text) &&
        (spar_string_ends(path.text, ".json") ||
         SPAR_FAIL(&request->error, "the name of a parameter file must end in .json"));
    if (!ok) {
        return NULL;
    }
    json_auto_t *content = spar_need(json_pack("{si}", SPAR_PARAMS_FORMAT_KEY, SPAR_PARAMS_FORMAT));
    json_object_update_missing(content, changes);
    spar_auto_text text = {0};
    spar_json_write(content, JSON_INDENT(2), &text);
    spar_text_add(&text, "\n");
    return create_file(path.text, &text, request) ? json_pack("{ss}", "path", path.text) : NULL;
}

static spar_job *find_job(const spar_studio *studio, spar_request *request) {
    spar_job *job = spar_jobs_find(&studio->jobs, spar_json_get_integer(request->body, "id"));
    if (!job) {
        request->status = SPAR_HTTP_NOT_FOUND;
        spar_error_set(&request->error, "the studio no longer has that command");
    }
    return job;
}

static bool make_room(spar_studio *studio, spar_request *request) {
    if (spar_jobs_make_room(&studio->jobs)) {
        return true;
    }
    request->status = SPAR_HTTP_TOO_MANY;
    return SPAR_FAIL(&request->error, "the studio runs at most %d commands at once. Stop one first",
                     SPAR_MOST_RUNNING_JOBS);
}

static json_t *start(spar_studio *studio, spar_request *request) {
    const spar_job *job = make_room(studio, request) ? spar_studio_start(studio, request) : NULL;
    return job ? describe_job(job) : NULL;
}

/* The same command continues a run or a study that was stopped. */
static json_t *resume(spar_studio *studio, spar_request *request) {
    spar_job *job = make_room(studio, request) ? find_job(studio, request) : NULL;
    if (!job) {
        return NULL;
    }
    if (job->process || job->kind < SPAR_JOB_RUN) {
        spar_error_set(&request->error, "only a run or a study that has stopped can be continued");
        return NULL;
    }
    const spar_job *next = spar_jobs_start(&studio->jobs, job->kind, job->request, job->arguments,
                                           job->path, &request->error);
    if (!next) {
        return NULL;
    }
    spar_jobs_forget(&studio->jobs, job);
    return describe_job(next);
}

/* With "wait", the answer is held back until there is output or the command has ended. */
static json_t *read_job(spar_studio *studio, spar_request *request) {
    spar_job *job = find_job(studio, request);
    if (!job) {
        return NULL;
    }
    spar_auto_text lines = {0};
    int64_t next = spar_job_read(job, spar_json_get_integer(request->body, "from"), &lines);
    if (job->process && !lines.length && request->may_wait &&
        json_is_true(json_object_get(request->body, "wait"))) {
        request->waits = true;
        return NULL;
    }
    json_t *answer = json_pack("{so,sI,so,so,sb}", "output", text_as_string(&lines), "next",
                               (json_int_t)next, "log", text_as_string(&job->log), "status",
                               job->process ? json_null() : json_integer(job->status),
                               "was_stopped", job->was_stopped);
    if (!job->process && job->kind == SPAR_JOB_QUESTION) {
        spar_jobs_forget(&studio->jobs, job);
    }
    return answer;
}

static json_t *send_line(spar_studio *studio, spar_request *request) {
    const spar_job *job = find_job(studio, request);
    const json_t *message = json_object_get(request->body, "message");
    bool ok = job &&
              (json_is_object(message) ||
               SPAR_FAIL_KEY(&request->error, "message", message, "an object")) &&
              spar_job_send(job, message, &request->error);
    return ok ? json_object() : NULL;
}

/* One that has ended and is forgotten has done as it was asked. */
static json_t *stop(spar_studio *studio, spar_request *request) {
    spar_job *job = spar_jobs_find(&studio->jobs, spar_json_get_integer(request->body, "id"));
    if (job) {
        spar_job_stop(job);
    }
    return json_object();
}

void spar_studio_handle(void *context, spar_request *request) {
    static const struct {
        const char *name;
        json_t *(*answer)(spar_studio *studio, spar_request *request);
    } routes[] = {{"survey", survey}, {"stamp", stamp},      {"tournament", tournament},
                  {"report", report}, {"save", save},        {"start", start},
                  {"resume", resume}, {"read", read_job},    {"send", send_line},
                  {"stop", stop},     {"proposal", proposal}};
    for (int i = 0; i < SPAR_COUNT(routes); i++) {
        if (strcmp(routes[i].name, request->name) == 0) {
            request->answer = routes[i].answer(context, request);
            return;
        }
    }
    request->status = SPAR_HTTP_NOT_FOUND;
    spar_error_set(&request->error, "the studio has no such request");
}
