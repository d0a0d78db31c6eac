/* For a study that plays tournaments of its own under the rules of one of a file's variants. */
#ifndef SPAR_VARIANT_CONFIG_H
#define SPAR_VARIANT_CONFIG_H

#include "tournaments/schedule/tournament.h"

/* A tournament file with just that variant's game, parameters, pool and sides. Its `params` is a
 * list, which may be added to. `subject` was compiled from `config`. */
json_t *spar_variant_config(const json_t *config, const spar_tournament *subject,
                            const spar_variant *variant);

/* An agent as such a file has it, with every option spelt out, so that any one can be replaced. */
json_t *spar_agent_spell_out(const spar_agent *agent);

/* A list of the names of a game's scripts and personalities, or of an engine's bots. */
json_t *spar_game_own_agents(const spar_game_entry *game);

/* Fails for an engine that lets spar play no seat. */
bool spar_variant_can_be_searched(const spar_variant *variant, spar_error *error);

#endif
