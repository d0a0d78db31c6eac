/* The planet for the viewer: land, borders, people, sources and giants. */
#include "planet.h"

enum { TILES, SOURCES, VILLAGES, GIANTS };

typedef struct canvas {
    const planet_rules *r;
    const planet_state *s;
    spar_scene *scene;
    int size; /* Of a mark that has a tile to itself. */
} canvas;

static const spar_colour resource_colours[RESOURCES] = {SPAR_GREEN, SPAR_YELLOW, SPAR_PINK};

static void light(const canvas *c, tile_set tiles, spar_colour colour) {
    for (int tile; (tile = tiles_pop(&tiles)) >= 0;) {
        spar_scene_light(c->scene, spar_shape_id(TILES, tile), colour);
    }
}

static void draw_tile(const canvas *c, int tile) {
    const planet_rules *r = c->r;
    const planet_tile *place = &planet_tiles(r, c->s)[tile];
    const char *biome = r->biome_names[place->biome];
    bool is_enriched = planet_is_charged(r, c->s, r->biomes[place->biome].element, tile);
    const char *name = spar_scene_format(c->scene, "t%d", tile);
    bool is_bare = !place->homes && place->works == NO_WORKS &&
                   !tiles_any(tiles_and(c->s->sets[SET_SOURCE], r->balls[tile][0]));
    spar_point corners[SPAR_HEX_SIDES];
    int count = planet_corners(r, tile, corners);
    int pale = 80;
    if (place->biome != BARREN) {
        pale = r->biomes[place->biome].resource == NONE ? 35 : 62;
    }
    spar_scene_add(
        c->scene,
        &(spar_shape){
            SPAR_FORM_POLYGON, spar_shape_id(TILES, tile), planet_place(r, tile, 0),
            .points = corners, .point_count = count, .fill = r->biomes[place->biome].colour,
            .pale = pale, .line = SPAR_PAPER, .flags = is_enriched ? SPAR_HATCHED : 0,
            .icon = is_bare && r->is_globe ? biome : NULL, .label = r->is_globe ? name : NULL,
            .kind = spar_scene_format(c->scene, "%s%s", is_enriched ? "magic " : "", biome),
            .name = spar_scene_format(c->scene, "%s, %s", name, biome)});
    spar_scene_place(c->scene, name);
    spar_scene_fact(c->scene, "Climate", "%s", place->moisture > 0 ? "wet" : "dry");
    spar_scene_fact(c->scene, "Natura", "%d", place->natura);
    for (int element = 0; element < r->element_count; element++) {
        int field = planet_field(r, c->s, element)[tile];
        if (field) {
            spar_scene_fact(c->scene, r->element_names[element], "%d", field);
        }
    }
}

/* A ring's tiles are too narrow for their names, which stand round it like spokes. */
static void draw_ring_name(const canvas *c, int tile) {
    if (!c->r->is_globe) {
        int angle = 360 * tile / c->r->tile_count;
        spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_LABEL, .at = planet_place(c->r, tile, 155),
                                               .height = spar_min(c->size * 2 / 3, 40),
                                               .angle = angle < 180 ? angle - 90 : angle + 90,
                                               .fill = SPAR_GREY,
                                               .text = spar_scene_format(c->scene, "t%d", tile)});
    }
}

static void draw_line(const canvas *c, spar_point from, spar_point to) {
    spar_point ends[] = {from, to};
    spar_scene_add(c->scene,
                   &(spar_shape){SPAR_FORM_PATH, .points = ends, .point_count = 2, .line = SPAR_INK,
                                 .line_width = c->size / 12 + 2, .kind = "border"});
}

static void draw_border(const canvas *c, int tile) {
    const planet_rules *r = c->r;
    const planet_tile *tiles = planet_tiles(r, c->s);
    spar_point points[SPAR_HEX_SIDES];
    for (int side = 0; side < planet_sides(r, tile); side++) {
        if (tiles[r->board->neighbours[tile][side]].village < tiles[tile].village) {
            planet_edge(r, tile, side, points);
            draw_line(c, points[0], points[1]);
        }
    }
    if (!r->is_globe && tiles[tile].village) {
        planet_corners(r, tile, points);
        draw_line(c, points[1], points[2]);
        draw_line(c, points[3], points[0]);
    }
}

/* Slots lie side by side on a globe, and one above the other on a ring. */
static spar_shape in_slot(const canvas *c, int tile, int position, spar_form form) {
    int offset = 2 * position + 1 - c->r->slots;
    if (!c->r->is_globe) {
        int size = spar_min(c->size, 190 / c->r->slots);
        return (spar_shape){form, .at = planet_place(c->r, tile, offset * 95 / c->r->slots), size};
    }
    int size = c->size * 3 / (c->r->slots + 2);
    return (spar_shape){form, .at = planet_place(c->r, tile, 0), size,
                        .shift_x = offset * size / 2};
}

static void draw_people(const canvas *c, int tile, int position, bool is_home) {
    const planet_village *village = planet_village_at(c->r, c->s, tile);
    int index = planet_tiles(c->r, c->s)[tile].village - 1;
    spar_shape shape = in_slot(c, tile, position, SPAR_FORM_BOX);
    bool is_staked = !is_home && planet_tiles(c->r, c->s)[tile].works == STAKED;
    bool is_centre = is_home && tile == village->centre && position == 0;
    shape.fill = SPAR_INK;
    shape.flags = SPAR_ROUNDED;
    const char *works = is_staked ? "staked" : "development";
    shape.kind = is_home ? "homes" : works;
    if (!is_centre) {
        shape.pale = is_staked ? 65 : 30;
        shape.width = shape.width * 4 / 5;
        shape.icon = is_home ? "house" : "gear";
        shape.form = is_home ? SPAR_FORM_BOX : SPAR_FORM_DISC;
        spar_scene_add(c->scene, &shape);
        return;
    }
    shape.id = spar_shape_id(VILLAGES, index);
    shape.kind = "village";
    shape.text = spar_scene_format(c->scene, "%d", index);
    shape.name = spar_scene_format(c->scene, "Village %d", index);
    spar_scene_add(c->scene, &shape);
    planet_describe_village(c->r, c->s, village, c->scene);
    light(c, village->border, SPAR_SKY);
}

static void draw_source(const canvas *c, int tile, int slot, int position) {
    static const spar_form forms[KINDS] = {SPAR_FORM_DISC, SPAR_FORM_BOX, SPAR_FORM_HEX};
    const planet_rules *r = c->r;
    const planet_source *source = &planet_sources(r, c->s, tile)[slot];
    const planet_species *species = &r->species[source->species];
    spar_shape shape = in_slot(c, tile, position, forms[species->kind]);
    shape.flags = SPAR_ROUNDED;
    shape.fill = species->is_dormant ? SPAR_GREY : resource_colours[source->favour];
    shape.line = r->rivals ? spar_seat_colour(source->maker) : SPAR_INK;
    shape.line_width = r->rivals ? c->size / 9 : 0;
    /* The source hides this disc, which is there so that the legend explains the colour. */
    spar_shape key = shape;
    key.form = SPAR_FORM_DISC;
    key.line = SPAR_NO_COLOUR;
    key.width /= 2;
    key.kind = species->is_dormant
                   ? "yields nothing"
                   : spar_scene_format(c->scene, "yields %s", planet_yield_names[source->favour]);
    spar_scene_add(c->scene, &key);
    shape.id = spar_shape_id(SOURCES, tile * MAX_SLOTS + slot);
    shape.icon = shape.kind = species->name;
    shape.text = spar_scene_format(c->scene, "%.2s", species->name);
    shape.label = r->is_globe && r->slots == 1 ? species->name : NULL;
    shape.badge =
        source->rank && r->is_globe ? spar_scene_format(c->scene, "+%d", source->rank) : NULL;
    shape.name = spar_scene_format(c->scene, "%s %s on t%d", planet_level_names[source->level],
                                   species->name, tile);
    spar_scene_add(c->scene, &shape);
    planet_describe_source(r, c->s, tile, slot, c->scene);
    if (species->kind != MINERAL) {
        light(c, r->balls[tile][species->kind == ANIMAL ? r->animal_radius : r->natura_radius],
              SPAR_SKY);
    }
}

static void draw_improvements(const canvas *c, int tile) {
    const planet_tile *place = &planet_tiles(c->r, c->s)[tile];
    int position = 0;
    for (; position < place->homes + (place->works != NO_WORKS); position++) {
        draw_people(c, tile, position, position < place->homes);
    }
    for (int slot = 0; slot < c->r->slots; slot++) {
        if (planet_sources(c->r, c->s, tile)[slot].species) {
            draw_source(c, tile, slot, position++);
        }
    }
}

/* On a ring each giant has a track of its own, and on a globe a corner of the tile. */
static void draw_giant(const canvas *c, int giant) {
    static const int corners[MAX_CREW][2] = {{-6, -6}, {6, -6}, {-6, 6}, {6, 6}, {0, -8}, {0, 8}};
    const planet_rules *r = c->r;
    const planet_giant *self = &planet_giants(r, c->s)[giant];
    const planet_loadout *loadout = planet_loadout_of(r, c->s, giant);
    int member = giant % r->crew_size;
    spar_shape shape = {SPAR_FORM_STAR,
                        spar_shape_id(GIANTS, giant),
                        planet_place(r, self->tile, -165 - 55 * member),
                        r->is_globe ? c->size : 110,
                        .fill = self->stunned ? SPAR_GREY : spar_seat_colour(giant / r->crew_size),
                        .line = SPAR_PAPER,
                        .text = spar_scene_format(c->scene, "%c", loadout->name[0]),
                        .kind = spar_scene_format(c->scene, "giant %s", loadout->name),
                        .name = loadout->name};
    if (r->is_globe) {
        shape.shift_x = corners[member][0] * c->size / 10;
        shape.shift_y = corners[member][1] * c->size / 10;
    }
    spar_scene_add(c->scene, &shape);
    planet_describe_giant(r, c->s, giant, c->scene);
    for (int i = 0; i < c->s->intents; i++) {
        const planet_intent *intent = &planet_intents(r, c->s)[i];
        if (intent->giant == giant + 1) {
            light(c, r->balls[intent->tile][0], SPAR_RED);
        }
    }
}

static void draw_strike(const canvas *c, const planet_strike *strike) {
    spar_point ends[] = {planet_place(c->r, strike->from, 0), planet_place(c->r, strike->to, 0)};
    if (strike->from != strike->to) {
        spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_ARROW, .points = ends, .point_count = 2,
                                               .line = SPAR_RED, .line_width = c->size / 6});
    }
    spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_BURST, .at = ends[1], 2 * c->size,
                                           .fill = SPAR_RED, .kind = "attack"});
    spar_scene_caption(c->scene, "%s", strike->caption);
}

void planet_scene(const void *data, const spar_state *view, int seat, const void *moment,
                  spar_scene *scene) {
    const planet_rules *r = data;
    canvas c = {r, (const planet_state *)view, scene, planet_mark_size(r)};
    if (r->is_globe) {
        spar_scene_globe(scene, GLOBE_RADIUS);
    }
    planet_describe_era(r, c.s, scene);
    static void (*const layers[])(const canvas *, int) = {draw_tile, draw_ring_name, draw_border,
                                                          draw_improvements};
    for (int layer = 0; layer < SPAR_COUNT(layers); layer++) {
        for (int tile = 0; tile < r->tile_count; tile++) {
            layers[layer](&c, tile);
        }
    }
    for (int giant = 0; giant < r->giant_count; giant++) {
        draw_giant(&c, giant);
    }
    if (moment) {
        draw_strike(&c, moment);
    }
}
