#include "tournaments/replay/frame.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "tournaments/util/system.h"

/* A picture has no pace of its own. */
enum { PICTURE_MILLISECONDS = 500, FRAME_ROW_ID = -1 };

static void add_span(spar_frame_encoder *encoder, spar_delta_encoder *deltas, const spar_text *text,
                     spar_span span) {
    const char *bytes = spar_text_string(text) + span.start;
    spar_delta_encoder_add(deltas, spar_string_table_code(&encoder->strings, bytes, span.size));
}

static void add_text(spar_frame_encoder *encoder, spar_delta_encoder *deltas,
                     const spar_text *text) {
    add_span(encoder, deltas, text, (spar_span){0, (uint32_t)text->length});
}

/* Points and lights seldom change, so each list of them is kept as a string. */
static void add_integers(spar_frame_encoder *encoder, spar_delta_encoder *deltas,
                         const spar_text *text, spar_span span) {
    spar_text_clear(&encoder->scratch);
    for (size_t at = 0; at < span.size; at += sizeof(int32_t)) {
        int32_t number;
        memcpy(&number, text->data + span.start + at, sizeof number);
        spar_list_add(&encoder->scratch, number);
    }
    add_text(encoder, deltas, &encoder->scratch);
}

/* A fact is its label and its value. A section is its title, and a tab, which no value holds. */
static void add_facts(spar_frame_encoder *encoder, spar_delta_encoder *deltas, spar_span span) {
    const char *at = spar_text_string(&encoder->scene.facts) + span.start;
    for (const char *end = at + span.size; at < end;) {
        size_t label = strcspn(at, "\t\n");
        bool is_fact = at[label] == '\t';
        size_t value = is_fact ? strcspn(at + label + 1, "\n") : 0;
        spar_delta_encoder_add(deltas, spar_string_table_code(&encoder->strings, at, label));
        spar_delta_encoder_add(
            deltas, is_fact ? spar_string_table_code(&encoder->strings, at + label + 1, value)
                            : spar_string_table_code(&encoder->strings, "\t", 1));
        at += label + 1 + (is_fact ? value + 1 : 0);
    }
}

static void add_shape(spar_frame_encoder *encoder, spar_delta_encoder *deltas,
                      const spar_drawn *drawn) {
    const spar_scene *scene = &encoder->scene;
    const spar_shape *s = &drawn->shape;
    const int64_t numbers[] = {s->form,    s->id,     s->at.x,       s->at.y,    s->at.z,
                               s->width,   s->height, s->angle,      s->fill,    s->pale,
                               s->fade,    s->line,   s->line_width, s->flags,   s->bar,
                               s->bar_max, s->from,   s->only_with,  s->shift_x, s->shift_y};
    const spar_span texts[] = {drawn->text, drawn->badge, drawn->kind,
                               drawn->name, drawn->icon,  drawn->label};
    for (int i = 0; i < SPAR_COUNT(numbers); i++) {
        spar_delta_encoder_add(deltas, numbers[i]);
    }
    for (int i = 0; i < SPAR_COUNT(texts); i++) {
        add_span(encoder, deltas, &scene->store, texts[i]);
    }
    add_integers(encoder, deltas, &scene->store, drawn->points);
    add_integers(encoder, deltas, &scene->lights, drawn->lights);
    add_facts(encoder, deltas, drawn->facts);
    spar_delta_encoder_end_row(deltas, s->id);
}

/* Only a seat has a picture, so the truth is that of every seat if they differ. */
static void draw_picture(spar_frame_encoder *encoder, const spar_state *state, int seat) {
    const spar_rules *rules = encoder->rules;
    bool is_all = seat == SPAR_NOBODY && rules->has_secrets;
    int first = seat == SPAR_NOBODY ? 0 : seat;
    for (int shown = first; shown < (is_all ? rules->seats : first + 1); shown++) {
        if (is_all) {
            spar_text_add(&encoder->scratch, "%sSeat %d sees:\n", shown ? "\n" : "", shown);
        }
        spar_state_view(rules, encoder->view, state, shown);
        spar_view_picture(rules, encoder->view, shown, &encoder->scratch);
    }
    encoder->scene.pace = PICTURE_MILLISECONDS;
}

void spar_frame_encode(spar_frame_encoder *encoder, const spar_state *state, int seat,
                       const void *moment, spar_delta_encoder *deltas) {
    spar_scene *scene = &encoder->scene;
    spar_text_clear(&encoder->scratch);
    if (!encoder->rules->game->scene) {
        draw_picture(encoder, state, seat);
    } else if (!spar_scene_draw(scene, encoder->rules, state, seat, moment, encoder->view)) {
        spar_out_of_memory();
    }
    for (int i = 0; i < SPAR_COUNT(scene->bounds); i++) {
        spar_delta_encoder_add(deltas, scene->bounds[i]);
    }
    spar_delta_encoder_add(deltas, scene->globe);
    add_text(encoder, deltas, &encoder->scratch);
    add_text(encoder, deltas, &scene->caption);
    add_text(encoder, deltas, &scene->readout);
    add_facts(encoder, deltas, scene->match_facts);
    spar_delta_encoder_end_row(deltas, FRAME_ROW_ID);
    for (int i = 0; i < spar_scene_count(scene); i++) {
        add_shape(encoder, deltas, spar_scene_shape(scene, i));
    }
}

void spar_frame_encoder_free(spar_frame_encoder *encoder) {
    free(encoder->view);
    spar_scene_free(&encoder->scene);
    spar_string_interner_free(&encoder->strings);
    spar_text_free(&encoder->scratch);
}
