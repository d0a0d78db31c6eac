#include "core/engine/script_include.h"

#include <stdio.h>
#include <string.h>

#include "core/params/param_value.h"
#include "core/util/json.h"
#include "core/util/text.h"

/* The lists of rules in a script and in a personality. */
static const char *const lists[] = {"rules", "reflexes", "otherwise"};

typedef struct loading {
    const spar_game_entry *game;
    const char *chain[SPAR_MAX_INCLUDE_DEPTH + 1]; /* The scripts that are being read. */
    int depth;
    int includes;
    spar_error *error;
} loading;

typedef struct source {
    spar_path origin;
    spar_path identity; /* The same however the script was named. */
    bool is_file;
} source;

static json_t *refuse_name(const loading *job, const char *name, spar_type type) {
    spar_nearest nearest = {.wanted = name};
    for (const spar_script_entry *script = job->game->scripts; script; script = script->next) {
        spar_nearest_offer(&nearest, script->name);
    }
    if (type == SPAR_SCRIPT && !job->includes) {
        spar_nearest_offer(&nearest, "random");
    }
    spar_error_unknown(job->error, spar_type_name(type), &nearest);
    if (job->includes) {
        spar_error_set(job->error, "%s. A file's name ends in .json", job->error->message);
    }
    return NULL;
}

static bool has_neighbour(const char *folder, const char *name) {
    char file[sizeof(spar_path)];
    snprintf(file, sizeof file, "%s.json", name);
    return spar_path_is_file(spar_path_join(folder, file).text);
}

/* `folder` is NULL for a script that is built in, whose neighbours are the game's other scripts. */
static json_t *read_one(const loading *job, const char *folder, const char *name, spar_type type,
                        source *from) {
    bool is_path = spar_path_has_folder(name) || spar_string_ends(name, ".json");
    if (is_path && folder) {
        from->origin = spar_path_join(folder, name);
        from->is_file = true;
        return spar_json_load(from->origin.text, job->error);
    }
    spar_path stem = spar_path_stem(name);
    const spar_script_entry *script = spar_game_script(job->game, is_path ? stem.text : name);
    if (!script && folder && job->includes && has_neighbour(folder, name)) {
        spar_error_set(job->error,
                       "unknown script '%s'; for the file of that name, write '%s.json'", name,
                       name);
        return NULL;
    }
    if (!script) {
        return refuse_name(job, name, type);
    }
    from->origin = spar_path_join(".", script->origin);
    from->is_file = !script->bytes;
    return spar_script_entry_load(script, job->error);
}

static bool load_includes(loading *job, const char *folder, json_t *script);

static bool load_within(loading *job, const char *identity, const char *folder, json_t *script) {
    for (int i = 0; *identity && i < job->depth; i++) {
        if (strcmp(job->chain[i], identity) == 0) {
            return SPAR_FAIL(job->error, "this script includes itself");
        }
    }
    if (job->depth > SPAR_MAX_INCLUDE_DEPTH) {
        return SPAR_FAIL(job->error, "included deeper than the limit of %d levels",
                         SPAR_MAX_INCLUDE_DEPTH);
    }
    job->chain[job->depth++] = identity;
    bool ok = load_includes(job, folder, script);
    job->depth--;
    return ok;
}

static json_t *load(loading *job, const char *folder, const char *name, spar_type type,
                    source *from) {
    json_t *script = read_one(job, folder, name, type, from);
    if (!script) {
        return NULL;
    }
    from->identity = from->is_file ? spar_path_absolute(from->origin.text) : from->origin;
    spar_path own = spar_path_folder(from->origin.text);
    if (!load_within(job, from->identity.text, from->is_file ? own.text : NULL, script)) {
        spar_error_locate(job->error, "%s", from->origin.text);
        json_decref(script);
        return NULL;
    }
    return script;
}

/* Anything that is malformed is left for the compiler to refuse. */
static bool load_include(loading *job, const char *folder, json_t *rule) {
    json_t *name = json_object_get(rule, "include");
    if (name && ++job->includes > SPAR_MAX_INCLUDES) {
        return SPAR_FAIL(job->error, "more than the limit of %d includes", SPAR_MAX_INCLUDES);
    }
    if (!json_is_string(name)) {
        return !name || load_within(job, "", folder, name);
    }
    source from = {0};
    json_t *script = load(job, folder, json_string_value(name), SPAR_SCRIPT, &from);
    if (!script) {
        return false;
    }
    json_object_del(script, "$schema");
    /* The name is kept for traces and messages. */
    bool is_named = json_object_set(rule, "name", name) == 0;
    return (json_object_set_new(rule, "include", script) == 0 && is_named) ||
           SPAR_FAIL_MEMORY(job->error);
}

static bool load_includes(loading *job, const char *folder, json_t *script) {
    for (int k = 0; k < SPAR_COUNT(lists); k++) {
        json_t *rules = json_object_get(script, lists[k]);
        for (size_t i = 0; i < json_array_size(rules); i++) {
            if (!load_include(job, folder, json_array_get(rules, i))) {
                return SPAR_FAIL_AT(job->error, "%s[%zu]: include", lists[k], i);
            }
        }
    }
    return true;
}

json_t *spar_script_load(const spar_game_entry *game, const char *folder, const char *name,
                         spar_type type, spar_path *origin, spar_error *error) {
    source from = {0};
    json_t *script = load(&(loading){game, .error = error}, folder, name, type, &from);
    if (script) {
        *origin = from.origin;
    }
    return script;
}

bool spar_script_load_includes(const spar_game_entry *game, const char *folder, json_t *script,
                               spar_error *error) {
    return load_within(&(loading){game, .error = error}, "", folder, script);
}

static void add_options(json_t *all, const json_t *script) {
    json_object_update_missing(all, json_object_get(script, "options"));
    for (int k = 0; k < SPAR_COUNT(lists); k++) {
        const json_t *rules = json_object_get(script, lists[k]);
        for (size_t i = 0; i < json_array_size(rules); i++) {
            add_options(all, json_object_get(json_array_get(rules, i), "include"));
        }
    }
}

json_t *spar_script_options(const json_t *script) {
    json_t *all = json_object();
    add_options(all, script);
    return all;
}
