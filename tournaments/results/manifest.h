/* run.json: what was played, by which code, and how far it got. */
#ifndef SPAR_MANIFEST_H
#define SPAR_MANIFEST_H

#include "tournaments/schedule/tournament.h"

/* Format 1 wrote a whole number without its point, even in a fractional column. */
enum { SPAR_RESULTS_FORMAT = 2 };
#define SPAR_MANIFEST_FILE "run.json"

/* Everything but "progress". */
json_t *spar_manifest_new(const spar_tournament *tournament);

json_t *spar_manifest_load(const char *folder, spar_error *error);

int spar_manifest_format(const json_t *manifest);

/* Tells a tournament that is being restored how its folder's rows are spelled. */
void spar_manifest_restore_format(const json_t *manifest, spar_tournament *tournament);

/* What `spar import` recorded of its file, or NULL for a run that was played. */
static inline json_t *spar_manifest_import(const json_t *manifest) {
    return json_object_get(manifest, "imported");
}

/* Whether the two would play different matches. If so, `difference` names the first cause. */
bool spar_manifest_differs(const json_t *old, const json_t *now, spar_error *difference);

/* The same for which part of those matches they would play. */
bool spar_manifest_shard_differs(const json_t *old, const json_t *now, spar_error *difference);

/* The same for the fingerprints of the core and the game, and for one agent's description. */
bool spar_manifest_code_differs(const json_t *old, const char *core, const char *game,
                                spar_error *difference);
bool spar_manifest_agent_differs(json_t *old, json_t *now, spar_error *difference);

/* Compiles the stored tournament's rules and schedule, but none of its agents. It loads the stored
 * plug-ins unless the registry has some already. With no registry the rules are only outlines,
 * which serve to read the results. Free the tournament even if this fails. */
bool spar_manifest_restore(const json_t *manifest, spar_registry *registry,
                           spar_tournament *tournament, spar_error *error);

/* Compiles the agents of one match, with their stored options and today's code. */
bool spar_manifest_restore_agents(const json_t *manifest, const spar_fixture *fixture,
                                  spar_error *error);

/* Adds what differs between those agents, their game and the core, and the ones that played. */
void spar_manifest_list_changes(const json_t *manifest, const spar_fixture *fixture,
                                spar_text *changes);

/* Whether restoring this match would load a plug-in. */
bool spar_manifest_names_libraries(const json_t *manifest, const spar_fixture *fixture);

#endif
