/* From what the page asks for to the words of a command. The page names no flag itself, so every
 * path that reaches a command has been checked here, and no shell sees any of them. */
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/results/scan.h"
#include "tournaments/studio/studio.h"
#include "tournaments/util/disk.h"

enum { MOST_CHANGES = 1000 };

typedef struct line {
    spar_studio *studio;
    spar_request *request;
    const json_t *body;
    spar_error *error;
    json_t *words;
    const char *subject;
    bool is_replay;
    spar_path written; /* The folder or recording that it will write, or "". */
} line;

bool spar_studio_allows(const spar_studio *studio, spar_request *request, const char *path) {
    bool ok = spar_studio_holds(&studio->folders, path, &request->error);
    request->status = ok ? request->status : SPAR_HTTP_FORBIDDEN;
    return ok;
}

const char *spar_studio_path(const spar_studio *studio, spar_request *request, const char *key) {
    const char *path = NULL;
    bool ok = spar_json_string(json_object_get(request->body, key), &path, &request->error) ||
              SPAR_FAIL_AT(&request->error, "%s", key);
    return ok && spar_studio_allows(studio, request, path) ? path : NULL;
}

static bool add(const line *job, const char *word) {
    json_array_append_new(job->words, spar_need(json_string_nocheck(word)));
    return true;
}

static bool add_flag(const line *job, const char *flag, const char *value) {
    return add(job, spar_format("--%s", flag).text) && (!value || add(job, value));
}

static bool add_path(const line *job, const char *path) {
    spar_auto_text word = {0};
    spar_text_add(&word, "%s%s", *path == '-' ? "./" : "", path);
    return add(job, spar_text_string(&word));
}

/* The studio's own flag. */
static bool hand_on(const line *job, const char *flag) {
    for (const char *const *value = spar_call_values(job->studio->call, flag); *value; value++) {
        add_flag(job, flag, *value);
    }
    return true;
}

/* These two add the request's member, if it has one, as the flag of the same name. */
static bool add_integer(const line *job, const char *flag) {
    int64_t value = -1;
    return spar_json_integer_at(job->body, flag, 0, SPAR_MAX_EXACT, &value, job->error) &&
           (value < 0 || add_flag(job, flag, spar_format("%" PRId64, value).text));
}

static bool add_text(const line *job, const char *flag) {
    const json_t *value = json_object_get(job->body, flag);
    const char *text = NULL;
    return !value ||
           (spar_json_string(value, &text, job->error) ? add_flag(job, flag, text)
                                                       : SPAR_FAIL_AT(job->error, "%s", flag));
}

static bool add_switch(const line *job, const char *flag) {
    return !json_is_true(json_object_get(job->body, flag)) || add_flag(job, flag, NULL);
}

/* A stored match has the Lua game that it was played with, which today's file must not replace. */
static void add_plugins(const line *job) {
    for (const char *const *file = spar_call_values(job->studio->call, "plugin"); *file; file++) {
        if (!job->is_replay || !spar_path_is_lua(*file)) {
            add_flag(job, "plugin", *file);
        }
    }
}

static bool add_subject(line *job) {
    const char *word = spar_json_get_string(job->body, "subject");
    bool is_name = *word && spar_is_name(word) && access(word, F_OK) != 0;
    job->subject = is_name ? word : spar_studio_path(job->studio, job->request, "subject");
    return job->subject && add_path(job, job->subject);
}

/* The page's changes come last, and so win. */
static bool add_game(line *job) {
    const json_t *changes = json_object_get(job->body, "changes");
    if (changes && (!json_is_object(changes) || json_object_size(changes) > MOST_CHANGES)) {
        return SPAR_FAIL_KEY(job->error, "changes", changes, "an object of at most 1000 values");
    }
    if (!add_subject(job)) {
        return false;
    }
    hand_on(job, "params");
    hand_on(job, "set");
    SPAR_EACH_MEMBER(changes, path, value) {
        spar_auto_text assignment = {0};
        spar_text_add(&assignment, "%s=", path);
        spar_json_write(value, JSON_COMPACT, &assignment);
        add_flag(job, "set", spar_text_string(&assignment));
    }
    return true;
}

static bool add_agent(const line *job, const char *flag, const json_t *value) {
    json_auto_t *spec = spar_studio_spec(job->studio, job->request, value, ".");
    return spec && add_flag(job, flag, json_string_value(spec));
}

static bool add_spec(const line *job, const char *flag) {
    const json_t *spec = json_object_get(job->body, flag);
    return !spec || add_agent(job, flag, spec);
}

static bool add_agents(const line *job) {
    json_auto_t *config =
        spar_word_is_tournament(job->subject) ? spar_json_load(job->subject, SPAR_IGNORED) : NULL;
    json_auto_t *own =
        spar_config_agents(config, json_string_value(json_object_get(job->body, "variant")));
    const json_t *agents = json_object_get(job->body, "agents");
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(agents); i++) {
        const json_t *spec = json_array_get(agents, i);
        const char *name = json_string_value(spec);
        ok = name && json_object_get(own, name) ? add_flag(job, "agent", name)
                                                : add_agent(job, "agent", spec);
    }
    return ok;
}

/* The keys of a tournament that the page may give. None of them holds a path but `agents`. */
static bool add_keys(const line *job) {
    const json_t *agents = json_object_get(job->body, "agents");
    json_auto_t *specs = agents ? spar_need(json_array()) : NULL;
    spar_path folder = spar_path_folder(job->subject);
    for (size_t i = 0; i < json_array_size(agents); i++) {
        json_t *spec =
            spar_studio_spec(job->studio, job->request, json_array_get(agents, i), folder.text);
        if (!spec) {
            return false;
        }
        json_array_append_new(specs, spec);
    }
    json_t *tune = json_object_get(job->body, "tune");
    if ((agents && !json_is_array(agents) &&
         !SPAR_FAIL_KEY(job->error, "agents", agents, "a list")) ||
        (tune && !spar_json_object(tune, "params|targets", job->error))) {
        return false;
    }
    json_auto_t *keys = spar_need(json_pack("{sO*,sO*}", "agents", specs, "tune", tune));
    spar_auto_text text = {0};
    spar_json_write(keys, JSON_COMPACT, &text);
    return !json_object_size(keys) || add_flag(job, "with", spar_text_string(&text));
}

/* A file in the folder could be a link to one outside. */
static bool add_run(const line *job, const char *key) {
    const char *folder = spar_studio_path(job->studio, job->request, key);
    static const char *const files[] = {SPAR_MANIFEST_FILE, SPAR_MATCHES_FILE};
    for (int i = 0; folder && i < SPAR_COUNT(files); i++) {
        spar_path file = spar_path_join(folder, files[i]);
        if (spar_path_is_file(file.text) &&
            !spar_studio_allows(job->studio, job->request, file.text)) {
            return false;
        }
    }
    return folder && add_path(job, folder);
}

/* A row of a run, or a recording. */
static bool add_match(line *job) {
    int64_t id = -1;
    job->is_replay = true;
    return add_run(job, "path") &&
           spar_json_integer_at(job->body, "match", 0, SPAR_MAX_EXACT, &id, job->error) &&
           (id < 0 || add(job, spar_format("%" PRId64, id).text));
}

/* Its file appears with the first move. The process's id keeps two studios' games apart. */
static bool add_session(line *job) {
    char now[32];
    struct tm local;
    strftime(now, sizeof now, "%Y-%m-%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &local));
    spar_path folder = spar_path_join(job->studio->folders.out.text, "games");
    spar_formatted name =
        spar_format("%s-%d-%" PRId64 ".json", now, getpid(), job->studio->jobs.last_id + 1);
    job->written = spar_path_join(folder.text, name.text);
    return add_spec(job, "hint") && spar_folder_make(folder.text, job->error) &&
           add_flag(job, "record", job->written.text) && add_flag(job, "stdio", NULL);
}

static bool add_out(line *job, const char *name) {
    return hand_on(job, "threads") &&
           spar_studio_new_folder(&job->studio->folders, name, &job->written, job->error) &&
           add_flag(job, "out", job->written.text);
}

static bool list(line *job) {
    return add(job, "list") && add_flag(job, "json", NULL);
}

static bool describe(line *job) {
    return add(job, "describe") && add_game(job) && add_text(job, "variant") &&
           add_switch(job, "variants") && add_flag(job, "json", NULL);
}

static bool play(line *job) {
    return add(job, "play") && add_game(job) && add_text(job, "variant") && add_agents(job) &&
           add_integer(job, "seed") && add_session(job);
}

static bool watch(line *job) {
    return add(job, "replay") && add_match(job) && add_flag(job, "frames", NULL);
}

static bool take_over(line *job) {
    return add(job, "replay") && add_match(job) && add_integer(job, "take-over") &&
           add_integer(job, "seat") && add_spec(job, "against") && add_session(job);
}

static bool matches(line *job) {
    return add(job, "matches") && add_run(job, "path") && add_text(job, "where") &&
           add_integer(job, "skip") && add_integer(job, "limit") && add_switch(job, "count") &&
           add_flag(job, "json", NULL);
}

static bool run(line *job) {
    return add(job, "run") && add_game(job) && add_keys(job) && add_integer(job, "seeds") &&
           add_out(job, "run") && add_flag(job, "live", NULL);
}

static bool outdated(line *job) {
    return add(job, "run") && add_game(job) && add_keys(job) && add_flag(job, "out", NULL) &&
           add_run(job, "path") && add_flag(job, "outdated", NULL) && add_flag(job, "json", NULL);
}

/* Its page goes into the second run's folder. */
static bool compare(line *job) {
    return add(job, "compare") && add_run(job, "before") && add_run(job, "after") &&
           add_flag(job, "json", NULL);
}

static bool audit(line *job) {
    return add(job, "audit") && add_game(job) && add_text(job, "variant") && add_text(job, "for") &&
           add_switch(job, "fix") && add_out(job, "audit");
}

static bool discover(line *job) {
    return add(job, "discover") && add_game(job) && add_text(job, "variant") &&
           add_text(job, "for") && add_out(job, "discover");
}

static bool tune(line *job) {
    return add(job, "tune") && add_game(job) && add_keys(job) && add_text(job, "for") &&
           add_integer(job, "seeds") && add_out(job, "tune");
}

static const struct {
    const char *name;
    bool (*write)(line *job);
    spar_job_kind kind;
} commands[] = {
    {"list", list, SPAR_JOB_QUESTION},
    {"describe", describe, SPAR_JOB_QUESTION},
    {"watch", watch, SPAR_JOB_QUESTION},
    {"matches", matches, SPAR_JOB_QUESTION},
    {"compare", compare, SPAR_JOB_QUESTION},
    {"outdated", outdated, SPAR_JOB_QUESTION},
    {"play", play, SPAR_JOB_SESSION},
    {"take-over", take_over, SPAR_JOB_SESSION},
    {"run", run, SPAR_JOB_RUN},
    {"audit", audit, SPAR_JOB_STUDY},
    {"discover", discover, SPAR_JOB_STUDY},
    {"tune", tune, SPAR_JOB_STUDY},
};

spar_job *spar_studio_start(spar_studio *studio, spar_request *request) {
    spar_nearest nearest = {.wanted = spar_json_get_string(request->body, "command")};
    for (int i = 0; i < SPAR_COUNT(commands); i++) {
        spar_nearest_offer(&nearest, commands[i].name);
        if (strcmp(commands[i].name, nearest.wanted) != 0) {
            continue;
        }
        json_auto_t *words = spar_need(json_array());
        line job = {studio, request, request->body, &request->error, words};
        if (!commands[i].write(&job)) {
            return NULL;
        }
        add_plugins(&job);
        request->status = SPAR_HTTP_FAILED;
        return spar_jobs_start(&studio->jobs, commands[i].kind, request->body, words,
                               job.written.text[0] ? job.written.text : NULL, &request->error);
    }
    spar_error_unknown(&request->error, "command", &nearest);
    return NULL;
}
