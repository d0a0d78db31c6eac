/* The tournament file that `run`, `audit` and `tune` are given, and their --params. */
#ifndef SPAR_TOURNAMENT_FILE_H
#define SPAR_TOURNAMENT_FILE_H

#include "tournaments/command/call.h"

#define SPAR_WITH_FLAG                                                                             \
    { "with", "JSON", .help = "keys in place of the file's; CONFIG may then be a game" }

/* Loads the file that the call's first word names, with the keys of any --with, or gives NULL. */
json_t *spar_call_load_config(spar_call *call);

/* The same, but a game stands for a file that has nothing else. */
json_t *spar_call_load_game_or_config(spar_call *call);

/* The entries of a tournament file's "agents", each under its name or spec. If `variant` is not
 * NULL and has agents of its own, they are those. */
json_t *spar_config_agents(const json_t *config, const char *variant);

/* The variant that --variant names, or else the first, which it says that it is `doing`. */
const spar_variant *spar_call_variant(spar_call *call, const spar_tournament *tournament,
                                      const char *doing);

/* Puts the files of --params after the tournament's own "params", and says what they change. */
bool spar_call_add_params(spar_call *call, json_t *config);

/* Whether a word that may be a game or a tournament file is a game: a name, or a Lua file. */
bool spar_call_names_game(const spar_call *call, const char *word);

#endif
