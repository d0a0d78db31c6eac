/* What lies behind a spar_scene: one frame, as a game drew it. */
#ifndef SPAR_CORE_SCENE_H
#define SPAR_CORE_SCENE_H

#include "core/util/arena.h"
#include "spar/scene.h"

/* Bytes in a scene's `store`. */
typedef struct spar_span {
    uint32_t start;
    uint32_t size;
} spar_span;

typedef struct spar_drawn {
    spar_shape shape; /* Its pointers are spent: the spans hold what they led to. */
    spar_span text;
    spar_span badge;
    spar_span kind;
    spar_span name;
    spar_span icon;
    spar_span label;
    spar_span points;
    spar_span place;
    spar_span facts;  /* In the scene's `facts`. */
    spar_span lights; /* In the scene's `lights`. */
} spar_drawn;

/* Start from zeros. It can be drawn into again and again. */
struct spar_scene {
    spar_text shapes; /* Of spar_drawn. */
    spar_text store;
    spar_text facts;  /* A line for each: "label\tvalue", or a section's title alone. */
    spar_text lights; /* Pairs of int32_t: an id and a colour. */
    spar_span match_facts;
    spar_text readout; /* Lines. */
    spar_text caption;
    int32_t bounds[4]; /* Left, top, width and height, or zeros. */
    int32_t globe;
    int32_t pace;
    int32_t focus; /* A shape's id, or 0. */
    spar_arena arena;
    spar_error fault; /* The first thing that the game did wrong, or "". That part is left out. */
};

static inline int spar_scene_count(const spar_scene *scene) {
    return (int)(scene->shapes.length / sizeof(spar_drawn));
}

static inline spar_drawn *spar_scene_shape(const spar_scene *scene, int index) {
    return (spar_drawn *)(void *)scene->shapes.data + index;
}

/* Has the game draw what `seat` sees of a full state, or all of it for SPAR_NOBODY. `view` is room
 * for a state. The game must have a scene. False if memory ran out. */
bool spar_scene_draw(spar_scene *scene, const spar_rules *rules, const spar_state *state, int seat,
                     const void *moment, spar_state *view);
void spar_scene_free(spar_scene *scene);

#endif
