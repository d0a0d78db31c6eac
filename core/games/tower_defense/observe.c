/* A view as numbers. Seats are counted from the one that looks, and sites come as actions do. */
#include "tower_defense.h"

/* Long runs exceed these, which only set the scale. */
enum { RICH = 1000, CROWD = 20, DOUBLINGS = 16, STRETCHES = 8 };

/* Health compounds, so it is given as a logarithm to base 2, in sixteenths. */
static int64_t magnitude(int64_t value) {
    int top = 0;
    while ((value + 1) >> top > 1) {
        top++;
    }
    return 16 * top + ((value + 1) * 16 >> top) - 16;
}

static void observe_run(const td_rules *r, const td_state *s, spar_observation *out) {
    td_storm storm = td_storm_now(r, s);
    spar_observation_part(out, "run");
    spar_observation_one_hot(out, s->run.stage, r->stage_count);
    spar_observation_one_hot(out, s->run.tier, TIERS);
    spar_observation_add(out, s->run.wave, td_stage_of(r, s)->wave_count);
    spar_observation_add(out, s->run.lives, r->lives);
    spar_observation_part(out, "storm");
    spar_observation_add(out, spar_max(storm.ticks_to_next, 0), r->storm.period);
    spar_observation_add(out, storm.ticks_left, r->storm.period);
}

static void observe_site(const td_rules *r, const td_state *s, int site, int seat,
                         spar_observation *out) {
    const td_tower *tower = &s->run.towers[site];
    bool is_built = s->run.built & spar_bit32(site);
    spar_observation_add(out, td_free_sites(r, s) >> site & 1, 1);
    spar_observation_one_hot(out, is_built ? (tower->owner - seat + r->seats) % r->seats : -1,
                             r->seats);
    spar_observation_one_hot(out, is_built ? tower->kind : -1, r->kind_count);
    spar_observation_add(out, tower->level, r->max_level);
    const td_kind *kind = &r->kinds[tower->kind];
    for (int slot = 0; slot < MAX_OWN_CARDS; slot++) {
        spar_observation_add(out, tower->ranks[slot],
                             slot < kind->card_count ? r->cards[kind->cards[slot]].ranks : 1);
    }
}

static void observe_enemies(const td_rules *r, const td_state *s, spar_observation *out) {
    int counts[MAX_BREEDS] = {0};
    for (int i = 0; i <= MAX_GROUPS; i++) {
        counts[s->run.coming.groups[i].breed] += s->run.coming.groups[i].count;
    }
    spar_observation_part(out, "coming");
    spar_observation_add(out, magnitude(s->run.wave_strength / (FULL_STRENGTH / 100)),
                         16 * DOUBLINGS);
    for (int breed = 0; breed < r->breed_count; breed++) {
        spar_observation_add(out, counts[breed], CROWD);
    }
    int64_t health[STRETCHES] = {0};
    for (int i = 0; i < s->run.enemy_count; i++) {
        const td_enemy *enemy = &s->run.enemies[i];
        health[enemy->tile * STRETCHES / td_stage_of(r, s)->length] += enemy->hp;
    }
    spar_observation_part(out, "path");
    for (int i = 0; i < STRETCHES; i++) {
        spar_observation_add(out, magnitude(health[i]), 16 * DOUBLINGS);
    }
}

static void observe_campaign(const td_rules *r, const td_state *s, spar_observation *out) {
    spar_observation_part(out, "campaign");
    spar_observation_add(out, s->in_lobby, 1);
    spar_observation_add(out, s->attempts, r->campaign.attempts);
    spar_observation_add(out, s->gems, RICH);
    for (int stage = 0; stage < r->stage_count; stage++) {
        spar_observation_add(out, s->open_stages >> stage & 1, 1);
        spar_observation_add(out, spar_bits_count(s->medals[stage]), TIERS);
    }
}

void td_observe(const void *data, const spar_state *view, int seat, spar_observation *out) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)view;
    spar_observation_part(out, "to_move");
    spar_observation_add(out, view->mover == seat, 1);
    spar_observation_part(out, "gold");
    for (int i = 0; i < r->seats; i++) {
        spar_observation_add(out, s->run.gold[(seat + i) % r->seats], RICH);
    }
    spar_observation_part(out, "unlocked");
    for (int card = 0; card < r->card_count; card++) {
        spar_observation_add(out, (int)(s->run.unlocked[seat] >> card & 1), 1);
    }
    observe_run(r, s, out);
    spar_observation_part(out, "sites");
    for (int site = 0; site < r->site_count; site++) {
        observe_site(r, s, site, seat, out);
    }
    observe_enemies(r, s, out);
    if (r->is_campaign) {
        observe_campaign(r, s, out);
    }
}
