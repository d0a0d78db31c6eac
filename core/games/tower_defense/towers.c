/* Towers, effects and cards: reading their tables, and what they add up to. */
#include "rules.h"

#define ONLY(form) (1U << (form))

const td_column td_columns[NUMBERS] = {
    [TARGETS] = {"targets", 1, 1, 32, ONLY(SPLIT)},
    [BOUNCES] = {"bounces", 1, 0, 32, ONLY(BOUNCE)},
    [KEEP] = {"keep_percent", 1, 0, 100, ONLY(BLAST) | ONLY(BOUNCE) | ONLY(SPLIT)},
    [RADIUS] = {"radius", TILE, 0, 50 * TILE,
                ONLY(AURA) | ONLY(BLAST) | ONLY(BURN) | ONLY(SLOW) | ONLY(BOUNCE)},
    [DURATION] = {"seconds", TICKS_PER_SECOND, 0, 50 * TICKS_PER_SECOND,
                  ONLY(POISON) | ONLY(BURN) | ONLY(SLOW)},
    [RATE] = {"rate_percent", 1, 0, 1000, ONLY(POISON) | ONLY(BURN)},
    [SLOWING] = {"slow_percent", 1, 0, 80, ONLY(SLOW)},
    [THRESHOLD] = {"threshold_percent", 1, 0, 100, ONLY(EXECUTE)},
    [BOSS] = {"boss_percent", 1, 0, 1000, ONLY(EXECUTE)},
    [BOOST] = {"boost_percent", 1, 0, 1000, ONLY(AURA)},
};

const char *const td_template_names[TEMPLATES] = {"plain", "aura", "blast",  "poison", "execute",
                                                  "burn",  "slow", "bounce", "split"};

/* The point on the line, to the nearest unit. */
static int32_t interpolate(int first, int last, int level) {
    enum { SPAN = TOP_LEVEL - 1 };
    return (first * (TOP_LEVEL - level) + last * (level - 1) + SPAN / 2) / SPAN;
}

static td_stats stats_at(const td_kind *kind, int level) {
    return (td_stats){interpolate(kind->first.damage, kind->last.damage, level),
                      interpolate(kind->first.range, kind->last.range, level),
                      interpolate(kind->first.interval, kind->last.interval, level)};
}

td_definition td_define(const td_rules *r, int kind, int level, const uint8_t *ranks) {
    const td_kind *own = &r->kinds[kind];
    td_definition full = {stats_at(own, level), own->effect};
    for (int slot = 0; slot < own->card_count; slot++) {
        const td_card *card = &r->cards[own->cards[slot]];
        int16_t *number = &full.effect.numbers[card->number];
        *number = spar_min(*number + ranks[slot] * card->per_rank, td_columns[card->number].most);
    }
    return full;
}

/* Towers and cards share the names of tags, and lend theirs to actions, plans and features. */
#define TAKEN_NAMES "level|card|fewest|lowest|highest|best"

static td_stats read_block(spar_setup *setup, const char *tower, int level) {
    td_stats stats;
    stats.damage = spar_setup_int(setup, "towers.%s.level%d.damage", tower, level);
    stats.range = spar_setup_fixed(setup, TILE, "towers.%s.level%d.range", tower, level);
    stats.interval = spar_setup_fixed(setup, 1000, "towers.%s.level%d.interval", tower, level);
    return stats;
}

static void read_kind(td_kind *kind, spar_setup *setup, int growth) {
    kind->price = spar_setup_int(setup, "towers.%s.price", kind->name);
    kind->first = read_block(setup, kind->name, 1);
    kind->last = read_block(setup, kind->name, TOP_LEVEL);
    int base = spar_setup_int(setup, "towers.%s.level_price", kind->name);
    for (int ups = 1; ups < TOP_LEVEL; ups++) {
        kind->ups_cost[ups] = kind->ups_cost[ups - 1] + base * (100 + growth * (ups - 1)) / 100;
    }
    for (int level = 1; level <= TOP_LEVEL; level++) {
        td_stats stats = stats_at(kind, level);
        kind->rate[level] = (int64_t)stats.damage * 100000 / spar_max(stats.interval, 1);
    }
}

static void read_effect(td_rules *r, spar_setup *setup, const char *key) {
    const char *row = spar_setup_format(setup, "effects.%s", key);
    td_effect *effect = &r->kinds[td_find_row(setup, "towers", key, row)].effect;
    effect->form = spar_setup_choice(setup, "%s.template", row);
    for (int i = 0; i < NUMBERS; i++) {
        const td_column *column = &td_columns[i];
        int value = column->scale > 1
                        ? spar_setup_fixed(setup, column->scale, "%s.%s", row, column->name)
                        : spar_setup_int(setup, "%s.%s", row, column->name);
        bool is_used = column->templates & ONLY(effect->form);
        if (is_used ? value < column->least : value != 0) {
            spar_setup_fail(setup, "%s.%s: the template '%s' %s", row, column->name,
                            td_template_names[effect->form],
                            is_used ? "needs at least 1" : "has no use for it; give 0 or nothing");
        }
        effect->numbers[i] = value;
    }
}

static void read_growth(td_card *card, const td_kind *kind, spar_setup *setup, const char *row) {
    card->number = spar_setup_choice(setup, "%s.grows", row);
    const td_column *column = &td_columns[card->number];
    card->per_rank = spar_setup_fixed(setup, column->scale, "%s.per_rank", row);
    if (!(column->templates & ONLY(kind->effect.form))) {
        spar_setup_fail(setup, "%s.grows: the effect of %s is '%s', which has no %s", row,
                        kind->name, td_template_names[kind->effect.form], column->name);
    }
    /* Rounding could otherwise make a card do nothing, or double what it does. */
    if (spar_setup_fixed(setup, 1000, "%s.per_rank", row) !=
        card->per_rank * (1000 / column->scale)) {
        spar_setup_fail(setup, "%s.per_rank: %s grows in steps of %s", row, column->name,
                        column->scale == 1      ? "1"
                        : column->scale == TILE ? "0.01"
                                                : "0.2");
    }
}

static void read_card(td_rules *r, spar_setup *setup, int index) {
    td_card *card = &r->cards[index];
    card->name = spar_setup_key(setup, index, "cards");
    const char *row = spar_setup_format(setup, "cards.%s", card->name);
    for (int i = 0; i < r->kind_count; i++) {
        if (strcmp(r->kinds[i].name, card->name) == 0) {
            spar_setup_fail(setup, "%s: a tower has that name already", row);
        }
    }
    const char *path = spar_setup_format(setup, "%s.tower", row);
    card->kind = td_find_row(setup, "towers", spar_setup_text(setup, "%s", path), path);
    card->ranks = spar_setup_int(setup, "%s.ranks", row);
    card->fee = spar_setup_int(setup, "%s.fee", row);
    td_kind *kind = &r->kinds[card->kind];
    read_growth(card, kind, setup, row);
    if (kind->card_count == MAX_OWN_CARDS) {
        spar_setup_fail(setup, "%s: %s has the limit of %d cards already", row, kind->name,
                        MAX_OWN_CARDS);
        return;
    }
    card->slot = kind->card_count++;
    kind->cards[card->slot] = index;
}

void td_read_towers(td_rules *r, spar_setup *setup) {
    int growth = spar_setup_int(setup, "tower.level_price_growth_percent");
    r->kind_count = spar_setup_count_within(setup, "towers", 1, MAX_KINDS);
    spar_setup_refuse_keys(setup, "towers", TAKEN_NAMES);
    for (int i = 0; i < r->kind_count; i++) {
        r->kinds[i].name = spar_setup_key(setup, i, "towers");
        read_kind(&r->kinds[i], setup, growth);
    }
    int effects = spar_setup_count_within(setup, "effects", 0, MAX_KINDS);
    for (int i = 0; i < effects && !spar_setup_failed(setup); i++) {
        read_effect(r, setup, spar_setup_key(setup, i, "effects"));
    }
    r->card_count = spar_setup_count_within(setup, "cards", 0, MAX_CARDS);
    spar_setup_refuse_keys(setup, "cards", TAKEN_NAMES);
    for (int i = 0; i < r->card_count && !spar_setup_failed(setup); i++) {
        read_card(r, setup, i);
    }
}
