/* The few best moves of a search, for choosing one and for saying why. */
#ifndef SPAR_AGENTS_RANKING_H
#define SPAR_AGENTS_RANKING_H

#include "moves.h"

enum { RANKING_PLACES = 5 };

typedef struct candidate {
    move choice;
    double merit; /* What the search ranks by. The value breaks a tie. */
    double value;
    uint32_t visits;
    bool is_proven;
} candidate;

/* Start with the player alone. The best comes first, and among equals the one offered first. */
typedef struct ranking {
    spar_player *player;
    candidate places[RANKING_PLACES + 1];
    int count;
} ranking;

static inline bool candidate_beats(const candidate *one, const candidate *other) {
    return one->merit != other->merit ? one->merit > other->merit : one->value > other->value;
}

static inline void ranking_offer(ranking *best, candidate offer) {
    spar_player_report(best->player, offer.choice.action, offer.visits, offer.value);
    int at = best->count;
    for (; at > 0 && candidate_beats(&offer, &best->places[at - 1]); at--) {
        best->places[at] = best->places[at - 1];
    }
    best->places[at] = offer;
    best->count = spar_min(best->count + 1, RANKING_PLACES);
}

static inline void move_describe(const move *choice, const spar_player *player, spar_text *text) {
    const spar_rules *rules = player->rules;
    bool is_declared = choice->action >= 0 && choice->action < rules->max_actions;
    spar_text_add(text, "%s",
                  is_declared ? spar_rules_name(rules, SPAR_ACTIONS, choice->action) : "?");
    if (choice->plan.kind != NO_PLAN) {
        spar_text_add(text, " for ");
        spar_plan_describe(rules, player->view, choice->plan, text);
    }
}

/* Returns the best move, having noted them all for a trace. */
static inline move ranking_announce(const ranking *best) {
    spar_player *player = best->player;
    for (int i = 0; player->tracing && i < best->count; i++) {
        const candidate *place = &best->places[i];
        spar_text name = {0};
        move_describe(&place->choice, player, &name);
        spar_player_note(player, "%s: visits %lu, value %.3f%s", name.failed ? "?" : name.data,
                         (unsigned long)place->visits, place->value,
                         place->is_proven ? ", proven" : "");
        spar_text_free(&name);
    }
    return best->places[0].choice;
}

#endif
