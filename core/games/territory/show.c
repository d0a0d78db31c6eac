/* A seat's view, as JSON and as text. */
#include "territory.h"

static const char *const project_names[PROJECT_KINDS] = {"", "rule", "raise", "convert"};

const char *territory_aim_name(const territory_rules *r, const territory_tile *tile) {
    if (tile->project == PROJECT_RAISE) {
        return "the next level";
    }
    return tile->project == PROJECT_RULE ? territory_duty_names[tile->aim]
                                         : r->types[tile->aim].name;
}

static void write_amounts(spar_writer *writer, const char *key, const int32_t *amounts) {
    spar_writer_list(writer, key);
    for (int i = 0; i < RESOURCES; i++) {
        spar_writer_int(writer, NULL, amounts[i]);
    }
    spar_writer_close(writer);
}

/* Each step is a pair of tiles. */
static void write_tree(const territory_rules *r, const territory_tile *tile, int at, int type,
                       spar_writer *writer) {
    const uint8_t *tree = territory_tree(r, tile, type);
    int nodes[MAX_LEVEL + 1];
    int size = territory_tree_tiles(r, tree, at, nodes);
    spar_writer_list(writer, territory_unit_names[type]);
    for (int i = 0; i < size; i++) {
        spar_writer_list(writer, NULL);
        spar_writer_text(writer, NULL, r->tile_names[nodes[territory_step_parent(tree[i])]]);
        spar_writer_text(writer, NULL, r->tile_names[nodes[i + 1]]);
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

static void write_own_tile(const territory_rules *r, const territory_tile *tile, int at,
                           spar_writer *writer) {
    spar_writer_text(writer, "rule", territory_duty_names[tile->duty]);
    spar_writer_bool(writer, "next_rule_is_free", tile->flags & TILE_FRESH);
    spar_writer_int(writer, "hp", tile->hp);
    write_amounts(writer, "stock", tile->stock);
    spar_writer_object(writer, "paths");
    for (int type = 0; type < PATH_TYPES; type++) {
        if (territory_tree(r, tile, type)[0]) {
            write_tree(r, tile, at, type, writer);
        }
    }
    spar_writer_close(writer);
    if (tile->project) {
        spar_writer_object(writer, "project");
        spar_writer_text(writer, "kind", project_names[tile->project]);
        spar_writer_text(writer, "for", territory_aim_name(r, tile));
        spar_writer_bool(writer, "funded", tile->flags & TILE_FUNDED);
        spar_writer_int(writer, "work_percent",
                        100LL * tile->work / territory_project_price(r, tile).work);
        spar_writer_close(writer);
    }
}

/* A generic wild tile that was never seen is left out, as all that is known of it is its place. */
static void write_tiles(const territory_rules *r, const territory_state *s, int seat,
                        spar_writer *writer) {
    const territory_side *side = territory_side_of(r, s, seat);
    spar_writer_list(writer, "tiles");
    for (int at = 0; at < r->tiles; at++) {
        const territory_sight *sight = &territory_sights(side)[at];
        if (!sight->seen && !sight->owner && sight->type == GENERIC) {
            continue;
        }
        spar_writer_object(writer, NULL);
        spar_writer_text(writer, "name", r->tile_names[at]);
        spar_writer_text(writer, "type", r->types[sight->type].name);
        spar_writer_int(writer, "seen_tick", sight->seen - 1);
        if (sight->owner || sight->hp_percent) {
            spar_writer_int(writer, "owner", sight->owner - 1);
            spar_writer_int(writer, "level", sight->level);
            spar_writer_int(writer, "hp_percent", sight->hp_percent);
        }
        if (territory_owns(territory_tile_at(r, s, at), seat)) {
            spar_writer_text(writer, "biome", r->biome_names[territory_biomes(r, s)[at]]);
            write_own_tile(r, territory_tile_at(r, s, at), at, writer);
        } else if (sight->owner) {
            spar_writer_text(writer, "rule", territory_duty_names[sight->duty]);
        }
        if (sight->foes) {
            spar_writer_int(writer, "foes", sight->foes);
        }
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

static void write_stack(const territory_rules *r, const territory_stack *stack, bool is_own,
                        spar_writer *writer) {
    spar_writer_text(writer, "tile", r->tile_names[stack->tile]);
    spar_writer_text(writer, "type", territory_unit_names[stack->type]);
    spar_writer_int(writer, "level", stack->level);
    spar_writer_int(writer, "count", stack->count);
    if (is_own && stack->route) {
        spar_writer_text(writer, "going_to", r->tile_names[territory_destination(r, stack)]);
    }
    if (is_own && stack->type == GATHERER) {
        write_amounts(writer, "cargo", stack->cargo);
    }
    if (is_own && stack->is_held) {
        spar_writer_bool(writer, "waits_to_merge", true);
    }
}

static void write_loose(const territory_rules *r, const territory_state *s, int seat,
                        spar_writer *writer) {
    spar_writer_list(writer, "stacks");
    for (int owner = 0; owner < r->seats; owner++) {
        const territory_side *side = territory_side_of(r, s, owner);
        for (int i = 0; i < side->stack_count; i++) {
            spar_writer_object(writer, NULL);
            spar_writer_int(writer, "seat", owner);
            write_stack(r, &territory_stacks(r, side)[i], owner == seat, writer);
            spar_writer_close(writer);
        }
    }
    spar_writer_close(writer);
    spar_writer_list(writer, "piles");
    for (int i = 0; i < s->pile_count; i++) {
        spar_writer_object(writer, NULL);
        spar_writer_text(writer, "tile", r->tile_names[territory_piles(r, s)[i].tile]);
        write_amounts(writer, "amount", territory_piles(r, s)[i].amount);
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

static const char *const questions[] = {"tile", "verb", "fork", "waypoint", "scout_goal", "flag"};

void territory_write(const void *data, const spar_state *view, int seat, spar_writer *writer) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)view;
    const territory_side *side = territory_side_of(r, s, seat);
    spar_writer_int(writer, "seconds", territory_now(s));
    spar_writer_int(writer, "orders_left", r->orders - side->orders_given);
    spar_writer_text(writer, "asked", questions[side->asked]);
    if (side->asked != ASK_TILE && side->asked != ASK_FLAG) {
        spar_writer_text(writer, "picked", r->tile_names[side->picked]);
    }
    if (side->flag != NOWHERE) {
        spar_writer_text(writer, "flag", r->tile_names[side->flag]);
    }
    spar_writer_list(writer, "out");
    for (int other = 0; other < r->seats; other++) {
        spar_writer_bool(writer, NULL, s->out_at[other]);
    }
    spar_writer_close(writer);
    write_tiles(r, s, seat, writer);
    write_loose(r, s, seat, writer);
}

static void draw_map(const territory_rules *r, const territory_state *s, int seat,
                     spar_text *text) {
    const territory_side *side = territory_side_of(r, s, seat);
    for (int at = 0; at < r->tiles; at++) {
        spar_hex hex = r->board->hexes[at];
        const territory_sight *sight = &territory_sights(side)[at];
        if (at == 0 || r->board->hexes[at - 1].r != hex.r) {
            spar_text_add(text, "\n%*s%-4s", 2 * spar_max(hex.r, -hex.r), "", r->tile_names[at]);
        }
        if (sight->owner) {
            int duty = territory_known_duty(r, s, seat, at);
            spar_text_add(text, "%d%c%-2d", sight->owner - 1, territory_duty_letter(duty),
                          sight->level);
        } else if (sight->type) {
            spar_text_add(text, " *  ");
        } else {
            spar_text_add(text, territory_sees(side, at) ? " .  " : " ~  ");
        }
    }
    spar_text_add(text,
                  "\nEach row begins with its first tile's name. A tile is its seat, rule and "
                  "level; * is special, ~ is fog.\n");
}

static void list_own_tiles(const territory_rules *r, const territory_state *s, int seat,
                           spar_text *text) {
    for (int at = 0; at < r->tiles; at++) {
        const territory_tile *tile = territory_tile_at(r, s, at);
        if (!territory_owns(tile, seat) || (tile->duty == DUTY_PASS && !tile->project)) {
            continue;
        }
        spar_text_add(text, "%-4s%s, %s, level %d, stock %d %d %d %d", r->tile_names[at],
                      r->types[tile->type].name, territory_duty_names[tile->duty], tile->level,
                      tile->stock[0], tile->stock[1], tile->stock[2], tile->stock[3]);
        if (tile->project) {
            spar_text_add(text, ", %s %s", tile->flags & TILE_FUNDED ? "working on" : "saving for",
                          territory_aim_name(r, tile));
        }
        spar_text_append(text, "\n", 1);
    }
}

void territory_picture(const void *data, const spar_state *view, int seat, spar_text *text) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)view;
    const territory_side *side = territory_side_of(r, s, seat);
    spar_text_add(text, "second %d of %d, %d orders left, asked for: %s", territory_now(s),
                  r->limit_seconds, r->orders - side->orders_given, questions[side->asked]);
    draw_map(r, s, seat, text);
    list_own_tiles(r, s, seat, text);
    for (int owner = 0; owner < r->seats; owner++) {
        const territory_side *other = territory_side_of(r, s, owner);
        for (int i = 0; i < other->stack_count; i++) {
            const territory_stack *stack = &territory_stacks(r, other)[i];
            if (i == 0) {
                spar_text_add(text, "seat %d:", owner);
            }
            spar_text_add(text, " %d %s L%d on %s%s", stack->count,
                          territory_unit_names[stack->type], stack->level,
                          r->tile_names[stack->tile], i + 1 < other->stack_count ? "," : "\n");
        }
    }
}

void territory_field_name(const void *data, const spar_state *state, const spar_event *event,
                          const char *noun, int number, spar_text *name) {
    const territory_rules *r = data;
    if (strcmp(noun, "tile") == 0) {
        spar_text_add(name, "%s", r->tile_names[number]);
    } else {
        spar_text_add(name, "%s%s%s", territory_unit_names[number], number == ARMY ? " unit" : "",
                      event->value == 1 ? "" : "s");
    }
}
