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
    const char *plugin;         /* The file that it came from, unless it is bundled. */

    const spar_source *source; /* Of a game in Lua. */
    /* The file of a bundled game in Lua. Until the game is asked for, it has only its name and its
     * scripts, so that it costs other games no time, and an error in it stops no other. */
    const char *unread;
    bool is_asset;
    const struct spar_external_game *external; /* If another program plays it. */
    bool is_restored; /* From stored results, so its file may hold another version by now. */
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
    struct spar_kept_source *sources; /* Those that no plug-in owns. */
    spar_arena arena;
};

const spar_game_entry *spar_registry_game(const spar_registry *registry, const char *name,
                                          spar_error *error);

/* The game after `game`, or the first for NULL. It passes over one whose file has an error. */
const spar_game_entry *spar_registry_next_game(const spar_registry *registry,
                                               const spar_game_entry *game);

/* A game as users name one: by its name, or by the path of its Lua file as seen from `folder`. A
 * file is read only once, so that a command plays one version of it from start to end. */
const spar_game_entry *spar_registry_open_game(spar_registry *registry, const char *word,
                                               const char *folder, spar_error *error);
/* Adds a game in Lua from what its source stored, unless that very game is there. `file` is where
 * it lay, or NULL. */
bool spar_registry_restore_game(spar_registry *registry, json_t *stored, const char *file,
                                spar_error *error);
/* Has the bundled games in Lua read from a checkout's core/games/, where there may be new ones. */
bool spar_registry_add_checkout(spar_registry *registry, const char *checkout, spar_error *error);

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
