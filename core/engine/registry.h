/* What lies behind a spar_registry. */
#ifndef SPAR_CORE_REGISTRY_H
#define SPAR_CORE_REGISTRY_H

#include <jansson.h>

#include "core/engine/bundle.h"
#include "core/engine/plugin.h"
#include "core/util/arena.h"
#include "core/util/error.h"
#include "spar/spar.h"

typedef struct spar_script_entry {
    const char *name;
    const char *origin; /* For messages, and the file to read if `bytes` is NULL. */
    const char *bytes;
    size_t size;
    bool is_users;
    struct spar_script_entry *next;
} spar_script_entry;

typedef struct spar_game_entry {
    spar_game table; /* At this spar's size, whatever the size of the original. */
    const char *fingerprint;
    bool is_bundled;            /* So it has defaults among the assets. */
    spar_script_entry *scripts; /* By name. */
    struct spar_game_entry *next;
} spar_game_entry;

typedef struct spar_agent_entry {
    spar_agent_type table;
    const char *fingerprint;
    const char *module;     /* Of a bundled agent. */
    const char *plugin;     /* The file that any other came from, if any. */
    const json_t *snapshot; /* That file's, if it is a snapshot. */
    struct spar_agent_entry *next;
} spar_agent_entry;

struct spar_registry {
    spar_game_entry *games; /* Both by name. */
    spar_agent_entry *agents;
    spar_plugin *plugins;
    spar_arena arena;
};

const spar_game_entry *spar_registry_game(const spar_registry *registry, const char *name,
                                          spar_error *error);

/* These two give NULL for an unknown name. */
const spar_agent_entry *spar_registry_agent(const spar_registry *registry, const char *name);
const spar_script_entry *spar_game_script(const spar_game_entry *game, const char *name);

/* A new object of the options that a game sets for an agent type. It may be empty. */
json_t *spar_game_agent_defaults(const spar_game *game, const char *type, spar_error *error);

json_t *spar_script_entry_load(const spar_script_entry *script, spar_error *error);

/* Adds each <folder>/<game>/<name>.json, to be read when it is used. */
bool spar_registry_add_scripts(spar_registry *registry, const char *folder, spar_error *error);

const spar_asset *spar_asset_find(const char *path);

#endif
