/* The board for the viewer. */
#include <spar/bits.h>
#include <spar/scene.h>

#include "board.h"

enum { SIZE = 100 };

static spar_point centre(int bit) {
    return (spar_point){SIZE * (bit / 8), SIZE * (ROWS - 1 - bit % 8)};
}

/* The disc that would land next in each column waits unseen above it, and so drops when played. */
static void draw_cell(const spar_state *view, int column, int row, spar_scene *scene) {
    int bit = 8 * column + row;
    spar_shape disc = {SPAR_FORM_DISC, .at = centre(bit), .width = 82, .fill = SPAR_PAPER};
    spar_scene_add(scene, &disc);
    disc.id = spar_shape_id(0, bit);
    if (filled(view) & cell(column, row)) {
        int seat = (discs_of(view)[1] & cell(column, row)) != 0;
        disc.fill = spar_seat_colour(seat);
        disc.text = seat ? "o" : "x";
        disc.kind = seat ? "seat 1" : "seat 0";
        spar_scene_add(scene, &disc);
        spar_scene_fact(scene, "Column", "%d", column);
        spar_scene_fact(scene, "Row", "%d", row);
    } else if (landing(filled(view), column) == cell(column, row)) {
        disc.at.y = -SIZE;
        disc.fade = 100;
        spar_scene_add(scene, &disc);
    }
}

static void draw_fours(uint64_t discs, spar_scene *scene) {
    static const int steps[] = {1, 7, 8, 9};
    for (int i = 0; i < 4; i++) {
        for (uint64_t starts = fours(discs, steps[i]); starts;) {
            int bit = spar_bits_pop(&starts);
            spar_point ends[] = {centre(bit), centre(bit + 3 * steps[i])};
            spar_scene_add(scene, &(spar_shape){SPAR_FORM_PATH, spar_shape_id(1 + i, bit),
                                                .points = ends, .point_count = 2, .line_width = 14,
                                                .fade = 20, .kind = "four in a row"});
        }
    }
}

void spar_connect_four_scene(const void *data, const spar_state *view, int seat, const void *moment,
                             spar_scene *scene) {
    spar_scene_bounds(scene, -70, -110, SIZE * COLUMNS + 40, SIZE * ROWS + 130);
    spar_scene_add(scene, &(spar_shape){SPAR_FORM_BOX, .at = {300, 250},
                                        .width = SIZE * COLUMNS + 20, .height = SIZE * ROWS + 20,
                                        .fill = SPAR_GREY, .pale = 65, .flags = SPAR_ROUNDED});
    for (int column = 0; column < COLUMNS; column++) {
        /* From the top, so that a falling disc passes over the holes. */
        for (int row = ROWS - 1; row >= 0; row--) {
            draw_cell(view, column, row, scene);
        }
        spar_scene_add(scene,
                       &(spar_shape){SPAR_FORM_LABEL, .at = {SIZE * column, SIZE * ROWS - 12},
                                     .height = 30, .text = spar_scene_format(scene, "%d", column)});
        spar_scene_add(scene, &(spar_shape){SPAR_FORM_BOX, .at = {SIZE * column, 250}, SIZE - 12,
                                            SIZE * ROWS, .fade = 100, .flags = SPAR_ROUNDED});
        spar_scene_place(scene, spar_scene_format(scene, "%d", column));
    }
    draw_fours(discs_of(view)[0], scene);
    draw_fours(discs_of(view)[1], scene);
}
