/* Hiding what a seat does not know. */
#include "relic_race.h"

static void hide_enemies(relic_state *s, int seat) {
    int kept = 0;
    for (int i = 0; i < s->enemy_count; i++) {
        relic_enemy enemy = s->enemies[i];
        s->enemies[i] = (relic_enemy){0};
        if (spar_bitset_has(s->sides[seat].sight.words, enemy.hex)) {
            s->enemies[kept++] = enemy;
        }
    }
    s->enemy_count = (uint16_t)kept;
    s->swarm = relic_enemies_seen(s, seat);
}

/* A foe in view shows its health and where it is heading. */
static void hide_foes(relic_state *s, int seat) {
    relic_side shown = {0};
    for (uint32_t left = s->sides[seat].spotted; left;) {
        int foe = spar_bits_pop32(&left);
        const relic_unit *unit = &s->sides[!seat].units[foe];
        shown.units[foe] = (relic_unit){unit->hex, unit->hp, unit->goal};
    }
    s->sides[!seat] = shown;
}

void relic_hide(const void *data, spar_state *state, int seat) {
    const relic_rules *r = data;
    relic_state *s = (relic_state *)state;
    hide_enemies(s, seat);
    hide_foes(s, seat);
    s->blight = (relic_set){{0}};
    for (relic_prize *prize = s->prizes; prize < s->prizes + r->relics; prize++) {
        if (prize->status == RELIC_HIDDEN) {
            prize->hex = 0;
        }
        prize->late = 0;
    }
}

/* An order is seen if anything that it does is. */
bool relic_is_secret(const void *data, const spar_state *state, spar_action action, int observer) {
    relic_state before = *(const relic_state *)state;
    relic_state after = before;
    relic_obey(&(relic_play){data, &after, NULL}, action);
    after.combat_dice = before.combat_dice;
    relic_hide(data, &before.head, observer);
    relic_hide(data, &after.head, observer);
    return memcmp(&before, &after, sizeof before) == 0;
}
