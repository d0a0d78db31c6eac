/* tower_defense's towers, effects and cards, each in a situation set up to show it. */
#include "tests/core/games/tower_defense_lab.h"

static const uint8_t no_ranks[MAX_OWN_CARDS];

/* A tower on site 0 whose first shot does 120, and which then rests for a minute. */
static lab *one_shot(const char *tower, const char *changes) {
    char text[256];
    snprintf(text, sizeof text,
             "{`towers.%s.level1.damage`: 120, `towers.%s.level1.interval`: 60,"
             " `towers.%s.level1.range`: 2.5, `card.levels_per_rank`: 0}",
             tower, tower, tower);
    lab *t = lab_open(lab_params(text, changes));
    snprintf(text, sizeof text, "%s@0", tower);
    lab_do(t, text);
    return t;
}

static int lost(const td_enemy *enemy) {
    return enemy->max_hp - enemy->hp;
}

static double on_line(const spar_rules *rules, const char *tower, const char *number, int level) {
    double ends[2];
    for (int i = 0; i < 2; i++) {
        char path[128];
        snprintf(path, sizeof path, "towers.%s.level%d.%s", tower, i ? 100 : 1, number);
        ends[i] = json_number_value(spar_params_get(&spar_rules_inner(rules)->params, path));
    }
    return ends[0] + (ends[1] - ends[0]) * (level - 1) / 99;
}

TEST(at_every_level_a_tower_lies_on_its_line_and_keeps_its_effect) {
    const spar_rules *rules = test_rules("tower_defense", NULL);
    const td_rules *r = rules->data;
    CHECK_INT(r->kind_count, 8);
    CHECK_INT(r->max_level, 100);
    for (int kind = 0; kind < r->kind_count; kind++) {
        const char *name = r->kinds[kind].name;
        CHECK(r->kinds[kind].effect.form != PLAIN);
        CHECK_INT(r->kinds[kind].card_count, 2);
        for (int level = 1; level <= 100; level++) {
            td_definition full = td_define(r, kind, level, no_ranks);
            CHECK_NEAR(full.stats.damage, on_line(rules, name, "damage", level), 0.5);
            CHECK_NEAR(full.stats.range, 100 * on_line(rules, name, "range", level), 0.5);
            CHECK_NEAR(full.stats.interval, 1000 * on_line(rules, name, "interval", level), 0.5);
            CHECK(memcmp(&full.effect, &r->kinds[kind].effect, sizeof full.effect) == 0);
        }
    }
}

TEST(a_tower_in_play_has_that_definition_at_each_level_and_stops_at_the_top) {
    lab *t = lab_open("{`tower.levels_per_purchase`: 1}");
    lab_do(t, "tesla@0");
    const td_tower *tower = &t->s->run.towers[0];
    for (int level = 2; level <= 100; level++) {
        lab_do(t, "level@0");
        td_definition full = td_define(t->r, tower->kind, level, no_ranks);
        CHECK(memcmp(&tower->stats, &full.stats, sizeof full.stats) == 0);
        CHECK_INT(tower->effect.numbers[TARGETS], 3);
    }
    CHECK_INT(lab_metric(t, "top_level"), 100);
    CHECK(!lab_allows(t, "level@0"));
    CHECK(!lab_allows(t, "chain_lightning@0"));
}

TEST(each_level_up_costs_more_than_the_last) {
    lab *t = lab_open("{`towers.dart.price`: 90, `towers.dart.level_price`: 100,"
                      " `tower.level_price_growth_percent`: 10, `starting_gold`: 1539}");
    lab_do(t, "dart@0 level@0");
    CHECK_INT(lab_metric(t, "top_level"), 6);
    CHECK_INT(lab_metric(t, "spent_dart"), 90 + 100 + 110 + 120 + 130 + 140);
    CHECK_INT(lab_metric(t, "gold"), 150 + 160 + 170 + 180 + 190 - 1);
    CHECK(!lab_allows(t, "level@0"));
}

TEST(a_tower_shoots_the_enemy_furthest_along_in_its_range) {
    lab *t = one_shot("executioner", "{}");
    const td_enemy *beyond = lab_place(t, "dummy", 8);
    const td_enemy *first = lab_place(t, "dummy", 7);
    const td_enemy *second = lab_place(t, "dummy", 5);
    lab_tick(t, 1);
    CHECK_INT(lost(beyond), 0);
    CHECK_INT(lost(first), 120);
    CHECK_INT(lost(second), 0);
}

TEST(an_enemy_that_overtakes_becomes_the_target) {
    lab *t = one_shot("executioner", "{`enemies.runner.speed`: 10}");
    lab_place(t, "dummy", 5);
    lab_place(t, "runner", 4);
    lab_tick(t, 1);
    CHECK_TEXT(t->r->breeds[t->s->run.enemies[0].breed].name, "runner");
    CHECK_INT(lost(&t->s->run.enemies[0]), 120);
}

TEST(an_interval_counts_to_the_millisecond) {
    lab *t = one_shot("executioner", "{`towers.executioner.level1.interval`: 0.25,"
                                     " `towers.executioner.level1.damage`: 1}");
    const td_enemy *enemy = lab_place(t, "dummy", 3);
    lab_tick(t, 10 * TICKS_PER_SECOND);
    CHECK_INT(lost(enemy), 40);
}

TEST(armor_blunts_a_hit_down_to_one) {
    lab *t = one_shot("tesla", "{`enemies.shell.armor`: 25, `enemies.brute.armor`: 500}");
    const td_enemy *shell = lab_place(t, "shell", 6);
    const td_enemy *brute = lab_place(t, "brute", 5);
    lab_tick(t, 1);
    CHECK_INT(lost(shell), 35);
    CHECK_INT(lost(brute), 1);
}

TEST(a_kill_pays_its_bounty_and_counts_no_damage_beyond_the_health) {
    lab *t = one_shot("cannon", "{}");
    int64_t gold = lab_metric(t, "gold");
    lab_place(t, "dummy", 5)->hp = 50;
    lab_tick(t, 3);
    CHECK_INT(lab_metric(t, "gold"), gold + 7);
    CHECK_INT(lab_metric(t, "kills"), 1);
    CHECK_INT(lab_metric(t, "damage_cannon"), 50);
}

static void check_tesla(const char *cards, int crowd, int targets, int share) {
    lab *t = one_shot("tesla", "{`cards.superconductor.per_rank`: 25}");
    lab_do(t, cards);
    const td_enemy *enemies = lab_crowd(t, crowd, 5);
    lab_tick(t, 1);
    for (int i = 0; i < crowd; i++) {
        CHECK_INT(lost(&enemies[i]), i < targets ? share : 0);
    }
}

TEST(the_tesla_splits_its_damage_evenly_among_three) {
    check_tesla("", 5, 3, 40);
    check_tesla("", 2, 2, 60);
    check_tesla("", 1, 1, 120);
}

TEST(chain_lightning_adds_targets) {
    check_tesla("chain_lightning@0", 6, 4, 30);
    check_tesla("chain_lightning@0 chain_lightning@0", 6, 5, 24);
}

TEST(superconductor_gives_back_some_of_what_the_split_takes) {
    check_tesla("superconductor@0", 5, 3, 60);
    check_tesla("superconductor@0 superconductor@0", 5, 3, 80);
    check_tesla("superconductor@0", 1, 1, 120);
}

TEST(a_card_costs_its_fee_once_and_a_level_up_each_time) {
    lab *t = one_shot("tesla",
                      "{`towers.tesla.level_price`: 10, `cards.chain_lightning.fee`: 33,"
                      " `tower.level_price_growth_percent`: 0, `tower.levels_per_purchase`: 100}");
    lab_do(t, "tesla@1");
    int64_t gold = lab_metric(t, "gold");
    lab_do(t, "chain_lightning@0");
    CHECK_INT(lab_metric(t, "gold"), gold - 43);
    lab_do(t, "chain_lightning@1 chain_lightning@0 chain_lightning@0");
    CHECK_INT(lab_metric(t, "gold"), gold - 73);
    CHECK_INT(lab_metric(t, "top_level"), 1);
    CHECK(!lab_allows(t, "chain_lightning@0"));
    CHECK(!lab_allows(t, "rebound@0"));
    lab_do(t, "level@0");
    CHECK_INT(lab_metric(t, "top_level"), 97);
}

TEST(each_rank_needs_ten_more_levels) {
    lab *t = lab_open("{`tower.levels_per_purchase`: 1}");
    lab_do(t, "tesla@0");
    for (int level = 1; level <= 20; level++) {
        CHECK_INT(lab_allows(t, "superconductor@0"), level % 10 == 0);
        lab_do(t, level % 10 ? "level@0" : "superconductor@0 level@0");
    }
}

TEST(every_card_grows_one_number_of_its_effect_and_nothing_else) {
    const td_rules *r = test_rules("tower_defense", NULL)->data;
    for (const td_card *card = r->cards; card < r->cards + r->card_count; card++) {
        uint8_t ranks[MAX_OWN_CARDS] = {0};
        ranks[card->slot] = card->ranks;
        td_definition with = td_define(r, card->kind, 50, ranks);
        td_definition without = td_define(r, card->kind, 50, no_ranks);
        CHECK(memcmp(&with.stats, &without.stats, sizeof with.stats) == 0);
        CHECK(card->per_rank > 0);
        for (int i = 0; i < NUMBERS; i++) {
            CHECK_INT(with.effect.numbers[i] - without.effect.numbers[i],
                      i == card->number ? card->ranks * card->per_rank : 0);
        }
    }
}

#define DISC                                                                                       \
    "{`effects.ricochet.bounces`: 2, `effects.ricochet.keep_percent`: 50, `enemies.shell.armor`: " \
    "0}"

TEST(a_disc_bounces_back_along_the_line_and_weakens) {
    lab *t = one_shot("ricochet", DISC);
    const td_enemy *enemies = lab_crowd(t, 4, 5);
    lab_tick(t, 1);
    for (int i = 0; i < 4; i++) {
        CHECK_INT(lost(&enemies[i]), i < 3 ? 120 >> i : 0);
    }
}

TEST(a_disc_damages_an_immune_enemy_and_stops_there) {
    lab *t = one_shot("ricochet", DISC);
    const td_enemy *first = lab_place(t, "dummy", 6);
    const td_enemy *immune = lab_place(t, "shell", 5);
    const td_enemy *sheltered = lab_place(t, "dummy", 5);
    lab_tick(t, 1);
    CHECK_INT(lost(first), 120);
    CHECK_INT(lost(immune), 60);
    CHECK_INT(lost(sheltered), 0);
}

/* Enemies 0, 1 and 2 tiles behind the target, after one shot and that many ticks. */
static const td_enemy *strung_out(lab *t, int ticks) {
    for (int tile = 7; tile >= 5; tile--) {
        lab_place(t, "dummy", tile);
    }
    lab_tick(t, ticks);
    return t->s->run.enemies;
}

TEST(a_blast_hurts_those_within_its_radius) {
    const td_enemy *enemies = strung_out(
        one_shot("cannon", "{`effects.cannon.radius`: 1, `effects.cannon.keep_percent`: 25}"), 1);
    CHECK_INT(lost(&enemies[0]), 120);
    CHECK_INT(lost(&enemies[1]), 30);
    CHECK_INT(lost(&enemies[2]), 0);
}

TEST(poison_lasts_its_time_ignores_armor_and_adds_up) {
    lab *t = one_shot("dart", "{`effects.dart.seconds`: 3, `effects.dart.rate_percent`: 25,"
                              " `enemies.dummy.armor`: 100}");
    lab_do(t, "dart@1");
    const td_enemy *enemy = lab_place(t, "dummy", 5);
    lab_tick(t, 1 + TICKS_PER_SECOND);
    CHECK_INT(lost(enemy), 2 * (20 + 30));
    lab_tick(t, 5 * TICKS_PER_SECOND);
    CHECK_INT(lost(enemy), 2 * (20 + 3 * 30));
    CHECK_INT(lab_metric(t, "damage_dart"), lost(enemy));
}

TEST(fire_spreads_and_burns_at_its_rate_but_does_not_add_up) {
    lab *t = one_shot("flame", "{`effects.flame.seconds`: 2, `effects.flame.rate_percent`: 50,"
                               " `effects.flame.radius`: 1}");
    lab_do(t, "flame@1");
    const td_enemy *enemies = strung_out(t, 1 + TICKS_PER_SECOND);
    CHECK_INT(lost(&enemies[1]), 60);
    lab_tick(t, 5 * TICKS_PER_SECOND);
    CHECK_INT(lost(&enemies[0]), 2 * 120 + 120);
    CHECK_INT(lost(&enemies[1]), 120);
    CHECK_INT(lost(&enemies[2]), 0);
}

TEST(frost_slows_for_its_time) {
    lab *t = one_shot("frost", "{`effects.frost.slow_percent`: 40, `effects.frost.seconds`: 2,"
                               " `effects.frost.radius`: 1}");
    const td_enemy *enemies = strung_out(t, 20);
    CHECK_INT(enemies[0].progress, 7 * STEP + 10 * 30 + 10 * 50);
    CHECK_INT(enemies[1].progress, 6 * STEP + 10 * 30 + 10 * 50);
    CHECK_INT(enemies[2].progress, 5 * STEP + 20 * 50);
}

static int left_by_executioner(const char *breed, int hp, const char *cards) {
    lab *t = one_shot("executioner", "{`effects.executioner.threshold_percent`: 20,"
                                     " `cards.giant_slayer.per_rank`: 50}");
    lab_do(t, cards);
    td_enemy *enemy = lab_place(t, breed, 5);
    enemy->hp = hp;
    lab_tick(t, 1);
    return enemy->hp;
}

TEST(the_executioner_kills_below_its_threshold_but_spares_a_boss) {
    CHECK_INT(left_by_executioner("dummy", 320, ""), 200);
    CHECK_INT(left_by_executioner("dummy", 319, ""), 0);
    CHECK_INT(left_by_executioner("wyrm", 319, ""), 199);
    CHECK_INT(left_by_executioner("wyrm", 319, "giant_slayer@0"), 139);
}

static int shot_beside(const char *auras) {
    lab *t =
        one_shot("executioner", "{`effects.aura.boost_percent`: 25, `effects.aura.radius`: 3,"
                                " `towers.aura.level1.damage`: 0, `cards.wide_field.per_rank`: 1,"
                                " `cards.amplifier.per_rank`: 25}");
    lab_do(t, auras);
    const td_enemy *enemy = lab_place(t, "dummy", 5);
    lab_tick(t, 1);
    return lost(enemy);
}

TEST(the_strongest_aura_in_reach_multiplies_a_tower) {
    CHECK_INT(shot_beside("aura@1"), 150);
    CHECK_INT(shot_beside("aura@2"), 120);
    CHECK_INT(shot_beside("aura@2 wide_field@2"), 150);
    CHECK_INT(shot_beside("aura@1 aura@2 wide_field@2 amplifier@2"), 180);
}
