/* The course of a match: a shop before each wave, the end of a run, and a campaign's lobby. */
#include "tower_defense.h"

int td_count_medals(const td_rules *r, const td_state *s) {
    int count = 0;
    for (int stage = 0; stage < r->stage_count; stage++) {
        count += spar_bits_count(s->medals[stage]);
    }
    return count;
}

static void award_medal(const td_rules *r, td_state *s, spar_events *events) {
    uint8_t *medals = &s->medals[s->run.stage];
    if (!(*medals & spar_bit32(s->run.tier))) {
        int gems = r->is_campaign ? r->tiers[s->run.tier].gems : 0;
        *medals |= spar_bit32(s->run.tier);
        s->failures[s->run.stage] = 0;
        s->gems += gems;
        td_emit(s, events, EVENT_MEDAL, SPAR_NOBODY, s->run.stage, s->run.tier, gems);
    }
}

/* The first to shop has the pick of the sites, so the seats take turns at that. */
static void pass_to_shopper(const td_rules *r, td_state *s) {
    s->head.mover = (s->run.wave - 1 + s->run.shoppers) % r->seats;
}

static void open_shop(const td_rules *r, td_state *s, spar_events *events) {
    td_run *run = &s->run;
    td_draw_wave(r, s, events);
    s->best_wave = spar_max(s->best_wave, run->wave);
    if (run->tier == ENDLESS && run->wave == r->endless.diamond_wave) {
        award_medal(r, s, events);
    }
    for (int seat = 0; seat < r->seats; seat++) {
        run->gold[seat] += r->income;
    }
    run->last_loss = run->lives_before - run->lives;
    run->lives_before = run->lives;
    run->shoppers = 0;
    pass_to_shopper(r, s);
}

void td_begin_run(const td_rules *r, td_state *s, int stage, int tier, spar_events *events) {
    td_run *run = &s->run;
    memset(run, 0, sizeof *run);
    run->stage = stage;
    run->tier = tier;
    run->lives = run->lives_before = r->lives;
    for (int seat = 0; seat < r->seats; seat++) {
        run->gold[seat] = r->starting_gold[seat];
    }
    int64_t crowd = 100 + r->coop_percent * (r->seats - 1);
    run->strength =
        spar_max64(crowd * r->tiers[tier].hp_percent * r->stages[stage].hp_percent / 100, 1);
    if (tier == ENDLESS && r->boss_count) {
        run->next_boss_wave = r->stages[stage].last_boss_wave + td_boss_gap(r, 1);
    }
    s->in_lobby = false;
    td_emit(s, events, EVENT_ATTEMPT, SPAR_NOBODY, stage, tier, ++s->attempts);
    open_shop(r, s, events);
}

static void enter_lobby(const td_rules *r, td_state *s) {
    s->in_lobby = true;
    s->head.mover = s->attempts % r->seats;
}

void td_start(const void *data, spar_state *state, spar_events *events) {
    const td_rules *r = data;
    td_state *s = (td_state *)state;
    if (!r->is_campaign) {
        td_begin_run(r, s, r->stage, r->tier, events);
        return;
    }
    for (int stage = 0; stage < r->stage_count; stage++) {
        s->open_stages |= r->stages[stage].price ? 0 : spar_bit32(stage);
    }
    enter_lobby(r, s);
}

static void end_run(const td_rules *r, td_state *s, int ending, spar_events *events) {
    if (ending == END_CLEARED) {
        award_medal(r, s, events);
    }
    if (!r->is_campaign) {
        spar_state_end(&s->head, ending);
        return;
    }
    s->failures[s->run.stage] += !(s->medals[s->run.stage] & spar_bit32(s->run.tier));
    s->gems += r->campaign.gems_per_wave * s->run.wave;
    if (s->head.ticks >= MAX_TICKS) {
        spar_state_end(&s->head, END_TIME);
    } else if (s->attempts == r->campaign.attempts ||
               td_count_medals(r, s) == TIERS * r->stage_count) {
        spar_state_end(&s->head, END_CAMPAIGN);
    } else {
        enter_lobby(r, s);
    }
}

static void report_tick(const td_rules *r, td_state *s, spar_events *events) {
    td_storm storm = td_storm_now(r, s);
    if (storm.ticks_to_next == r->storm.period && storm.ticks_left) {
        td_emit(s, events, EVENT_STORM, SPAR_NOBODY, s->run.wave, 0, storm.ticks_left);
    }
    /* An empty map needs only its countdowns renewed. */
    if (s->run.enemy_count || storm.ticks_left || s->run.clock % TICKS_PER_SECOND == 0) {
        spar_event_frame(events, &s->head, TICK_MS / 2, &s->run);
    }
}

/* The next wave waits until all of this one is in. After the last, the field must be clear. */
static bool wave_goes_on(const td_rules *r, const td_run *run, bool is_last) {
    return run->entered < run->coming.size ||
           (is_last ? run->enemy_count > 0 : run->clock - run->wave_began < r->wave_ticks);
}

static void fight_wave(const td_rules *r, td_state *s, spar_events *events) {
    td_run *run = &s->run;
    bool is_endless = run->tier == ENDLESS;
    bool is_last = run->wave == td_last_wave(r, s);
    td_fight fight;
    td_begin_fight(&fight, r, s, events);
    while (run->lives && wave_goes_on(r, run, is_last)) {
        int ticks = 1;
        if (!events && !run->enemy_count && run->entered == run->coming.size) {
            ticks = run->wave_began + r->wave_ticks - run->clock; /* Nothing happens in them. */
        } else {
            td_tick(&fight);
        }
        if (events) {
            report_tick(r, s, events);
        }
        run->clock += ticks;
        s->head.ticks += ticks;
    }
    if (!run->lives) {
        end_run(r, s, END_OVERRUN, events);
    } else if (is_last || s->head.ticks >= MAX_TICKS) {
        end_run(r, s, is_last && !is_endless ? END_CLEARED : END_TIME, events);
    } else {
        open_shop(r, s, events);
    }
}

void td_finish_shopping(const td_rules *r, td_state *s, spar_events *events) {
    if (++s->run.shoppers < r->seats) {
        pass_to_shopper(r, s);
    } else {
        fight_wave(r, s, events);
    }
}
