/* The JSON and text forms of a view. */
#include <stdlib.h>

#include "core/engine/rules.h"
#include "core/util/json.h"

struct spar_writer {
    json_t *open[SPAR_MAX_JSON_DEPTH];
    int depth;
    bool failed;
};

void spar_writer_json(spar_writer *writer, const char *key, json_t *value) {
    json_t *parent = writer->open[writer->depth];
    if (writer->failed) {
        json_decref(value);
    } else if (json_is_array(parent)) {
        writer->failed = json_array_append_new(parent, value) != 0;
    } else {
        writer->failed = json_object_set_new(parent, key, value) != 0;
    }
}

static void enter(spar_writer *writer, const char *key, json_t *value) {
    writer->failed |= writer->depth + 1 == SPAR_MAX_JSON_DEPTH;
    spar_writer_json(writer, key, value);
    if (!writer->failed) {
        writer->open[++writer->depth] = value;
    }
}

void spar_writer_int(spar_writer *writer, const char *key, int64_t value) {
    spar_writer_json(writer, key, json_integer(value));
}

void spar_writer_bool(spar_writer *writer, const char *key, bool value) {
    spar_writer_json(writer, key, json_boolean(value));
}

void spar_writer_text(spar_writer *writer, const char *key, const char *value) {
    spar_writer_json(writer, key, json_string(value));
}

void spar_writer_null(spar_writer *writer, const char *key) {
    spar_writer_json(writer, key, json_null());
}

void spar_writer_object(spar_writer *writer, const char *key) {
    enter(writer, key, json_object());
}

void spar_writer_list(spar_writer *writer, const char *key) {
    enter(writer, key, json_array());
}

void spar_writer_close(spar_writer *writer) {
    writer->depth -= writer->depth > 0;
}

static void write_features(const spar_rules *rules, const spar_state *view, int seat,
                           spar_writer *writer) {
    int count = spar_rules_count(rules, SPAR_FEATURES);
    int64_t *values = calloc((size_t)count + 1, sizeof *values);
    if (!values) {
        writer->failed = true;
        return;
    }
    spar_state_features(rules, view, seat, values);
    for (int i = 0; i < count; i++) {
        spar_writer_int(writer, spar_rules_name(rules, SPAR_FEATURES, i), values[i]);
    }
    free(values);
}

void spar_view_write(const spar_rules *rules, const spar_state *view, int seat, spar_text *json) {
    spar_writer writer = {.open = {json_object()}};
    if (rules->game->write) {
        rules->game->write(rules->data, view, seat, &writer);
    } else {
        write_features(rules, view, seat, &writer);
    }
    json->failed |= writer.failed;
    spar_json_write(writer.open[0], JSON_COMPACT, json);
    json_decref(writer.open[0]);
}

void spar_view_picture(const spar_rules *rules, const spar_state *view, int seat, spar_text *text) {
    if (rules->game->picture) {
        rules->game->picture(rules->data, view, seat, text);
    } else {
        spar_view_write(rules, view, seat, text);
        spar_text_add(text, "\n");
    }
}
