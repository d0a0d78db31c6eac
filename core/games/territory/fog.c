/* What a seat sees. It looks as each turn begins, and its view of other seats' tiles is that look,
 * so orders can take effect at once and still be secret. */
#include "territory.h"

enum { THREAT_RANGE = 3 };

static inline int hp_percent(const land_rules *r, const land_tile *tile) {
    if (!tile->hp) {
        return 0;
    }
    int full = land_full_hp(r, tile);
    return tile->hp == full ? 100 : (int)((100LL * tile->hp + full - 1) / full);
}

static inline void note_tile(const land_rules *r, const land_tile *tile, land_sight *sight) {
    int percent = hp_percent(r, tile);
    int owner = tile->owner;
    int level = tile->level;
    sight->owner = owner;
    sight->level = level;
    sight->type = tile->type;
    sight->duty = tile->duty;
    sight->hp_percent = (uint8_t)percent;
}

land_sight land_sight_of(const land_rules *r, const land_tile *tile) {
    land_sight sight = {0};
    note_tile(r, tile, &sight);
    return sight;
}

static inline void light(const land_rules *r, uint8_t *lit, int tile, int radius) {
    const int16_t *near = spar_board_nearest(r->board, tile);
    for (const int16_t *end = near + land_within(r, tile, radius); near < end; near++) {
        lit[*near] = true;
    }
}

/* The entry before the first takes the writes for neighbours beyond the edge. */
static inline void light_beside(const land_rules *r, uint8_t *lit, int tile) {
    const int16_t *beside = r->board->neighbours[tile];
    lit[tile] = lit[beside[0]] = lit[beside[1]] = lit[beside[2]] = true;
    lit[beside[3]] = lit[beside[4]] = lit[beside[5]] = true;
}

static void survey_tiles(const land_rules *r, const land_state *s, int seat, uint8_t *lit) {
    land_side *side = land_side_of(r, s, seat);
    const char *next = (const char *)land_tile_at(r, s, 0);
    size_t size = r->tile_size;
    int tiles = 0;
    int levels = 0;
    for (int at = 0, count = r->tiles; at < count; at++, next += size) {
        const land_tile *tile = (const land_tile *)next;
        if (land_owns(tile, seat)) {
            tiles++;
            levels += tile->level;
            light_beside(r, lit, at);
            if (tile->duty >= DUTY_TOWER) {
                light(r, lit, at, r->tower_vision);
            }
        }
    }
    side->tiles = (int16_t)tiles;
    side->levels = (int16_t)levels;
}

static void survey_units(const land_rules *r, const land_state *s, int seat, uint8_t *lit) {
    land_side *side = land_side_of(r, s, seat);
    const land_stack *stack = land_stacks(r, side);
    int64_t might = 0;
    memset(side->units, 0, sizeof side->units);
    for (const land_stack *end = stack + side->stack_count; stack < end; stack++) {
        side->units[stack->type] += stack->count;
        might += stack->type == ARMY ? land_might(r, stack) : 0;
        if (stack->type == SCOUT) {
            light(r, lit, stack->tile, r->scout_vision + stack->level);
        } else if (!land_owns(land_tile_at(r, s, stack->tile), seat)) {
            light_beside(r, lit, stack->tile);
        }
    }
    side->might = land_at_most(might, MOST);
}

static void count_foes(const land_rules *r, const land_state *s, int seat, const uint8_t *lit,
                       const land_side *other) {
    land_side *side = land_side_of(r, s, seat);
    land_sight *sights = land_sights(side);
    const land_stack *stack = land_stacks(r, other);
    for (const land_stack *end = stack + other->stack_count; stack < end; stack++) {
        if (!lit[stack->tile] || !land_is_fighter(stack->type)) {
            continue;
        }
        int64_t might = land_might(r, stack);
        land_sight *sight = &sights[stack->tile];
        int added = land_at_most(might, UINT16_MAX - sight->foes);
        sight->foes += added;
        side->known_foes += added;
        side->foes = land_at_most(side->foes + might, MOST);
        if (land_distance(r, r->frames[seat].home, stack->tile) <= THREAT_RANGE) {
            side->threat = land_at_most(side->threat + might, MOST);
            if (side->threatened == NOWHERE || sight->foes > sights[side->threatened].foes) {
                side->threatened = stack->tile;
            }
        }
    }
}

void land_look(const land_rules *restrict r, land_state *s, int seat) {
    land_side *side = land_side_of(r, s, seat);
    uint8_t room[1 + MAX_TILES];
    uint8_t *lit = room + 1;
    memset(lit, 0, (size_t)r->tiles);
    survey_tiles(r, s, seat, lit);
    survey_units(r, s, seat, lit);
    land_sight *sights = land_sights(side);
    uint16_t stamp = (uint16_t)(s->head.ticks + 1);
    int known = side->known_foes;
    side->looked = stamp;
    const char *next = (const char *)land_tile_at(r, s, 0);
    size_t size = r->tile_size;
    for (int at = 0, count = r->tiles; at < count; at++, next += size) {
        if (lit[at]) {
            note_tile(r, (const land_tile *)next, &sights[at]);
            known -= sights[at].foes;
            sights[at].foes = 0;
            sights[at].seen = stamp;
        }
    }
    side->known_foes = known;
    side->foes = side->threat = 0;
    side->threatened = NOWHERE;
    for (int other = 0; other < r->seats; other++) {
        if (other != seat) {
            count_foes(r, s, seat, lit, land_side_of(r, s, other));
        }
    }
}

static void hide_tiles(const land_rules *r, land_state *s, int seat) {
    size_t size = r->tile_size;
    char *from = (char *)land_tile_at(r, s, 0);
    char *end = from + (size_t)r->tiles * size;
    for (char *next = from; next < end; next += size) {
        if (land_owns((const land_tile *)next, seat)) {
            if (next > from) {
                memset(from, 0, (size_t)(next - from));
            }
            from = next + size;
        }
    }
    memset(from, 0, (size_t)(end - from));
}

/* Of another seat's stacks in sight it knows the place, heading, type, level and count. */
static void hide_side(const land_rules *r, const land_side *own, land_side *other) {
    land_stack *first = land_stacks(r, other);
    land_stack *end = first + other->stack_count;
    land_stack *kept = first;
    for (const land_stack *stack = first; stack < end; stack++) {
        if (land_sees(own, stack->tile) && stack->count) {
            *kept++ = (land_stack){stack->count, .tile = stack->tile, .type = stack->type,
                                   .came = stack->came, .level = stack->level};
        }
    }
    memset(kept, 0, (size_t)(end - kept) * sizeof *kept);
    memset(other, 0, r->stacks_at);
    other->stack_count = (int16_t)(kept - first);
}

static void hide_piles(const land_rules *r, land_state *s, const land_side *own) {
    land_pile *piles = land_piles(r, s);
    int kept = 0;
    for (int i = 0; i < s->pile_count; i++) {
        land_pile pile = piles[i];
        piles[i] = (land_pile){0};
        if (land_sees(own, pile.tile)) {
            pile.due = 0;
            piles[kept++] = pile;
        }
    }
    s->pile_count = kept;
}

void land_hide(const void *data, spar_state *state, int seat) {
    const land_rules *r = data;
    land_state *s = (land_state *)state;
    const land_side *own = land_side_of(r, s, seat);
    state->chain = state->mover == seat ? state->chain : 0;
    hide_tiles(r, s, seat);
    hide_piles(r, s, own);
    for (int other = 0; other < r->seats; other++) {
        if (other != seat) {
            hide_side(r, own, land_side_of(r, s, other));
        }
    }
}
