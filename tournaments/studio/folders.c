#include "tournaments/studio/folders.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "core/player/agent.h"
#include "core/util/error.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/config/config.h"
#include "tournaments/report/report.h"
#include "tournaments/results/manifest.h"
#include "tournaments/util/containers.h"
#include "tournaments/util/disk.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

/* The server does nothing else during a survey, so even a home folder must not take long. */
enum { MOST_ENTRIES = 20000, MOST_DEPTH = 6, MOST_PARSED_BYTES = 8 << 20, LARGEST_JSON = 2 << 20 };

static bool lies_in(const char *real, const char *folder) {
    spar_path top;
    if (!*folder || !realpath(folder, top.text)) {
        return false;
    }
    size_t length = strcmp(top.text, "/") == 0 ? 0 : strlen(top.text);
    return strncmp(real, top.text, length) == 0 && (!real[length] || real[length] == '/');
}

bool spar_studio_holds(const spar_studio_folders *folders, const char *path, spar_error *error) {
    spar_path real;
    return (realpath(path, real.text) &&
            (lies_in(real.text, folders->home.text) || lies_in(real.text, folders->out.text) ||
             lies_in(real.text, folders->shelf.text))) ||
           SPAR_FAIL(error, "%.200s is not in the studio's folders", path);
}

typedef struct pending {
    char *path;
    int depth;
} pending;

typedef struct survey {
    spar_studio_folders *folders;
    json_t *found;
    pending *queue; /* A vector. Breadth comes first, so a limit costs only what lies deep. */
    spar_string_set *seen;
    int entries;
    int64_t parsed_bytes;
    bool is_cut;
    spar_arena arena;
} survey;

static json_t *add(const survey *job, const char *list, const char *path, const struct stat *file) {
    double time = (double)file->st_mtim.tv_sec + (double)file->st_mtim.tv_nsec / 1e9;
    json_t *item = json_pack("{ss,sf}", "path", path, "time", time);
    json_array_append_new(spar_json_list_at(job->found, list), item);
    return item;
}

static json_t *load_if_small(survey *job, const char *path, const struct stat *file) {
    if (file->st_size > LARGEST_JSON) {
        return NULL;
    }
    job->parsed_bytes += file->st_size;
    job->is_cut |= job->parsed_bytes > MOST_PARSED_BYTES;
    return job->parsed_bytes > MOST_PARSED_BYTES ? NULL : spar_json_load(path, SPAR_IGNORED);
}

static void look_at_json(survey *job, const char *path, const struct stat *file) {
    json_auto_t *json = load_if_small(job, path, file);
    if (json_object_get(json, "state_hash") && json_object_get(json, "actions")) {
        json_object_update_new(
            add(job, "recordings", path, file),
            json_pack("{sO*,sO*,sO*,sO*,sO*,sI}", "resigned", json_object_get(json, "resigned"),
                      "statuses", json_object_get(json, "statuses"), "game",
                      json_object_get(json, "game"), "agents", json_object_get(json, "agents"),
                      "end", json_object_get(json, "end"), "moves",
                      (json_int_t)json_array_size(json_object_get(json, "actions"))));
        return;
    }
    /* A study's record names a game too, but has other keys. */
    if (json_object_get(json, "game") && spar_json_object(json, SPAR_CONFIG_KEYS, SPAR_IGNORED)) {
        add(job, "tournaments", path, file);
    } else if (json_is_array(json_object_get(json, "rules")) || spar_is_personality(json)) {
        add(job, "agents", path, file);
    }
}

static bool is_source(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && spar_choice_find(".lua|.csv|.xlsx|.json|.jsonc", dot) >= 0;
}

static void look_at_file(survey *job, const char *path, bool is_output) {
    struct stat file;
    bool is_network = spar_string_ends(path, SPAR_NETWORK_SUFFIX);
    if ((!is_source(path) && !is_network) || lstat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return;
    }
    if (!is_output) {
        json_array_append_new(job->folders->sources, json_string(path));
    }
    if (is_network) {
        add(job, "agents", path, &file);
    } else if (spar_path_is_lua(path)) {
        add(job, "games", path, &file);
    } else if (spar_string_ends(path, ".json")) {
        look_at_json(job, path, &file);
    }
}

static bool has_file(const char *folder, const char *name, struct stat *file) {
    return lstat(spar_path_join(folder, name).text, file) == 0 && S_ISREG(file->st_mode);
}

/* Returns whether it is a run's, in which there is nothing more to find. */
static bool look_at_results(survey *job, const char *folder) {
    struct stat file;
    if (has_file(folder, SPAR_REPORT_FILE, &file)) {
        add(job, "reports", folder, &file);
    }
    if (!has_file(folder, SPAR_MANIFEST_FILE, &file)) {
        return false;
    }
    add(job, "runs", folder, &file);
    return true;
}

static bool is_passed_over(const survey *job, const pending *folder, const char *name) {
    return *name == '.' || !spar_is_utf8(name, strlen(name)) ||
           spar_choice_find("node_modules|__pycache__", name) >= 0 ||
           (job->folders->is_checkout && folder->depth == 0 &&
            (spar_choice_find("tests|core|tournaments", name) >= 0 ||
             spar_string_starts(name, "build")));
}

static void look_at_folder(survey *job, pending folder) {
    struct stat file;
    spar_path real = spar_path_absolute(folder.path);
    if (!spar_string_set_add(&job->seen, real.text) || look_at_results(job, folder.path) ||
        has_file(folder.path, "CMakeCache.txt", &file) ||
        has_file(folder.path, "pyvenv.cfg", &file)) {
        return;
    }
    bool is_output = lies_in(real.text, job->folders->out.text);
    DIR *listing = opendir(folder.path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (++job->entries > MOST_ENTRIES) {
            job->is_cut = true;
            break;
        }
        if (is_passed_over(job, &folder, entry->d_name)) {
            continue;
        }
        spar_path path = spar_path_join(folder.path, entry->d_name);
        bool is_folder =
            entry->d_type == DT_DIR ||
            (entry->d_type == DT_UNKNOWN && lstat(path.text, &file) == 0 && S_ISDIR(file.st_mode));
        if (!is_folder) {
            look_at_file(job, path.text, is_output);
        } else if (folder.depth < MOST_DEPTH) {
            arrput(job->queue,
                   ((pending){spar_take_format(&job->arena, "%s", path.text), folder.depth + 1}));
        }
    }
    if (listing) {
        closedir(listing);
    }
}

json_t *spar_studio_survey(spar_studio_folders *folders) {
    json_decref(folders->sources);
    folders->sources = spar_need(json_array());
    survey job = {folders, spar_need(json_pack("{s[],s[],s[],s[],s[],s[]}", "games", "tournaments",
                                               "agents", "runs", "reports", "recordings"))};
    char *tops[] = {folders->home.text, folders->out.text, folders->shelf.text};
    for (int i = 0; i < SPAR_COUNT(tops) && *tops[i]; i++) {
        arrput(job.queue, ((pending){tops[i], 0}));
    }
    for (ptrdiff_t i = 0; i < arrlen(job.queue) && job.entries <= MOST_ENTRIES; i++) {
        look_at_folder(&job, job.queue[i]);
    }
    json_object_set_new(job.found, "is_cut", json_boolean(job.is_cut));
    arrfree(job.queue);
    shfree(job.seen);
    spar_arena_free(&job.arena);
    return job.found;
}

static uint64_t stamp_of(const char *path) {
    struct stat file = {0};
    stat(path, &file);
    int64_t facts[] = {file.st_mtim.tv_sec, file.st_mtim.tv_nsec, file.st_size};
    return spar_hash(facts, sizeof facts, 0);
}

uint64_t spar_studio_stamp(const spar_studio_folders *folders, const char *const *more) {
    uint64_t stamp = 0;
    for (size_t i = 0; i < json_array_size(folders->sources); i++) {
        stamp += stamp_of(json_string_value(json_array_get(folders->sources, i)));
    }
    for (; *more; more++) {
        stamp += stamp_of(*more);
    }
    return stamp;
}

bool spar_studio_new_folder(const spar_studio_folders *folders, const char *name, spar_path *path,
                            spar_error *error) {
    if (!spar_folder_make(folders->out.text, error)) {
        return false;
    }
    for (int number = 1;; number++) {
        *path = spar_path_join(folders->out.text, spar_format("%s-%d", name, number).text);
        if (mkdir(path->text, 0777) == 0) {
            return true;
        }
        if (errno != EEXIST) {
            return SPAR_FAIL(error, "%s: cannot create: %s", path->text, strerror(errno));
        }
    }
}
