/* A view as shapes: the table across the top, and the seats below it in two columns. Each field has
 * a place of fixed size, so that nothing jumps from one frame to the next. */
#include "spar/scene.h"
#include "core/lua/game.h"
#include "spar/integers.h"

enum {
    WIDTH = 1400,
    GUTTER = 40,
    MARGIN = 130, /* For a field's name. */
    LETTERS = 20,
    LINE = 34,
    CARD = 110,
    ROW = 62,
    CELL = 84,
    GRID_HEIGHT = 560,
    MOST_IN_ROW = 12,
    MOST_CELLS = 4096 /* A larger field is only named. */
};

typedef struct panel {
    spar_scene *scene;
    int left;
    int width;
    int y; /* The top of what comes next. */
    int owner;
    int labels;
} panel;

/* A field's name can be selected, to show what its author said of it. */
static void add_name(panel *at, const spar_lua_field *field, int x, int y, const char *text) {
    static const char *const seen_by[] = {"all", "nobody", "its owner", "the other seats"};
    spar_scene_add(at->scene, &(spar_shape){SPAR_FORM_LABEL,
                                            spar_shape_id(at->owner + 1, at->labels++),
                                            {x, y},
                                            .height = LETTERS,
                                            .fill = SPAR_INK,
                                            .flags = SPAR_ALIGN_LEFT,
                                            .text = text,
                                            .name = field->name});
    if (field->help) {
        spar_scene_fact(at->scene, "is", "%s", field->help);
    }
    spar_scene_fact(at->scene, "seen by", "%s", seen_by[field->seen]);
}

static spar_colour hue(int64_t value) {
    return (spar_colour)(SPAR_BLUE + (value - 1) % 8);
}

/* The card at `index` in a row of `count`, which become narrower if they would not fit. Its `name`
 * stands above its `value`, and either may be "". */
static void add_card(const panel *at, int index, int count, spar_shape box, const char *name,
                     const char *value) {
    int pitch = spar_min(CARD, (at->width - MARGIN) / spar_max(count, 1));
    box.form = SPAR_FORM_BOX;
    box.at = (spar_point){at->left + MARGIN + index * pitch + pitch / 2, at->y + ROW / 2};
    box.width = spar_max(pitch - 6, 1);
    box.height = ROW - 8;
    box.pale = 65;
    box.flags |= SPAR_ROUNDED;
    spar_scene_add(at->scene, &box);
    const char *lines[] = {name, value};
    for (int i = 0; i < SPAR_COUNT(lines); i++) {
        int length = (int)strlen(lines[i]);
        int shift = *name && *value ? (2 * i - 1) * LETTERS * 3 / 5 : 0;
        if (length > 0) {
            spar_scene_add(
                at->scene,
                &(spar_shape){SPAR_FORM_LABEL, .at = {box.at.x, box.at.y + shift},
                              .height = spar_clamp(box.width * 3 / (2 * length), 1, LETTERS),
                              .fill = SPAR_INK, .text = lines[i]});
        }
    }
}

static void draw_pile(panel *at, const spar_lua_field *field, const int32_t *pile, bool is_seen) {
    int counts[SPAR_LUA_MAX_KINDS + 1];
    spar_lua_count_cards(field, pile, counts);
    int kinds = 0;
    for (int card = 1; is_seen && card <= field->values->count; card++) {
        kinds += counts[card] > 0;
    }
    for (int card = 1, index = 0; index < kinds; card++) {
        if (counts[card]) {
            add_card(at, index++, kinds, (spar_shape){.fill = hue(card)},
                     field->values->keys[card - 1],
                     counts[card] > 1 ? spar_scene_format(at->scene, "x%d", counts[card]) : "");
        }
    }
    if (!is_seen && *pile) {
        add_card(at, 0, 1, (spar_shape){.fill = SPAR_GREY}, "unseen",
                 spar_scene_format(at->scene, "x%d", *pile));
    }
    at->y += ROW;
}

/* The places are named, and those that hold 0, false or nil are left out. */
static void draw_named(panel *at, const spar_lua_field *field, const int32_t *cells, bool is_seen) {
    int lines = field->length > (field->kind == SPAR_LUA_FLAG ? 2 : 1) * MOST_IN_ROW ? 2 : 1;
    int count = 0;
    for (int i = 0; i < field->length; i++) {
        count += cells[i] != SPAR_LUA_NIL && (cells[i] || !is_seen);
    }
    int across =
        spar_max((count + lines - 1) / lines, spar_min(count, (at->width - MARGIN) / CARD));
    across = spar_max(across, 1);
    for (int i = 0, index = 0; i < field->length; i++) {
        if (cells[i] == SPAR_LUA_NIL || (!cells[i] && is_seen)) {
            continue;
        }
        spar_lua_word word = spar_lua_show(field, cells[i], is_seen);
        panel line = *at;
        line.y += index / across * ROW;
        bool is_flag = is_seen && field->kind == SPAR_LUA_FLAG;
        add_card(&line, index++ % across, across,
                 (spar_shape){.fill = is_flag ? SPAR_GREY : hue(i + 1)}, field->rows->keys[i],
                 is_flag ? "" : word.text);
    }
    at->y += lines * ROW;
}

/* A choice, or an int with few values, is a piece of its own colour. */
static void draw_cell(const panel *at, const spar_lua_field *field, int32_t value, bool is_seen,
                      spar_point centre, int size, const char *place) {
    spar_lua_word word = spar_lua_show(field, value, is_seen);
    bool is_empty = value == SPAR_LUA_NIL || (is_seen && value == 0);
    bool is_piece = is_seen && !is_empty && field->kind != SPAR_LUA_PILE && field->min >= 0 &&
                    (field->max <= 4 || field->kind == SPAR_LUA_CHOICE);
    spar_shape shape = {
        SPAR_FORM_BOX,     .at = centre, .width = size - size / 16,
        .fill = SPAR_GREY, .pale = 80,   .flags = is_seen || is_empty ? 0 : SPAR_HATCHED};
    shape.label = place;
    shape.text = is_empty || is_piece ? NULL : word.text;
    spar_scene_add(at->scene, &shape);
    if (is_piece) {
        spar_scene_add(at->scene,
                       &(spar_shape){SPAR_FORM_DISC, .at = centre, .width = size * 2 / 3,
                                     .fill = hue(value),
                                     .text = field->kind == SPAR_LUA_FLAG ? NULL : word.text});
    }
}

/* As the game indexes it. */
static const char *name_cell(const panel *at, const spar_lua_field *field, int index) {
    if (!field->columns) {
        return field->rows ? field->rows->keys[index] : NULL;
    }
    int columns = field->columns->count;
    return spar_scene_format(at->scene, "%s,%s", field->rows->keys[index / columns],
                             field->columns->keys[index % columns]);
}

static void draw_cells(panel *at, const spar_lua_field *field, const int32_t *cell, bool is_seen) {
    int columns = field->columns ? field->columns->count : spar_min(field->length, 2 * MOST_IN_ROW);
    int rows = (field->length + columns - 1) / columns;
    int size = spar_min(field->columns ? CELL : ROW, (at->width - MARGIN) / columns);
    size = spar_max(spar_min(size, GRID_HEIGHT / rows), 2);
    for (int i = 0; i < field->length; i++, cell += field->width) {
        spar_point centre = {at->left + MARGIN + i % columns * size + size / 2,
                             at->y + i / columns * size + size / 2};
        draw_cell(at, field, *cell, is_seen, centre, size, name_cell(at, field, i));
    }
    at->y += spar_max(rows * size, ROW) + 6;
}

static void draw_field(panel *at, const spar_lua_field *field, const int32_t *cell, bool is_seen) {
    bool is_pile = field->kind == SPAR_LUA_PILE;
    if (is_pile && !field->columns && field->length <= MOST_IN_ROW) {
        for (int i = 0; i < field->length; i++, cell += field->width) {
            add_name(at, field, at->left, at->y + ROW / 2,
                     spar_scene_format(at->scene, "%s %s", field->name,
                                       field->rows ? field->rows->keys[i] : ""));
            draw_pile(at, field, cell, is_seen);
        }
        return;
    }
    add_name(at, field, at->left, at->y + ROW / 2, field->name);
    if (field->length == 0 || field->length > MOST_CELLS) {
        at->y += ROW;
    } else if (is_pile || field->columns || field->rows->is_numbered) {
        draw_cells(at, field, cell, is_seen);
    } else {
        draw_named(at, field, cell, is_seen);
    }
}

static bool is_single(const spar_lua_field *field) {
    return field->kind <= SPAR_LUA_CHOICE && !field->rows;
}

static void draw_fields(panel *at, const spar_lua_rules *rules, const spar_state *view, int seat) {
    int owner = at->owner;
    int copy = spar_max(owner, 0);
    int across = at->width / 200;
    int singles = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < rules->field_count; i++) {
            const spar_lua_field *field = &rules->fields[i];
            if (field->kind == SPAR_LUA_STREAM || field->is_by_seat != (owner != SPAR_NOBODY) ||
                is_single(field) == pass) {
                continue;
            }
            const int32_t *cell = spar_lua_cells(view) + spar_lua_place(field, copy, 0);
            bool is_seen = spar_lua_is_seen(field, copy, seat);
            if (pass == 1) {
                draw_field(at, field, cell, is_seen);
                continue;
            }
            add_name(at, field, at->left + singles % across * at->width / across,
                     at->y + singles / across * LINE + LINE / 2,
                     spar_scene_format(at->scene, "%s: %s", field->name,
                                       spar_lua_show(field, *cell, is_seen).text));
            singles++;
        }
        at->y += pass == 0 ? (singles + across - 1) / across * LINE : 0;
    }
}

void spar_lua_scene(const void *data, const spar_state *view, int seat, const void *moment,
                    spar_scene *scene) {
    const spar_lua_rules *rules = data;
    panel table = {scene, 0, WIDTH, .owner = SPAR_NOBODY};
    draw_fields(&table, rules, view, seat);
    int top = table.y;
    int width = rules->seats > 1 ? (WIDTH - GUTTER) / 2 : WIDTH;
    for (int owner = 0; owner < rules->seats; owner++) {
        panel own = {scene, owner % 2 * (width + GUTTER), width, top + GUTTER / 2, owner};
        const char *title =
            spar_scene_format(scene, "seat %d%s", owner, view->mover == owner ? ", to move" : "");
        spar_scene_add(scene, &(spar_shape){SPAR_FORM_LABEL, .at = {own.left, own.y + LINE / 2},
                                            .height = LETTERS, .fill = spar_seat_colour(owner),
                                            .flags = SPAR_ALIGN_LEFT, .text = title});
        own.y += LINE;
        draw_fields(&own, rules, view, seat);
        if (owner % 2 == 1) {
            top = own.y;
        }
    }
}
