#include "tournaments/command/tournament_file.h"

#include <stdio.h>

#include "core/util/file.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/cluster/launch.h"
#include "tournaments/command/print.h"
#include "tournaments/config/config.h"
#include "tournaments/config/param_files.h"
#include "tournaments/config/variants.h"
#include "tournaments/external/engine.h"

enum { MOST_CHANGES_SHOWN = 8 };

bool spar_call_names_game(const spar_call *call, const char *word) {
    const spar_game_entry *game = call->registry->games;
    while (game && strcmp(game->table.name, word) != 0) {
        game = game->next;
    }
    return spar_path_is_lua(word) || (game && !spar_path_is_file(word));
}

static json_t *load_file(spar_call *call) {
    const char *word = call->words[0];
    json_t *config = spar_path_is_lua(word) ? NULL : spar_json_load(word, &call->error);
    if (config) {
        return config;
    }
    if (spar_string_ends(word, ".csv") || spar_string_ends(word, ".xlsx")) {
        spar_error_set(&call->error,
                       "%s is a sheet, not a tournament file. Give both, as in: spar %s "
                       "tournament.json --params %s",
                       word, call->command->name, word);
    } else if (spar_call_names_game(call, word)) {
        spar_error_set(&call->error,
                       "%s is a game, not a tournament file. Write one that holds {\"game\": "
                       "\"%s\", \"agents\": [...]}, with agents from `spar list`",
                       word, word);
    }
    return NULL;
}

json_t *spar_call_load_game_or_config(spar_call *call) {
    const char *word = call->words[0];
    /* A bare word that is no file is likelier a slip in a game's name. */
    bool is_bare = spar_is_name(word) && !spar_path_is_file(word);
    if (!is_bare && !spar_call_names_game(call, word)) {
        return load_file(call);
    }
    const spar_game_entry *game = spar_registry_open_game(call->registry, word, ".", &call->error);
    if (!game) {
        return NULL;
    }
    /* Paths in a tournament are taken from the folder of the word, so this one must be whole. */
    return spar_need(json_pack("{so}", "game", spar_game_spell_out(game)));
}

json_t *spar_call_load_config(spar_call *call) {
    const char *text = spar_call_value(call, "with");
    if (!text) {
        return load_file(call);
    }
    json_auto_t *keys = spar_json_parse(text, strlen(text), &call->error);
    if (!keys || !spar_json_object(keys, SPAR_CONFIG_KEYS, &call->error)) {
        spar_error_locate(&call->error, "--with");
        return NULL;
    }
    json_t *config = spar_call_load_game_or_config(call);
    json_object_update(config, keys);
    return config;
}

json_t *spar_config_agents(const json_t *config, const char *variant) {
    json_t *named = spar_need(json_object());
    const json_t *own =
        variant ? json_object_get(spar_variant_entry(config, variant), "agents") : NULL;
    const json_t *entries = own ? own : json_object_get(config, "agents");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        const char *name =
            json_string_value(json_is_string(entry) ? entry : json_object_get(entry, "name"));
        if (name) {
            json_object_set(named, name, entry);
        }
    }
    return named;
}

const spar_variant *spar_call_variant(spar_call *call, const spar_tournament *tournament,
                                      const char *doing) {
    const char *name = spar_call_value(call, "variant");
    if (!name && tournament->variant_count > 1) {
        fprintf(stderr, "spar: %s the first variant, '%s'; --variant names another\n", doing,
                tournament->variants[0].name);
    }
    const spar_variant *variant =
        name ? spar_variant_find(tournament, name, &call->error) : tournament->variants;
    if (!variant) {
        spar_error_locate(&call->error, "--variant");
    }
    return variant;
}

/* A sheet of every parameter also undoes the file's own, such as its mode, and that must show. */
static void tell_of_changes(const spar_params *before, const spar_params *after,
                            const json_t *sweep) {
    json_auto_t *paths = spar_need(json_copy(before->values));
    json_object_update(paths, after->values);
    spar_auto_text text = {0};
    int count = 0;
    SPAR_EACH_KEY(paths, path) {
        const json_t *was = json_object_get(before->values, path);
        const json_t *now = json_object_get(after->values, path);
        if (!json_equal(was, now) && count++ < MOST_CHANGES_SHOWN) {
            spar_text_add(&text, "%s%s from ", count > 1 ? ", " : "", path);
            spar_add_change(&text, was, now);
            spar_text_add(&text, "%s", json_object_get(sweep, path) ? " (but the sweep wins)" : "");
        }
    }
    if (count > MOST_CHANGES_SHOWN) {
        spar_text_add(&text, ", and %d more", count - MOST_CHANGES_SHOWN);
    }
    fprintf(stderr, "spar: --params changes %s\n", count ? spar_text_string(&text) : "nothing");
}

/* Reads the files by themselves first, so that a slip in one is not blamed on the tournament. */
static bool try_files(spar_call *call, json_t *config) {
    spar_auto_params before = {0};
    spar_auto_params after = {0};
    spar_error *error = &call->error;
    bool ok = spar_config_params(&before, call->registry, config, call->words[0], error) &&
              spar_params_copy(&after, &before, error);
    for (const char *const *file = spar_call_values(call, "params"); ok && *file; file++) {
        ok = spar_params_read_file(&after, *file, error) &&
             (spar_path_is_file(*file) ||
              SPAR_FAIL(error, "--params: %s is read more than once, so it cannot be a pipe",
                        *file));
    }
    /* Defaults are no change. What is incomplete may be completed by a variant or by --set. */
    if (ok && spar_launch_read().rank == 0) {
        if (spar_params_finish(&after, SPAR_IGNORED)) {
            spar_params_finish(&before, SPAR_IGNORED);
        }
        tell_of_changes(&before, &after, json_object_get(config, "sweep"));
    }
    return ok;
}

bool spar_call_add_params(spar_call *call, json_t *config) {
    const char *const *file = spar_call_values(call, "params");
    if (*file && !try_files(call, config)) {
        return false;
    }
    for (; *file; file++) {
        /* A link is not followed, since its own name says whether it is JSON. */
        spar_path path = spar_path_join(spar_path_absolute(".").text, *file);
        spar_config_add_params(config, json_string_nocheck(path.text));
    }
    return true;
}
