/* A territory match in which a test lays out tiles and units by hand. Unless the test says
 * otherwise the map is bare, a turn and a step take a second, and tiles neither strike nor heal.
 *
 * Row f runs through the middle: seat 0's home is f2, the centre f6 and seat 1's home f10. */
#ifndef SPAR_TESTS_TERRITORY_TABLE_H
#define SPAR_TESTS_TERRITORY_TABLE_H

#include "core/games/territory/territory.h"
#include "core/util/json.h"
#include "tests/support/test.h"

#define BARE                                                                                       \
    "{`orders.turn_seconds`: 1, `orders.per_turn`: 20, `units.step_seconds`: 1, `start.army`: 0, " \
    "`home.trickle`: 0, `map.wild_stock`: 0, `map.centre`: `generic`, `regen.per_second`: 0, "     \
    "`tile.damage_per_level`: 0, `biomes.plains.special_percent`: 0, "                             \
    "`biomes.forest.special_percent`: 0, `biomes.hills.special_percent`: 0}"

typedef struct table {
    const spar_rules *rules;
    const territory_rules *r;
    territory_state *s;
    spar_events events;
    int64_t totals[EVENT_PILES_FULL + 1]; /* Of each event's values. */
} table;

static inline void add_up(void *context, const spar_event *event) {
    ((table *)context)->totals[event->kind] += event->value;
}

/* `members` are those of a JSON object of parameters. */
static inline table *sit(const char *members) {
    char *text = test_alloc(strlen(members) + 3);
    sprintf(text, "{%s}", members);
    json_t *params = json_loads(test_json(BARE), 0, NULL);
    REQUIRE(json_object_update_new(params, json_loads(test_json(text), 0, NULL)) == 0);
    char *merged = test_alloc(4096);
    json_dumpb(params, merged, 4095, 0);
    json_decref(params);
    table *t = test_alloc(sizeof *t);
    t->rules = test_rules("territory", merged);
    t->r = t->rules->data;
    t->s = (territory_state *)test_start(t->rules, 1);
    t->events = (spar_events){add_up, t};
    return t;
}

static inline int at(const table *t, const char *name) {
    char text[16];
    snprintf(text, sizeof text, "tile:%s", name);
    int action = spar_rules_find(t->rules, SPAR_ACTIONS, text);
    REQUIRE(action >= 0);
    return action - t->r->first_tile_action;
}

static inline territory_tile *tile(const table *t, const char *name) {
    return territory_tile_at(t->r, t->s, at(t, name));
}

static inline territory_side *side(const table *t, int seat) {
    return territory_side_of(t->r, t->s, seat);
}

static inline void look(table *t) {
    for (int seat = 0; seat < t->r->seats; seat++) {
        territory_look(t->r, t->s, seat);
    }
}

/* Makes a tile a seat's, as if just claimed and raised. */
static inline territory_tile *own(table *t, int seat, const char *name, int level) {
    territory_tile *it = tile(t, name);
    it->owner = (uint8_t)(seat + 1);
    it->level = (uint8_t)level;
    it->hp = territory_full_hp(t->r, it);
    it->flags = TILE_FRESH;
    look(t);
    return it;
}

static inline void set_type(table *t, const char *name, const char *type) {
    for (int i = 0; i < t->r->type_count; i++) {
        tile(t, name)->type = strcmp(t->r->types[i].name, type) ? tile(t, name)->type : (uint8_t)i;
    }
}

static inline void fill(territory_tile *it, int amount) {
    for (int i = 0; i < RESOURCES; i++) {
        it->stock[i] = amount;
    }
}

static inline territory_stack *put(table *t, int seat, const char *name, int type, int level,
                                   int count) {
    territory_stack *stack = &territory_stacks(t->r, side(t, seat))[side(t, seat)->stack_count++];
    *stack = (territory_stack){count, .tile = (int16_t)at(t, name), .type = type, .level = level};
    look(t);
    return stack;
}

enum { ANY_LEVEL = -1 };

/* `name` may be NULL, for the whole map. */
static inline int count_at_level(const table *t, int seat, const char *name, int type, int level) {
    int count = 0;
    for (int i = 0; i < side(t, seat)->stack_count; i++) {
        const territory_stack *stack = &territory_stacks(t->r, side(t, seat))[i];
        if (stack->type == type && (!name || stack->tile == at(t, name)) &&
            (level == ANY_LEVEL || stack->level == level)) {
            count += stack->count;
        }
    }
    return count;
}

static inline int count(const table *t, int seat, const char *name, int type) {
    return count_at_level(t, seat, name, type, ANY_LEVEL);
}

static inline int carried(const table *t, int seat, int resource) {
    int amount = 0;
    for (int i = 0; i < side(t, seat)->stack_count; i++) {
        const territory_stack *stack = &territory_stacks(t->r, side(t, seat))[i];
        amount += stack->type == GATHERER ? stack->cargo[resource] : 0;
    }
    return amount;
}

static inline void order(table *t, const char *actions) {
    test_play(t->rules, &t->s->head, actions);
}

static inline bool is_legal(const table *t, const char *text) {
    spar_action *legal = test_alloc((size_t)t->rules->max_actions * sizeof *legal);
    int left = spar_state_legal(t->rules, &t->s->head, legal);
    REQUIRE(spar_rules_find(t->rules, SPAR_ACTIONS, text) >= 0);
    while (left > 0 && legal[left - 1] != spar_rules_find(t->rules, SPAR_ACTIONS, text)) {
        left--;
    }
    return left > 0;
}

static inline void pass(table *t, int seconds) {
    int last = t->s->head.ticks + seconds * TICKS_PER_SECOND;
    while (t->s->head.ticks < last && !spar_state_is_over(&t->s->head)) {
        spar_state_apply(t->rules, &t->s->head, ACTION_DONE, &t->events);
    }
}

static inline int64_t metric(const table *t, int seat, const char *name) {
    return test_metric(t->rules, &t->s->head, seat, name);
}

#endif
