/* What a game draws for the viewer: a list of simple shapes, painted in the order added. */
#ifndef SPAR_SCENE_H
#define SPAR_SCENE_H

#include "spar/game.h"

SPAR_BEGIN_API

/* x runs right and y down, in any unit, since the viewer fits the picture to the window. About 100
 * to a tile leaves room for detail. z counts only on a globe. */
typedef struct spar_point {
    int32_t x;
    int32_t y;
    int32_t z;
} spar_point;

typedef enum spar_form {
    /* These fill the box of `width` by `height` that is centred on `at`. */
    SPAR_FORM_BOX = 1,
    SPAR_FORM_DISC,
    SPAR_FORM_HEX, /* Point up, and regular if `height` is 0. An `angle` of 30 lays it flat. */
    SPAR_FORM_TRIANGLE,
    SPAR_FORM_DIAMOND,
    SPAR_FORM_STAR,
    SPAR_FORM_CROSS,
    SPAR_FORM_BURST, /* A flash that spreads during its frame, as for a kill or a blast. */
    /* Weather: a band with wavy sides that thickens evenly to its middle, where `fade` applies. It
     * sways the picture while it is over it. */
    SPAR_FORM_STORM,
    /* `text` alone at `at`, in letters of `height` and the colour of `fill`. */
    SPAR_FORM_LABEL,

    /* These go through `points`. All but the first are drawn in the colour of `line`. */
    SPAR_FORM_POLYGON,
    SPAR_FORM_PATH,
    SPAR_FORM_ARROW,
    SPAR_FORM_BOLT /* Lightning. */
} spar_form;

/* The hues stay apart for colour-blind readers, and each has a light and a dark version. Still,
 * give things that differ a different form or letter too. */
typedef enum spar_colour {
    SPAR_NO_COLOUR,
    SPAR_BLUE,
    SPAR_ORANGE,
    SPAR_GREEN,
    SPAR_PINK,
    SPAR_SKY,
    SPAR_RED,
    SPAR_YELLOW,
    SPAR_BROWN,
    SPAR_GREY,
    SPAR_INK,  /* Of text: nearly black, or nearly white in the dark theme. */
    SPAR_PAPER /* Of the background. */
} spar_colour;

/* The colour by which the viewer names a seat. */
static inline spar_colour spar_seat_colour(int seat) {
    return seat < 0 ? SPAR_GREY : (spar_colour)(SPAR_BLUE + seat % 8);
}

enum {
    SPAR_DASHED = 1,      /* Its line. */
    SPAR_FLOWING = 2,     /* Dashes run along its line, from the first point to the last. */
    SPAR_HATCHED = 4,     /* Stripes lie over its fill, as for fog or blight. */
    SPAR_ROUNDED = 8,     /* A box's corners. */
    SPAR_ALIGN_LEFT = 16, /* A label begins at `at`. */
    SPAR_ALIGN_RIGHT = 32 /* A label ends there. */
};

/* Only `form` and a place are needed: zero is a sound default for all else. Strings and points are
 * copied. The struct grows only at its end. */
typedef struct spar_shape {
    spar_form form;
    /* 0, or a number that no other shape of this scene has and that this thing keeps from frame to
     * frame. A shape with an id glides to its new place and size, and can be selected if it
     * has a kind, a name, facts or lights. */
    int32_t id;
    spar_point at;
    int32_t width;
    int32_t height; /* With 0, as the width. */
    int32_t angle;  /* Degrees, clockwise. */
    const spar_point *points;
    int32_t point_count;

    spar_colour fill;
    int32_t pale; /* Percent of paper mixed into the fill. Ground looks best at 60 to 85. */
    int32_t fade; /* Percent by which the whole shape is transparent. */
    spar_colour line;
    int32_t line_width; /* With 0, a thin line at any scale. */
    uint32_t flags;

    const char *text;  /* A few letters in its middle, sized and coloured to be legible. */
    const char *badge; /* A few more at its right, such as a level. */
    int32_t bar;       /* A gauge above it, such as health, shown if `bar_max` is above 0. */
    int32_t bar_max;

    const char *kind; /* What it is, as "flak post". The legend shows one shape of each kind. */
    const char *name; /* The title of its panel, if that is more than its kind. */

    /* The id of a shape at which this one starts the frame: for a shot, or for a stack that has no
     * identity but came from that tile. */
    int32_t from;
    /* It is drawn only while the shape with this id is selected, as a range or a route is. */
    int32_t only_with;
    /* A last move on the page, which sets several marks side by side on one tile of a globe. */
    int32_t shift_x;
    int32_t shift_y;

    /* The name of one of the viewer's pictures, such as "archer", to show in place of `text`. Any
     * other name leaves the text, so a row of the designer's table can give its own. On ground,
     * which is a hex, a polygon or an unrounded box with a `pale` of 30 or more, it is faint. */
    const char *icon;
    /* Small print, such as coordinates. It lies inside the edge of ground, and under a piece. */
    const char *label;
} spar_shape;

/* An id for the thing with this index (below 2^24) in a group of your choice (below 100). */
static inline int32_t spar_shape_id(int group, int index) {
    return index * 100 + group + 1;
}

/* `size` is the struct's, as the caller was compiled. Fields beyond it count as zero. */
void spar_scene_add_sized(spar_scene *scene, const spar_shape *shape, size_t size);

static inline void spar_scene_add(spar_scene *scene, const spar_shape *shape) {
    spar_scene_add_sized(scene, shape, sizeof *shape);
}

/* Text that lasts until the scene function returns. */
const char *spar_scene_format(spar_scene *scene, const char *format, ...) SPAR_PRINTF(2);

/* These two fill the panel of the shape added last, which needs an id. Before the first shape they
 * fill the panel of the match, which shows while nothing is selected. */
void spar_scene_section(spar_scene *scene, const char *title);
void spar_scene_fact(spar_scene *scene, const char *label, const char *format, ...) SPAR_PRINTF(3);

/* While the shape added last is selected, the one with this id, if there is one, lights up. */
void spar_scene_light(spar_scene *scene, int32_t id, spar_colour colour);

/* Makes the shape added last a place to click on in the studio. It stands for the action with this
 * text, and for those that end in it after "@", ":" or a space, as "go@c4" does in "c4". A shape
 * with a `fade` of 100 gives a place that is seen only while it is lit. */
void spar_scene_place(spar_scene *scene, const char *place);

/* Says that the decision at hand is about the shape added last, as it is about the unit whose order
 * is due. The studio then selects it for the person who is to move. */
void spar_scene_focus(spar_scene *scene);

/* Adds a line to the read-out in the corner. */
void spar_scene_readout(spar_scene *scene, const char *format, ...) SPAR_PRINTF(2);

/* Says in a sentence what this frame shows. It stands under the picture, and in the log. */
void spar_scene_caption(spar_scene *scene, const char *format, ...) SPAR_PRINTF(2);

/* The part to show, outside which all is cut off. The default holds every shape of the match. */
void spar_scene_bounds(spar_scene *scene, int32_t left, int32_t top, int32_t width, int32_t height);

/* Puts the whole scene on a sphere round the origin, with y towards its south pole. Each point then
 * gives a direction, and sizes are in the units of `radius`. The viewer shows both sides of the
 * sphere, and lets the user turn it. */
void spar_scene_globe(spar_scene *scene, int32_t radius);

/* How long this frame takes if it is the one that follows an action: 500 unless set. */
void spar_scene_pace(spar_scene *scene, int milliseconds);

/* For a host that paints a seat's view itself. Adds `null` if the game has no scene, and otherwise
 * a JSON object: `shapes`, with the fields of spar_shape that a still picture needs, the lines of
 * the `readout`, the `caption`, the `globe`'s radius, and the four `bounds`. What is unset is 0. */
void spar_view_draw(const spar_rules *rules, const spar_state *view, int seat, spar_text *json);

SPAR_END_API

#endif
