/* What lies behind a spar_personality. */
#ifndef SPAR_CORE_PERSONALITY_H
#define SPAR_CORE_PERSONALITY_H

#include "core/player/script.h"
#include "spar/personality.h"

typedef struct spar_formula {
    const spar_expr *expr; /* NULL if the rule has none. */
    /* A game may need a search for its plan features, so they are asked for only when read. */
    bool reads_plan_features;
} spar_formula;

typedef struct spar_score_rule {
    spar_plan plan;
    spar_formula condition;
    spar_formula score;
    double fixed_score; /* For a score that is a plain number. */
    bool waits;
    const char *description;
} spar_score_rule;

typedef struct spar_trigger {
    spar_formula watched;
    bool is_condition;
    const char *description;
} spar_trigger;

typedef struct spar_whole_personality {
    spar_personality personality;
    spar_score_rule *rules;
    int rule_count;
    spar_trigger *triggers;
} spar_whole_personality;

#endif
