/* A test game that exists for its scene. `show` picks every form on a flat page, a globe, or a
 * crowd that churns by a formula which the tests can work out again. Seat 0 holds a secret. */
#include <signal.h>

#include <spar/scene.h>

enum { FORMS, GLOBE, CROWD, CRASH };
enum { WALKER, TILES, MARKS, SECRET, STORM };

typedef struct rules {
    int show;
    int turns;
    int beats;
    int crowd;
    const char *text;
} rules;

typedef struct gallery {
    spar_state head; /* A tick is one beat. */
    int64_t secret;
} gallery;

static const spar_param params[] = {
    {"show", SPAR_CHOICE, "forms", .choices = "forms|globe|crowd|crash", .help = "The scene."},
    {"turns", SPAR_INT, "4", 1, 100000, .help = "How many actions."},
    {"beats", SPAR_INT, "1", 1, 1000, .help = "Frames for each."},
    {"crowd", SPAR_INT, "40", 1, 10000, .help = "Its size."},
    {"text", SPAR_TEXT, "Ab", .help = "What it writes wherever a scene takes text."},
    {0},
};

static void compile(void *data, spar_setup *setup) {
    rules *r = data;
    *r = (rules){spar_setup_choice(setup, "show"), spar_setup_int(setup, "turns"),
                 spar_setup_int(setup, "beats"), spar_setup_int(setup, "crowd"),
                 spar_setup_text(setup, "text")};
    spar_setup_shape(setup, 2, sizeof(gallery));
    spar_setup_action(setup, "go", NULL);
    spar_setup_ending(setup, "done", r->text);
    spar_setup_event(setup, "went", spar_setup_format(setup, "Turn `value`. %s", r->text));
    spar_setup_metric(setup, "secret", r->text);
}

static void start(const void *data, spar_state *state, spar_events *events) {
    ((gallery *)state)->secret = 4711;
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    actions[0] = 0;
    return 1;
}

static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const rules *r = data;
    int turn = state->ticks / r->beats + 1;
    spar_event_emit(events, (spar_event){0, state->ticks, state->mover, .value = turn});
    for (int beat = 1; beat < r->beats; beat++) {
        state->ticks++;
        spar_event_frame(events, state, 200, NULL);
    }
    state->ticks++;
    state->mover ^= 1;
    if (turn == r->turns) {
        spar_state_end(state, 0);
    }
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    results[0].score = SPAR_ONE;
}

static void hide(const void *data, spar_state *state, int seat) {
    ((gallery *)state)->secret *= seat == 0;
}

static void sample(const void *data, spar_state *state, int seat, spar_rng *rng) {
    ((gallery *)state)->secret += seat == 0 ? 0 : spar_rng_below(rng, 1000);
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    values[0] = ((const gallery *)state)->secret;
}

static void draw_form(const rules *r, spar_form form, spar_scene *scene) {
    int x = 100 + 150 * ((int)(form - 1) % 7);
    int y = 100 + 150 * ((int)(form - 1) / 7);
    spar_point points[] = {{x - 50, y + 40}, {x, y - 40}, {x + 50, y + 40}};
    spar_scene_add(scene, &(spar_shape){form,
                                        spar_shape_id(MARKS, (int)form),
                                        {x, y},
                                        form == SPAR_FORM_LABEL ? 30 : 100,
                                        .points = points,
                                        .point_count = 3,
                                        .fill = (spar_colour)(1 + form % 9),
                                        .line_width = 5,
                                        .text = r->text,
                                        .badge = form < SPAR_FORM_BURST ? r->text : NULL,
                                        .flags = form == SPAR_FORM_PATH ? SPAR_FLOWING : 0,
                                        .kind = spar_scene_format(scene, "%s %d", r->text, form)});
}

static void draw_forms(const rules *r, const gallery *g, spar_scene *scene) {
    int tick = g->head.ticks;
    spar_scene_bounds(scene, 0, 0, 1100, 600);
    for (int form = SPAR_FORM_BOX; form <= SPAR_FORM_BOLT; form++) {
        draw_form(r, (spar_form)form, scene);
    }
    for (int i = 0; i < 9; i++) {
        spar_scene_add(scene, &(spar_shape){SPAR_FORM_HEX,
                                            spar_shape_id(TILES, i),
                                            {100 + 100 * i, 450},
                                            100,
                                            .fill = (spar_colour)(1 + i),
                                            .pale = 65,
                                            .line = SPAR_PAPER,
                                            .flags = i > 6 ? SPAR_HATCHED : 0,
                                            .kind = "tile"});
    }
    spar_shape walker = {SPAR_FORM_DISC,
                         spar_shape_id(WALKER, 0),
                         {100 + 100 * tick, 450},
                         60,
                         .fill = SPAR_BLUE,
                         .bar = 5 - tick,
                         .bar_max = 5,
                         .name = "walker"};
    spar_scene_add(scene, &walker);
    spar_scene_section(scene, r->text);
    spar_scene_fact(scene, r->text, "%s", r->text);
    spar_scene_fact(scene, "Steps", "%d", tick);
    spar_scene_light(scene, spar_shape_id(TILES, tick + 1), SPAR_RED);
    spar_scene_add(scene, &(spar_shape){SPAR_FORM_DISC, .at = walker.at, 280, .line = SPAR_INK,
                                        .flags = SPAR_DASHED, .only_with = walker.id});
    if (g->secret) {
        spar_scene_add(scene, &(spar_shape){SPAR_FORM_STAR,
                                            spar_shape_id(SECRET, 0),
                                            {1030, 450},
                                            .width = 90,
                                            .kind = "secret"});
        spar_scene_fact(scene, "Secret", "%d", (int)g->secret);
    }
    spar_scene_add(scene, &(spar_shape){SPAR_FORM_STORM,
                                        spar_shape_id(STORM, 0),
                                        {400 * tick - 500, 300},
                                        800,
                                        600,
                                        .fill = SPAR_ORANGE,
                                        .fade = 45,
                                        .kind = "storm"});
}

/* The eight faces of an octahedron, with a mark on each. */
static void draw_globe(spar_scene *scene) {
    spar_scene_globe(scene, 1000);
    for (int i = 0; i < 8; i++) {
        spar_point at = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        spar_point corners[] = {{at.x}, {0, at.y}, {0, 0, at.z}};
        spar_scene_add(scene, &(spar_shape){SPAR_FORM_POLYGON, .points = corners, .point_count = 3,
                                            .fill = (spar_colour)(1 + i), .pale = 50});
        spar_scene_add(scene, &(spar_shape){SPAR_FORM_DISC, spar_shape_id(MARKS, i), at, 200,
                                            .name = spar_scene_format(scene, "mark %d", i)});
    }
}

/* Its members come, go, change places in the list, and gain and lose facts. */
static void draw_crowd(const rules *r, int tick, spar_scene *scene) {
    for (int n = 0; n < r->crowd; n++) {
        int i = (n + tick / 3) % r->crowd;
        int age = tick / (1 + i % 5);
        if ((age + i) % 7 == 0) {
            continue;
        }
        spar_scene_add(scene, &(spar_shape){SPAR_FORM_DISC,
                                            i % 4 ? i : 0,
                                            {20 * (age % 50) - 300, 30 * i},
                                            .width = 20});
        for (int fact = 0; i % 4 && fact < age % 3; fact++) {
            spar_scene_fact(scene, "0", "%03d", age * (fact ? 10 : -1));
        }
    }
}

static void scene(const void *data, const spar_state *view, int seat, const void *moment,
                  spar_scene *out) {
    const rules *r = data;
    spar_scene_readout(out, "%s", r->text);
    spar_scene_caption(out, "%s", r->text);
    spar_scene_fact(out, r->text, "%s", r->text);
    if (r->show == FORMS) {
        draw_forms(r, (const gallery *)view, out);
    } else if (r->show == GLOBE) {
        draw_globe(out);
    } else if (r->show == CROWD) {
        draw_crowd(r, view->ticks, out);
    } else {
        raise(SIGABRT);
    }
}

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "gallery",
    .help = "Draws all that a scene can. A test game.",
    .params = params,
    .data_size = sizeof(rules),
    .compile = compile,
    .start = start,
    .legal = legal,
    .apply = apply,
    .result = result,
    .hide = hide,
    .sample = sample,
    .metrics = metrics,
    .scene = scene,
};

SPAR_EXPORT_GAME(&game);
