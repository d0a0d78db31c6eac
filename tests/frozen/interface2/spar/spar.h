/* What a host program needs to load games and agents and let them play. */
#ifndef SPAR_SPAR_H
#define SPAR_SPAR_H

#include "spar/agent.h"
#include "spar/game.h"
#include "spar/scene.h"

SPAR_BEGIN_API

/* Each object below must outlive those made from it: registry, rules, agent, player.
 * Every free function accepts NULL. */

/* The games, agent types and scripts that can be named. */
typedef struct spar_registry spar_registry;

/* Starts with the bundled ones. One added later wins over an earlier one of the same name. A table
 * is copied, but what it points to must outlive the registry. Threads may share a registry once
 * nothing more is added. */
spar_registry *spar_registry_new(spar_error *error);
bool spar_registry_add_game(spar_registry *registry, const spar_game *game, spar_error *error);
bool spar_registry_add_agent(spar_registry *registry, const spar_agent_type *type,
                             spar_error *error);
/* Adds all that a plug-in exports, or the game in NAME.lua, which is then known as NAME. */
bool spar_registry_load(spar_registry *registry, const char *path, spar_error *error);
/* The games in order of name, and then NULL. */
const char *spar_registry_game_name(const spar_registry *registry, int index);
void spar_registry_free(spar_registry *registry);

/* `params` is a JSON object, nested or dotted, or NULL for the defaults. */
spar_rules *spar_rules_new(const spar_registry *registry, const char *game, const char *params,
                           spar_error *error);
void spar_rules_free(spar_rules *rules);

/* Adds what another process needs to read these rules' states: a JSON object with `format`, `game`,
 * every parameter in `params`, the game's `fingerprint` and `layout`, and its `plugin` if it has
 * one, and `lua` if it is in Lua. Loading refuses a game that could not read those states. It is
 * for the caller to load the plug-in first. */
void spar_rules_save(const spar_rules *rules, spar_text *json);
spar_rules *spar_rules_load(const spar_registry *registry, const char *json, spar_error *error);

/* Checked play, for a host that cannot vouch for its input or call inline functions. Each takes a
 * finished match too. `actions` has room for max_actions, and is overwritten. */

/* The mover's legal actions, and their count. */
int spar_state_actions(const spar_rules *rules, const spar_state *view, spar_action *actions);
/* Applies an action. False if it is not legal, which changes nothing, or if the game faults. */
bool spar_state_step(const spar_rules *rules, spar_state *state, spar_action action,
                     spar_action *actions, spar_error *error);
/* Plays to the end at random. */
void spar_state_playout(const spar_rules *rules, spar_state *state, spar_rng *rng,
                        spar_action *actions);
/* The plans that have an action now, with each one's action. Here both need room for max_plans. */
int spar_state_plan_actions(const spar_rules *rules, const spar_state *view, spar_plan *plans,
                            spar_action *actions);

/* Most calls have no way to fail, and answer with zeros or no actions after an error in a game in
 * Lua. This is false, with the file and line, if this thread has met one since it last asked. A
 * player that meets one reports it in its own status. */
bool spar_lua_check(spar_error *error);

/* Adds a state or a view, with a version and a checksum. Restoring needs the same parameters, and
 * the same layout of the game or one that it migrates. It leaves the state as it was if the bytes
 * do not fit. */
void spar_state_save(const spar_rules *rules, const spar_state *state, spar_text *bytes);
bool spar_state_restore(const spar_rules *rules, spar_state *state, const void *bytes, size_t count,
                        spar_error *error);
/* The same for a state's bare bytes, given the text that spar_rules_save wrote when they were made.
 */
bool spar_state_migrate(const spar_rules *rules, spar_state *state, const char *saved_with,
                        const void *bytes, size_t count, spar_error *error);

/* An agent type with its options, compiled for one set of rules. Threads may share it. */
typedef struct spar_agent spar_agent;

/* `spec` is as on the command line ("mcts:iterations=200"), or an agent's JSON object. */
spar_agent *spar_agent_new(const spar_rules *rules, const char *spec, spar_error *error);
/* It lives as long as the agent. */
const char *spar_agent_name(const spar_agent *agent);
void spar_agent_free(spar_agent *agent);

spar_player *spar_player_new(const spar_agent *agent, spar_error *error);
void spar_player_free(spar_player *player);

/* Begins a match. The agent's generator is derived from the seed and the seat. */
void spar_player_start(spar_player *player, int seat, uint64_t seed);

/* Asks for the action in a state whose mover is this player. The agent gets only its view.
 * With a `slice` above 0, a search stops after that many iterations and returns SPAR_THINKING: call
 * again with the same state. Slicing never changes the choice. SPAR_NO_ACTION means that the agent
 * has forfeited. */
spar_action spar_player_think(spar_player *player, const spar_state *state, int64_t slice);

/* What a search reported of each action in its last decision. Both have room for max_actions. An
 * action that it did not try has no visits, and a value of 0. */
void spar_player_statistics(const spar_player *player, int64_t *visits, double *values);

/* Call for every player and every action, before the action is applied. */
void spar_player_observe(spar_player *player, const spar_state *state, spar_action action);
void spar_player_finish(spar_player *player, const spar_result *result);

/* SPAR_OK, or how the agent forfeited. `why`, unless NULL, is then pointed at the reason, which
 * lasts until the player starts again. */
spar_status spar_player_status(const spar_player *player, const char **why);

/* Adds all that the player knows, even in the middle of a thought. Restoring needs the same rules,
 * agent and options, and leaves the player as it was if the bytes do not fit. If an update has
 * changed its default options, or a layout that nothing migrates, it is started again in its seat,
 * with `is_restarted` set, and plays on from its view. */
void spar_player_save(const spar_player *player, spar_text *bytes);
bool spar_player_restore(spar_player *player, const void *bytes, size_t count, spar_error *error);

SPAR_END_API

#endif
