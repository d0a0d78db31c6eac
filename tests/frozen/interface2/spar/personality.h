/* Personalities: JSON rules that score a game's plans and say when to think again. These calls
 * evaluate them on the player's view. What to do with the answers is up to the agent. */
#ifndef SPAR_PERSONALITY_H
#define SPAR_PERSONALITY_H

#include "spar/agent.h"

SPAR_BEGIN_API

/* All threads share it. Only the library makes one, and it grows at its end. */
typedef struct spar_personality {
    const spar_script *reflexes; /* These two are empty if the file has none. */
    const spar_script *otherwise;
    int max_wishes; /* The room that a list of wishes needs. */
    int triggers;
} spar_personality;

/* Compiles a SPAR_PERSONALITY option. NULL if it is empty, or if the setup failed.
 *
 * If the option is called "personality", the file's commitment, delay, mistakes, commits and
 * foresight are the defaults of the agent's options of those names, and a spec can set the file's
 * own options too. */
const spar_personality *spar_setup_personality(spar_setup *setup, const char *path, ...)
    SPAR_PRINTF(2);

/* What the rules may ask about the agent itself. */
typedef struct spar_stance {
    spar_plan held;
    int32_t is_holding;
    int32_t thought_at; /* The tick of its last choice. */
} spar_stance;

/* A plan that a rule applies to. */
typedef struct spar_wish {
    spar_plan plan;
    int rule;
    double score; /* Always finite. */
} spar_wish;

/* Writes every wish in the order of the rules, and returns how many. It uses `scratch_plans`. */
int spar_personality_wishes(const spar_personality *personality, spar_player *player,
                            const spar_stance *stance, spar_wish *wishes);

/* Whether a rule still applies to the held plan. If so it fills in the wish, but for its score. */
bool spar_personality_keeps(const spar_personality *personality, spar_player *player,
                            const spar_stance *stance, spar_wish *wish);

/* In place of an action: there is none now, but the plan is worth waiting for. */
#define SPAR_WAITING (-3)

/* The wish's next action, SPAR_WAITING or SPAR_NO_ACTION. It uses `scratch_plans`. */
spar_action spar_personality_action(const spar_personality *personality, spar_player *player,
                                    const spar_wish *wish);

/* Whether a trigger has fired since `last` was stored, which this call renews. */
bool spar_personality_fires(const spar_personality *personality, spar_player *player,
                            const spar_stance *stance, int trigger, double *last);

/* For a trace: why a rule applies, in words that follow its plan's name, and why a trigger fired.
 */
const char *spar_personality_rule(const spar_personality *personality, int rule);
const char *spar_personality_trigger(const spar_personality *personality, int trigger);

SPAR_END_API

#endif
