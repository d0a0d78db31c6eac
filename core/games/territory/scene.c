/* The picture for the viewer: tiles with their rules and levels, paths, stacks, piles and fog. */
#include <spar/scene.h>

#include "territory.h"

enum { SIZE = 60, WIDTH = 100, MARK = 30, ORDER_MILLISECONDS = 40 };
enum { GROUP_TILE, GROUP_PILE, GROUP_FLAG, GROUP_STACK };

typedef struct canvas {
    const territory_rules *r;
    const territory_state *s;
    const territory_side *eyes; /* NULL if all is shown. */
    int seat;
    bool is_marching;
    spar_scene *scene;
} canvas;

/* How each type's stacks and paths look, and where on a tile they go. */
static const struct {
    spar_form form;
    spar_colour colour;
    int x, y;
    const char *path;
} looks[UNIT_TYPES] = {{SPAR_FORM_DISC, SPAR_RED, 0, -34, "army path"},
                       {SPAR_FORM_BOX, SPAR_GREEN, -30, 28, "gatherer path"},
                       {SPAR_FORM_DIAMOND, SPAR_BROWN, -36, 0, "engineer path"},
                       {SPAR_FORM_HEX, SPAR_INK, 36, -20, "defender path"},
                       {SPAR_FORM_TRIANGLE, SPAR_GREY, -32, -27}};

static spar_point place(const canvas *c, int tile, int x, int y) {
    int left;
    int top;
    spar_hex_position(c->r->board->hexes[tile], SIZE, &left, &top);
    return (spar_point){left + x, top + y};
}

static bool knows_all_of(const canvas *c, const territory_tile *tile) {
    return !c->eyes || territory_owns(tile, c->seat);
}

static territory_sight best_sight(const canvas *c, int at) {
    const territory_tile *tile = territory_tile_at(c->r, c->s, at);
    return knows_all_of(c, tile) ? territory_sight_of(c->r, tile) : territory_sights(c->eyes)[at];
}

static void describe_goods(const canvas *c, const char *label, const int32_t amounts[RESOURCES]) {
    spar_scene_fact(c->scene, label, "R1 %d, R2 %d, R3 %d, R4 %d", amounts[0], amounts[1],
                    amounts[2], amounts[3]);
}

static void describe_tile(const canvas *c, const territory_tile *tile) {
    spar_scene *scene = c->scene;
    spar_scene_fact(scene, "health", "%d of %d, and %lld to capture", tile->hp,
                    territory_full_hp(c->r, tile), (long long)territory_total_hp(c->r, tile));
    describe_goods(c, "stock", tile->stock);
    if (tile->project && tile->flags & TILE_FUNDED) {
        spar_scene_fact(scene, "project", "%s: %d of %d work-seconds",
                        territory_aim_name(c->r, tile), tile->work / 100,
                        territory_project_price(c->r, tile).work / 100);
    } else if (tile->project) {
        spar_scene_fact(scene, "project", "%s: waits for materials",
                        territory_aim_name(c->r, tile));
    }
}

/* The rule's letter, a producer's resource, and the level. */
static const char *rule_text(const canvas *c, territory_sight sight) {
    if (sight.duty == DUTY_PASS) {
        return spar_scene_format(c->scene, "%d", sight.level);
    }
    if (territory_is_duty(sight.duty, DUTY_PRODUCE, RESOURCES)) {
        return spar_scene_format(c->scene, "R%d:%d", sight.duty - DUTY_PRODUCE + 1, sight.level);
    }
    return spar_scene_format(c->scene, "%c:%d", territory_duty_letter(sight.duty), sight.level);
}

/* A biome that the designer has added takes one of the spare colours. */
static spar_colour biome_colour(const territory_rules *r, int biome) {
    static const char *const known[] = {"plains", "forest", "hills"};
    static const spar_colour colours[] = {SPAR_YELLOW, SPAR_GREEN, SPAR_BROWN, SPAR_SKY,
                                          SPAR_PINK,   SPAR_RED,   SPAR_GREY};
    for (int i = 0; i < SPAR_COUNT(known); i++) {
        if (strcmp(r->biome_names[biome], known[i]) == 0) {
            return colours[i];
        }
    }
    return colours[SPAR_COUNT(known) + biome % (SPAR_COUNT(colours) - SPAR_COUNT(known))];
}

/* Wild land has its biome's colour. An owned tile has its seat's, darker at higher levels, and an
 * edge. */
static void draw_tile(const canvas *c, int at) {
    const territory_rules *r = c->r;
    const territory_tile *tile = territory_tile_at(r, c->s, at);
    bool is_known = knows_all_of(c, tile);
    bool is_fogged = !is_known && !territory_sees(c->eyes, at);
    territory_sight sight = best_sight(c, at);
    int biome = territory_biomes(r, c->s)[at];
    spar_shape hex = {SPAR_FORM_HEX,
                      spar_shape_id(GROUP_TILE, at),
                      place(c, at, 0, 0),
                      WIDTH,
                      .fill = biome_colour(r, biome),
                      .pale = 84,
                      .icon = r->biome_names[biome],
                      .label = r->tile_names[at],
                      .kind = r->biome_names[biome],
                      .name = r->tile_names[at]};
    if (sight.owner) {
        hex.fill = hex.line = spar_seat_colour(sight.owner - 1);
        hex.pale = 70 - 36 * sight.level / r->max_level;
        hex.kind = spar_scene_format(c->scene, "seat %d's tile", sight.owner - 1);
    }
    if (is_fogged) {
        hex.flags = SPAR_HATCHED;
        hex.kind = "fog, as last seen";
    }
    spar_scene_add(c->scene, &hex);
    spar_scene_place(c->scene, r->tile_names[at]);
    spar_scene_fact(c->scene, "type", "%s, in the %s", r->types[sight.type].name,
                    r->biome_names[biome]);
    if (sight.owner) {
        spar_scene_fact(c->scene, "owner", "seat %d", sight.owner - 1);
        spar_scene_fact(c->scene, "rule", "%s at level %d", territory_duty_names[sight.duty],
                        sight.level);
    }
    if (is_known && sight.hp_percent) {
        describe_tile(c, tile);
    } else if (is_fogged && sight.seen) {
        spar_scene_fact(c->scene, "last seen", "second %d", (sight.seen - 1) / TICKS_PER_SECOND);
    }
}

static const char *rule_kind(int duty) {
    static const char *const spawners[] = {"spawns army", "spawns gatherers", "spawns engineers",
                                           "spawns defenders"};
    if (duty >= DUTY_TOWER) {
        return duty == DUTY_TOWER ? "tower" : "home base";
    }
    if (duty >= DUTY_PRODUCE) {
        return duty >= DUTY_UPGRADE ? "upgrade" : "producer";
    }
    return duty == DUTY_PASS ? "pass-through" : spawners[duty - DUTY_SPAWN];
}

/* A producer shows its resource in letters, and a pass-through tile its level. */
static const char *rule_icon(int duty) {
    static const char *const spawners[] = {"sword", "basket", "wrench", "shield"};
    if (duty >= DUTY_TOWER) {
        return duty == DUTY_TOWER ? "tower" : "castle";
    }
    if (duty >= DUTY_UPGRADE) {
        return "upgrade";
    }
    return territory_spawned_by(duty) >= 0 ? spawners[duty - DUTY_SPAWN] : NULL;
}

/* By what the type does, so that the designer's own types have one too. */
static const char *special_icon(const territory_type *type) {
    static const char *const yields[RESOURCES] = {"wheat", "mine", "marble", "orchard"};
    static const char *const effects[] = {[EFFECT_TRAP] = "trap",
                                          [EFFECT_TRAINING] = "target",
                                          [EFFECT_NEXUS] = "aura",
                                          [EFFECT_WORKS] = "gear"};
    if (type->effect == EFFECT_YIELD && territory_is_duty(type->duty, DUTY_PRODUCE, RESOURCES)) {
        return yields[type->duty - DUTY_PRODUCE];
    }
    return effects[type->effect];
}

/* It gives up the middle of a tile that has an owner. */
static void draw_special(const canvas *c, int at) {
    territory_sight sight = best_sight(c, at);
    const territory_type *type = &c->r->types[sight.type];
    if (sight.type != GENERIC) {
        spar_scene_add(
            c->scene,
            &(spar_shape){
                SPAR_FORM_DISC, .at = sight.owner ? place(c, at, 34, 20) : place(c, at, 0, -2),
                sight.owner ? 32 : 50, .fill = SPAR_YELLOW, .icon = special_icon(type),
                .text = spar_scene_format(c->scene, "%.2s", type->name), .kind = type->name});
    }
}

/* The plate in a tile's middle, drawn over the paths. */
static void draw_rule(const canvas *c, int at) {
    const territory_tile *tile = territory_tile_at(c->r, c->s, at);
    bool is_known = knows_all_of(c, tile);
    territory_sight sight = best_sight(c, at);
    bool is_hurt = sight.hp_percent && sight.hp_percent < 100;
    if (!is_hurt && !(is_known && tile->project) && sight.duty == DUTY_PASS && sight.level == 1) {
        return;
    }
    const char *icon = rule_icon(sight.duty);
    spar_scene_add(
        c->scene,
        &(spar_shape){
            SPAR_FORM_BOX, .at = place(c, at, 0, 0), icon ? 36 : 48, icon ? 36 : 28,
            .fill = SPAR_PAPER, .line = spar_seat_colour(sight.owner - 1),
            .flags = SPAR_ROUNDED | (is_known && tile->project ? SPAR_DASHED : 0),
            .text = rule_text(c, sight), .icon = icon,
            .badge =
                icon && sight.level > 1 ? spar_scene_format(c->scene, "%d", sight.level) : NULL,
            .bar = sight.hp_percent, .bar_max = is_hurt ? 100 : 0, .kind = rule_kind(sight.duty)});
}

/* A step stops short of the plates, and each type keeps to its own side of the way. */
static void draw_step(const canvas *c, int from, int to, int type) {
    spar_point start = place(c, from, 0, 0);
    spar_point end = place(c, to, 0, 0);
    int x = end.x - start.x;
    int y = end.y - start.y;
    int aside = 4 + 7 * type;
    spar_point points[2];
    for (int i = 0; i < 2; i++) {
        int along = i ? 72 : 28;
        points[i] = (spar_point){start.x + (x * along - y * aside) / 100,
                                 start.y + (y * along + x * aside) / 100};
    }
    spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_ARROW, .points = points, .point_count = 2,
                                           .line = looks[type].colour, .line_width = 3,
                                           .kind = looks[type].path});
}

static void draw_paths(const canvas *c, int at) {
    const territory_tile *tile = territory_tile_at(c->r, c->s, at);
    for (int type = 0; knows_all_of(c, tile) && type < PATH_TYPES; type++) {
        const uint8_t *tree = territory_tree(c->r, tile, type);
        int nodes[MAX_LEVEL + 1];
        int size = territory_tree_tiles(c->r, tree, at, nodes);
        for (int i = 0; i < size; i++) {
            draw_step(c, nodes[territory_step_parent(tree[i])], nodes[i + 1], type);
        }
    }
}

static bool share_a_mark(const territory_stack *a, const territory_stack *b) {
    return a->count && b->count && a->tile == b->tile && a->type == b->type;
}

static void describe_stack(const canvas *c, const territory_stack *stack) {
    const char *doing = stack->is_held ? ", to be merged" : "";
    if (stack->route) {
        int goal = territory_destination(c->r, stack);
        doing = spar_scene_format(c->scene, ", bound for %s", c->r->tile_names[goal]);
        spar_scene_light(c->scene, spar_shape_id(GROUP_TILE, goal), looks[stack->type].colour);
    }
    spar_scene_fact(c->scene, spar_scene_format(c->scene, "level %d", stack->level), "%d%s",
                    stack->count, doing);
    if (stack->type == GATHERER && !territory_is_empty(stack->cargo)) {
        describe_goods(c, "cargo", stack->cargo);
    }
}

/* One mark stands for all of a seat's stacks of a type on a tile. Armies stand side by side. */
static void draw_mark(const canvas *c, int seat, const territory_stack *first,
                      const territory_stack *end) {
    const territory_stack *largest = first;
    int count = 0;
    int top = 0;
    for (const territory_stack *stack = first; stack < end; stack++) {
        if (share_a_mark(stack, first)) {
            count += stack->count;
            top = spar_max(top, stack->level);
            if (stack->count > largest->count) {
                largest = stack;
            }
        }
    }
    int type = first->type;
    int shift = type == ARMY ? 28 * seat / (c->r->seats - 1) - 14 : 0;
    int width = type == GATHERER || type == SCOUT ? MARK - 4 : MARK + 2;
    bool glides = c->is_marching && largest->came;
    int from =
        glides ? territory_beside(c->r, first->tile, (largest->came + 2) % SPAR_HEX_SIDES) : 0;
    spar_scene_add(
        c->scene,
        &(spar_shape){
            looks[type].form, spar_shape_id(GROUP_STACK + seat * UNIT_TYPES + type, first->tile),
            place(c, first->tile, looks[type].x + shift, looks[type].y),
            count < 100 ? width : width + 10, .fill = spar_seat_colour(seat), .line = SPAR_PAPER,
            .text = type == SCOUT && count == 1 ? NULL : spar_scene_format(c->scene, "%d", count),
            .badge = top ? spar_scene_format(c->scene, "%d", top) : NULL,
            .kind = territory_unit_names[type],
            .name = spar_scene_format(c->scene, "seat %d's %s on %s", seat,
                                      territory_unit_names[type], c->r->tile_names[first->tile]),
            .from = glides ? spar_shape_id(GROUP_TILE, from) : 0});
    for (const territory_stack *stack = first; stack < end; stack++) {
        if (share_a_mark(stack, first)) {
            describe_stack(c, stack);
        }
    }
}

static void draw_side(const canvas *c, int seat) {
    const territory_side *side = territory_side_of(c->r, c->s, seat);
    const territory_stack *first = territory_stacks(c->r, side);
    const territory_stack *end = first + side->stack_count;
    bool is_known = !c->eyes || seat == c->seat;
    if (is_known && side->flag != NOWHERE && !c->s->out_at[seat]) {
        spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_HEX, spar_shape_id(GROUP_FLAG, seat),
                                               place(c, side->flag, 0, 0), WIDTH - 4 - 8 * seat,
                                               .line = spar_seat_colour(seat), .line_width = 4,
                                               .flags = SPAR_DASHED, .kind = "flag"});
    }
    for (const territory_stack *stack = first; stack < end; stack++) {
        const territory_stack *earliest = first;
        while (earliest < stack && !share_a_mark(earliest, stack)) {
            earliest++;
        }
        if (earliest == stack && stack->count) {
            draw_mark(c, seat, stack, end);
        }
    }
    if (is_known && c->s->out_at[seat]) {
        spar_scene_readout(c->scene, "seat %d is out", seat);
    } else if (is_known) {
        spar_scene_readout(c->scene, "seat %d: %d levels, might %d, home %lld", seat, side->levels,
                           side->might, (long long)territory_home_hp(c->r, c->s, seat));
    }
}

void territory_scene(const void *data, const spar_state *view, int seat, const void *moment,
                     spar_scene *scene) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)view;
    canvas c = {r,    s,      seat == SPAR_NOBODY ? NULL : territory_side_of(r, s, seat),
                seat, moment, scene};
    spar_scene_pace(scene, ORDER_MILLISECONDS);
    spar_scene_readout(scene, "%d:%02d of %d:%02d", territory_now(s) / MINUTE,
                       territory_now(s) % MINUTE, r->limit_seconds / MINUTE,
                       r->limit_seconds % MINUTE);
    void (*const layers[])(const canvas *, int) = {draw_tile, draw_paths, draw_special, draw_rule};
    for (int layer = 0; layer < SPAR_COUNT(layers); layer++) {
        for (int at = 0; at < r->tiles; at++) {
            layers[layer](&c, at);
        }
    }
    for (int i = 0; i < s->pile_count; i++) {
        const territory_pile *pile = &territory_piles(r, s)[i];
        spar_scene_add(scene, &(spar_shape){SPAR_FORM_CROSS, spar_shape_id(GROUP_PILE, pile->tile),
                                            place(&c, pile->tile, 22, 38), 14, .fill = SPAR_BROWN,
                                            .kind = "loose pile"});
        describe_goods(&c, "holds", pile->amount);
    }
    for (int other = 0; other < r->seats; other++) {
        draw_side(&c, other);
    }
}
