/* A game that another program plays, and so only forward: a state stands for the match that this
 * thread has under way, and a copy of it cannot be played on. tournaments/external/ makes one. */
#ifndef SPAR_CORE_EXTERNAL_GAME_H
#define SPAR_CORE_EXTERNAL_GAME_H

#include "core/engine/registry.h"
#include "core/expr/expr.h"

/* The type of agent that stands for one of the engine's own bots, and the option that names it. */
#define SPAR_ENGINE_BOT_TYPE "engine"
#define SPAR_ENGINE_BOT_OPTION "bot"

#define SPAR_CANNOT_CLONE "an engine only plays forward, so its state cannot be cloned"

struct spar_match;

typedef struct spar_external_game {
    const json_t *bots; /* Its keys are their names. */
    spar_agent_entry bot_type;

    /* In place of spar_state_start, since the engine has to know who sits where. */
    void (*begin)(const struct spar_match *match);
    /* However the match has ended. */
    void (*end)(const struct spar_match *match);
    /* The features as `number`s, which the game's own function has to round. */
    void (*read_features)(const void *data, const spar_state *view, int seat, spar_value *values);
} spar_external_game;

#endif
