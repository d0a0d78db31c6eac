/* Rules that cannot be played, but name all that a row holds. With them a results folder can be
 * read on any machine, and after its game has changed. */
#ifndef SPAR_RULES_SCHEMA_H
#define SPAR_RULES_SCHEMA_H

#include "core/engine/rules.h"

json_t *spar_rules_schema_describe(const spar_rules *rules);
json_t *spar_rules_schema_derived(const spar_rules *rules);
json_t *spar_rules_schema_roles(const spar_rules *rules);

/* The position in a list of what plays a role, or -1. */
int spar_rules_find_role(const spar_rules *rules, const char *role, spar_list list);

const spar_game_entry *spar_rules_schema_game(const char *name, spar_arena *arena);
spar_rules *spar_rules_schema_restore(const spar_game_entry *game, const json_t *schema,
                                      json_t *params, spar_error *error);

#endif
