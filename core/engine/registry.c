#include "core/engine/registry.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/util/file.h"
#include "core/util/json.h"
#include "core/util/text.h"

const spar_asset *spar_asset_find(const char *path) {
    for (const spar_asset *asset = spar_bundle_assets; asset->path; asset++) {
        if (strcmp(asset->path, path) == 0) {
            return asset;
        }
    }
    return NULL;
}

static bool add_script(spar_registry *registry, spar_game_entry *game, spar_script_entry script,
                       spar_error *error) {
    spar_script_entry *entry = spar_arena_alloc(&registry->arena, 1, sizeof *entry);
    script.name = spar_arena_copy(&registry->arena, script.name);
    script.origin = spar_arena_copy(&registry->arena, script.origin);
    if (!entry || !script.name || !script.origin) {
        return SPAR_FAIL_MEMORY(error);
    }
    spar_script_entry **place = &game->scripts;
    while (*place && strcmp((*place)->name, script.name) < 0) {
        place = &(*place)->next;
    }
    script.next = *place && strcmp((*place)->name, script.name) == 0 ? (*place)->next : *place;
    *entry = script;
    *place = entry;
    return true;
}

static bool add_bundled_data(spar_registry *registry, spar_game_entry *game, spar_error *error) {
    char path[PATH_MAX];
    game->is_bundled = true;
    snprintf(path, sizeof path, "configs/scripts/%s/", game->table.name);
    for (const spar_asset *asset = spar_bundle_assets; asset->path; asset++) {
        if (!spar_string_starts(asset->path, path)) {
            continue;
        }
        spar_path name = spar_path_stem(asset->path);
        spar_script_entry script = {name.text, asset->path, asset->bytes, .size = asset->size};
        if (!add_script(registry, game, script, error)) {
            return false;
        }
    }
    return true;
}

static bool add_table_scripts(spar_registry *registry, spar_game_entry *game, spar_error *error) {
    json_t *scripts = spar_json_parse(game->table.scripts, strlen(game->table.scripts), error);
    bool ok = scripts && (json_is_object(scripts) ||
                          SPAR_FAIL_EXPECTED(error, scripts, "an object of scripts by name"));
    const char *name;
    json_t *body;
    json_object_foreach(scripts, name, body) {
        spar_text text = {0};
        spar_json_write(body, JSON_COMPACT, &text);
        const char *bytes = text.failed ? NULL : spar_arena_copy(&registry->arena, text.data);
        spar_script_entry script = {name, name, bytes, text.length, .is_users = true};
        ok = ok && (bytes ? add_script(registry, game, script, error) : SPAR_FAIL_MEMORY(error));
        spar_text_free(&text);
    }
    json_decref(scripts);
    return ok || SPAR_FAIL_AT(error, "the scripts of %s", game->table.name);
}

static spar_game_entry *add_game(spar_registry *registry, const spar_game *game,
                                 const char *fingerprint, spar_error *error) {
    spar_game_entry *entry = spar_arena_alloc(&registry->arena, 1, sizeof *entry);
    if (!entry) {
        spar_error_set(error, "out of memory");
        return NULL;
    }
    if (!spar_game_adopt(&entry->table, game, error) ||
        (entry->table.scripts && !add_table_scripts(registry, entry, error))) {
        return NULL;
    }
    entry->fingerprint = fingerprint;
    spar_game_entry **place = &registry->games;
    while (*place && strcmp((*place)->table.name, game->name) < 0) {
        place = &(*place)->next;
    }
    entry->next = *place && !strcmp((*place)->table.name, game->name) ? (*place)->next : *place;
    *place = entry;
    return entry;
}

static bool add_agent(spar_registry *registry, const spar_agent_type *type, spar_agent_entry about,
                      spar_error *error) {
    spar_agent_entry *entry = spar_arena_alloc(&registry->arena, 1, sizeof *entry);
    if (!entry) {
        return SPAR_FAIL_MEMORY(error);
    }
    *entry = about;
    if (!spar_agent_adopt(&entry->table, type, error)) {
        return false;
    }
    spar_agent_entry **place = &registry->agents;
    while (*place && strcmp((*place)->table.name, type->name) < 0) {
        place = &(*place)->next;
    }
    bool taken = *place && strcmp((*place)->table.name, type->name) == 0;
    if (taken && about.module) {
        return SPAR_FAIL(error, "agents/%s and agents/%s both name their agent '%s'",
                         (*place)->module, about.module, type->name);
    }
    entry->next = taken ? (*place)->next : *place;
    *place = entry;
    return true;
}

bool spar_registry_add_game(spar_registry *registry, const spar_game *game, spar_error *error) {
    return add_game(registry, game, "host", error) != NULL;
}

bool spar_registry_add_agent(spar_registry *registry, const spar_agent_type *type,
                             spar_error *error) {
    return add_agent(registry, type, (spar_agent_entry){.fingerprint = "host"}, error);
}

static bool add_bundle(spar_registry *registry, spar_error *error) {
    for (const spar_bundled_games *source = spar_bundle_games; source->tables; source++) {
        for (const spar_game *const *game = source->tables; *game; game++) {
            spar_game_entry *entry = add_game(registry, *game, source->fingerprint, error);
            if (!entry || !add_bundled_data(registry, entry, error)) {
                return false;
            }
        }
    }
    for (const spar_bundled_agents *source = spar_bundle_agents; source->tables; source++) {
        spar_agent_entry about = {.fingerprint = source->fingerprint, .module = source->module};
        for (const spar_agent_type *const *type = source->tables; *type; type++) {
            if (!add_agent(registry, *type, about, error)) {
                return false;
            }
        }
    }
    return true;
}

spar_registry *spar_registry_new(spar_error *error) {
    /* jansson seeds its hash tables on first use, which is not safe among threads. */
    json_object_seed(0);
    spar_registry *registry = calloc(1, sizeof *registry);
    if (!(registry ? add_bundle(registry, error) : SPAR_FAIL_MEMORY(error))) {
        spar_registry_free(registry);
        return NULL;
    }
    return registry;
}

bool spar_registry_load(spar_registry *registry, const char *path, spar_error *error) {
    spar_plugin *plugin = spar_plugin_open(path, error);
    if (!plugin) {
        return false;
    }
    plugin->next = registry->plugins;
    registry->plugins = plugin;
    bool ok = true;
    for (const spar_game *const *game = plugin->games; ok && game && *game; game++) {
        ok = add_game(registry, *game, plugin->fingerprint.text, error) != NULL;
    }
    spar_agent_entry about = {.fingerprint = plugin->fingerprint.text,
                              .plugin = plugin->path.text,
                              .snapshot = plugin->snapshot};
    for (const spar_agent_type *const *type = plugin->agents; ok && type && *type; type++) {
        ok = add_agent(registry, *type, about, error);
    }
    return ok || SPAR_FAIL_AT(error, "%s", path);
}

static bool add_script_folder(spar_registry *registry, spar_game_entry *game, const char *folder,
                              spar_error *error) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return true;
    }
    bool ok = true;
    for (const struct dirent *file = readdir(listing); ok && file; file = readdir(listing)) {
        if (file->d_name[0] != '.' && spar_string_ends(file->d_name, ".json")) {
            spar_path name = spar_path_stem(file->d_name);
            spar_path path = spar_path_join(folder, file->d_name);
            spar_script_entry script = {name.text, path.text, .is_users = true};
            ok = add_script(registry, game, script, error);
        }
    }
    closedir(listing);
    return ok;
}

bool spar_registry_add_scripts(spar_registry *registry, const char *folder, spar_error *error) {
    for (spar_game_entry *game = registry->games; game; game = game->next) {
        spar_path own = spar_path_join(folder, game->table.name);
        if (!add_script_folder(registry, game, own.text, error)) {
            return false;
        }
    }
    return true;
}

void spar_registry_free(spar_registry *registry) {
    if (!registry) {
        return;
    }
    while (registry->plugins) {
        spar_plugin *next = registry->plugins->next;
        spar_plugin_close(registry->plugins);
        registry->plugins = next;
    }
    spar_arena_free(&registry->arena);
    free(registry);
}

const spar_game_entry *spar_registry_game(const spar_registry *registry, const char *name,
                                          spar_error *error) {
    spar_nearest nearest = {.wanted = name};
    for (const spar_game_entry *game = registry->games; game; game = game->next) {
        if (strcmp(game->table.name, name) == 0) {
            return game;
        }
        spar_nearest_offer(&nearest, game->table.name);
    }
    spar_error_unknown(error, "game", &nearest);
    return NULL;
}

const char *spar_registry_game_name(const spar_registry *registry, int index) {
    const spar_game_entry *game = index < 0 ? NULL : registry->games;
    for (; game && index > 0; index--) {
        game = game->next;
    }
    return game ? game->table.name : NULL;
}

const spar_agent_entry *spar_registry_agent(const spar_registry *registry, const char *name) {
    const spar_agent_entry *agent = registry->agents;
    while (agent && strcmp(agent->table.name, name) != 0) {
        agent = agent->next;
    }
    return agent;
}

const spar_script_entry *spar_game_script(const spar_game_entry *game, const char *name) {
    const spar_script_entry *script = game->scripts;
    while (script && strcmp(script->name, name) != 0) {
        script = script->next;
    }
    return script;
}

json_t *spar_game_agent_defaults(const spar_game *game, const char *type, spar_error *error) {
    const char *text = game->agent_defaults;
    json_t *all = text ? spar_json_parse(text, strlen(text), error) : NULL;
    if (text && !all) {
        return NULL;
    }
    json_t *own = json_object_get(all, type);
    own = own ? json_incref(own) : json_object();
    json_decref(all);
    if (!own) {
        spar_error_set(error, "out of memory");
    }
    return own;
}

json_t *spar_script_entry_load(const spar_script_entry *script, spar_error *error) {
    if (!script->bytes) {
        return spar_json_load(script->origin, error);
    }
    json_t *value = spar_json_parse(script->bytes, script->size, error);
    if (!value) {
        spar_error_locate(error, "%s", script->origin);
    }
    return value;
}
