/* The numbers that the game reports: features, metrics and derived values. */
#include "tower_defense.h"

typedef struct measure {
    const char *name;
    const char *help;
} measure;

/* td_features and td_metrics write their values in the order of these two lists. */
static const measure features[] = {
    {"wave", "The wave that is about to enter, from 1."},
    {"waves_left", "Authored waves still to come, this one included."},
    {"wave_size", "Enemies in this wave."},
    {"wave_bosses", "How many of them are bosses."},
    {"wave_immune", "How many of them stop a disc."},
    {"enemies", "Enemies of earlier waves that are still on the path."},
    {"lives", "The shared lives."},
    {"last_loss", "Lives lost since the wave before began."},
    {"gold", "What it can spend."},
    {"towers", "Towers that it has in this run."},
    {"top_level", "The level of the highest of them, or 0."},
    {"low_level", "The level of the lowest, or 0."},
    {"free_sites", "Sites that nobody has built on."},
    {"storm_in", "Ticks until the next storm enters, or -1 if none will."},
    {"storm_left", "Ticks until this storm has gone, or 0 in clear weather."},
    {"lobby", "1 while a campaign's next stage is being chosen."},
    {"gems", "The campaign's currency."},
    {"attempts_left", "Runs of a campaign that have not begun."},
    {"medals", "Medals earned."},
    {0},
};

static const measure metrics[] = {
    {"wave", "The highest wave reached."},
    {"lives", "Lives left, in the latest run."},
    {"gold", "Its gold in the bank, in the latest run."},
    {"kills", "Enemies that its towers killed."},
    {"bosses", "Bosses among them."},
    {"medals", "Medals earned, diamond included."},
    {"top_level", "The highest level that a tower of its reached."},
    {"towers", "Towers that it built."},
    {"leaks", "Enemies that got through."},
    {"gems", "The campaign's currency in the bank."},
    {"damage", "Health that its towers took from enemies."},
    {"spent", "Gold that it spent on towers, levels and cards."},
    {"margin", "Lives left, or at none, minus the enemies still to face. In endless the waves "
               "beyond diamond, and in a campaign the medals beyond its goal."},
    {0},
};

static int64_t *write_wave(const td_rules *r, const td_state *s, int64_t *values) {
    int bosses = 0;
    int immune = 0;
    for (int i = 0; i <= MAX_GROUPS && s->run.coming.groups[i].count; i++) {
        const td_group *group = &s->run.coming.groups[i];
        bosses += r->breeds[group->breed].is_boss * group->count;
        immune += r->breeds[group->breed].is_bounce_immune * group->count;
    }
    int alive = 0;
    for (int i = 0; i < s->run.enemy_count; i++) {
        alive += s->run.enemies[i].hp > 0;
    }
    *values++ = s->run.wave;
    *values++ = td_max(td_stage_of(r, s)->wave_count - s->run.wave + 1, 0);
    *values++ = s->run.coming.size;
    *values++ = bosses;
    *values++ = immune;
    *values++ = alive;
    return values;
}

void td_features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)view;
    int64_t *owned = values + sizeof features / sizeof *features - 1;
    memset(owned, 0, (size_t)r->kind_count * sizeof *owned);
    int top_level = 0;
    int low_level = s->run.owned[seat] ? TOP_LEVEL : 0;
    for (uint32_t sites = s->run.owned[seat]; sites;) {
        const td_tower *tower = &s->run.towers[td_pop(&sites)];
        owned[tower->kind]++;
        top_level = td_max(top_level, tower->level);
        low_level = td_min(low_level, tower->level);
    }
    td_storm storm = td_storm_now(r, s);
    values = write_wave(r, s, values);
    *values++ = s->run.lives;
    *values++ = s->run.last_loss;
    *values++ = s->run.gold[seat];
    *values++ = __builtin_popcount(s->run.owned[seat]);
    *values++ = top_level;
    *values++ = low_level;
    *values++ = __builtin_popcount(td_free_sites(r, s));
    *values++ = storm.ticks_to_next;
    *values++ = storm.ticks_left;
    *values++ = s->in_lobby;
    *values++ = s->gems;
    *values++ = r->is_campaign ? r->campaign.attempts - s->attempts : 0;
    *values = td_count_medals(r, s);
}

static int64_t total(const td_rules *r, const int64_t *by_kind) {
    int64_t sum = 0;
    for (int kind = 0; kind < r->kind_count; kind++) {
        sum += by_kind[kind];
    }
    return sum;
}

static int margin(const td_rules *r, const td_state *s) {
    if (r->is_campaign) {
        return td_count_medals(r, s) - r->campaign.goal;
    }
    if (r->tier == ENDLESS) {
        return s->run.wave - r->endless.diamond_wave;
    }
    return s->run.lives ? s->run.lives : s->run.kills + s->leaks - td_stage_of(r, s)->enemy_count;
}

void td_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)state;
    const td_tally *own = &s->tallies[seat];
    *values++ = s->best_wave;
    *values++ = s->run.lives;
    *values++ = s->run.gold[seat];
    *values++ = own->kills;
    *values++ = own->bosses;
    *values++ = td_count_medals(r, s);
    *values++ = own->top_level;
    *values++ = own->towers;
    *values++ = s->leaks;
    *values++ = s->gems;
    *values++ = total(r, own->damage);
    *values++ = total(r, own->spent);
    *values++ = margin(r, s);
    memcpy(values, own->damage, (size_t)r->kind_count * sizeof *values);
    memcpy(values + r->kind_count, own->spent, (size_t)r->kind_count * sizeof *values);
}

typedef int declarer(spar_setup *setup, const char *name, const char *help);

static void declare_list(spar_setup *setup, declarer *declare, const measure *list) {
    for (; list->name; list++) {
        declare(setup, list->name, list->help);
    }
}

static void declare_by_kind(const td_rules *r, spar_setup *setup, declarer *declare,
                            const char *prefix, const char *help) {
    for (int kind = 0; kind < r->kind_count; kind++) {
        declare(setup, spar_setup_format(setup, "%s_%s", prefix, r->kinds[kind].name), help);
    }
}

void td_declare_measures(const td_rules *r, spar_setup *setup) {
    declare_list(setup, spar_setup_feature, features);
    declare_by_kind(r, setup, spar_setup_feature, "owned", "How many of these it has.");
    declare_list(setup, spar_setup_metric, metrics);
    declare_by_kind(r, setup, spar_setup_metric, "damage", "Health that these towers took.");
    declare_by_kind(r, setup, spar_setup_metric, "spent", "Gold that it spent on these towers.");
    for (int n = 1; n <= 4; n++) {
        spar_setup_derived(setup, spar_setup_format(setup, "boss_gap_%d", n), td_boss_gap(r, n), 1,
                           "Waves from the boss before to this further boss of an endless run.");
    }
    spar_setup_derived(setup, "storm_cover_percent", 100 * (r->storm.sweep + r->storm.hold),
                       r->storm.period, "The share of time for which a storm covers a tower.");
    spar_setup_role(setup, "lead", "lives");
    spar_setup_role(setup, "margin", "margin");
    spar_setup_role(setup, "time_limit", "time_limit");
    if (!r->is_campaign) {
        spar_setup_role(setup, "stage", "stage");
        spar_setup_role(setup, "tier", "tier");
    }
}
