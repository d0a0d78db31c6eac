/* The actions: their numbers, texts and tags. */
#include <stdio.h>

#include "tower_defense.h"

td_order td_decode(const td_rules *r, spar_action action) {
    if (action-- == 0) {
        return (td_order){DO_DONE};
    }
    int beyond = action - r->site_count * td_row_length(r);
    if (beyond >= 0) {
        int tier = beyond % (TIERS + 1);
        return (td_order){tier < TIERS ? DO_PLAY : DO_BUY, tier, beyond / (TIERS + 1)};
    }
    int site = action / td_row_length(r);
    int column = action % td_row_length(r);
    if (column < r->kind_count) {
        return (td_order){DO_BUILD, column, site};
    }
    return (td_order){column == r->kind_count ? DO_LEVEL : DO_CARD, column - r->kind_count - 1,
                      site};
}

static void declare_site(const td_rules *r, spar_setup *setup, int site) {
    char text[320];
    for (int column = 0; column < td_row_length(r); column++) {
        int card = column - r->kind_count - 1;
        const char *name = card >= 0    ? r->cards[card].name
                           : card == -1 ? "level"
                                        : r->kinds[column].name;
        snprintf(text, sizeof text, "%s@%d", name, site);
        spar_setup_action(setup, text, name);
    }
}

/* Declared first, a tower's tag has the number of its kind. */
void td_declare_actions(td_rules *r, spar_setup *setup) {
    for (int kind = 0; kind < r->kind_count; kind++) {
        spar_setup_tag(setup, r->kinds[kind].name, "Building or levelling a tower of that type.");
    }
    for (int card = 0; card < r->card_count; card++) {
        spar_setup_tag(setup, r->cards[card].name, "Picking that card.");
    }
    spar_setup_tag(setup, "level", "Buying levels for any tower.");
    r->card_tag = spar_setup_tag(setup, "card", "Picking any card.");
    spar_setup_action(setup, "done", NULL);
    for (int site = 0; site < r->site_count; site++) {
        declare_site(r, setup, site);
    }
    for (int stage = 0; r->is_campaign && stage < r->stage_count; stage++) {
        for (int tier = 0; tier <= TIERS; tier++) {
            const char *verb = tier < TIERS ? td_tier_names[tier] : "buy";
            spar_setup_action(setup, spar_setup_format(setup, "%s:%s", verb, r->stages[stage].name),
                              NULL);
        }
    }
}

int td_action_tags(const void *data, const spar_state *view, spar_action action, int *tags) {
    const td_rules *r = data;
    td_order order = td_decode(r, action);
    if (order.verb != DO_LEVEL && order.verb != DO_CARD) {
        return 0;
    }
    tags[0] = order.verb == DO_CARD ? r->card_tag
                                    : ((const td_state *)view)->run.towers[order.where].kind;
    return 1;
}
