/* Reads a tournament file. */
#ifndef SPAR_CONFIG_H
#define SPAR_CONFIG_H

#include "core/params/params.h"
#include "tournaments/schedule/tournament.h"

enum { SPAR_CONFIG_FORMAT = 1, SPAR_DEFAULT_SEEDS = 1000, SPAR_DEFAULT_MOVE_TIMEOUT = 60 };

#define SPAR_CONFIG_KEYS                                                                           \
    "format|name|game|params|agents|schedule|lineups|seeds|first_seed|variants|sweep|plugins|"     \
    "pool|sides|timeline|move_timeout|stop|claims|tune|audit"

#define SPAR_MIN_MOVE_TIMEOUT 0.01
#define SPAR_MAX_MOVE_TIMEOUT 1e6

/* `path` gives the file's folder, its default name and its name in errors. `assignments` are the
 * "PATH=VALUE" of --set, ended by NULL. The file's plug-ins go into the registry. Free the
 * tournament even if this fails. */
bool spar_config_compile(spar_tournament *tournament, spar_registry *registry, json_t *config,
                         const char *path, const char *const *assignments, spar_error *error);

/* The game's defaults under the file's "params". The plug-ins move from `config` into the registry.
 * Free the parameters even if this fails. */
const spar_game_entry *spar_config_params(spar_params *params, spar_registry *registry,
                                          json_t *config, const char *path, spar_error *error);

/* Takes `source`, an object or a path, and puts it last in the file's "params". */
void spar_config_add_params(json_t *config, json_t *source);

#endif
