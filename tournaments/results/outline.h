/* Rules that cannot be played, but name all that a row holds. With them a results folder can be
 * read on any machine, and after its game has changed. */
#ifndef SPAR_OUTLINE_H
#define SPAR_OUTLINE_H

#include "core/rules.h"

json_t *spar_outline_describe(const spar_rules *rules);
json_t *spar_outline_derived(const spar_rules *rules);
json_t *spar_outline_roles(const spar_rules *rules);

/* The name of what plays a role, or NULL. */
const char *spar_rules_role(const spar_rules *rules, const char *role);
/* Its position in a list, or -1. */
int spar_rules_find_role(const spar_rules *rules, const char *role, spar_list list);

const spar_game_entry *spar_outline_game(const char *name, spar_pool *pool);
spar_rules *spar_outline_restore(const spar_game_entry *game, const json_t *outline, json_t *params,
                                 spar_error *error);

#endif
