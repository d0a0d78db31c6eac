/* `spar matches`: the matches of a run that a filter picks, a page at a time. */
#include <inttypes.h>
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/analysis/row_filter.h"
#include "tournaments/cli/cli.h"
#include "tournaments/command/print.h"
#include "tournaments/results/seed_reader.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

enum { USUAL_PAGE = 20, LARGEST_PAGE = 10000 };

typedef struct search {
    spar_row_filter filter;
    int64_t skip;
    int64_t limit;
    bool counts_all;
    int64_t searched;
    int64_t found;
    json_t *page;
} search;

static json_t *number_of(const spar_read_match *match, int seat, spar_column column) {
    double value =
        spar_measure_read((spar_row_measure){SPAR_READ_COLUMN, (int)column}, match, seat);
    return isfinite(value) ? spar_json_from_number(value) : json_null();
}

static json_t *text_of(const spar_read_match *match, int seat, spar_column column) {
    spar_auto_text room = {0};
    spar_row row = spar_row_of(&match->fixture, match->record, seat);
    const char *text = spar_row_text(&row, column, &room);
    return strcmp(text, "-") == 0 ? json_null() : json_string(text);
}

static json_t *describe_columns(const spar_read_match *match, int seat, const spar_column *columns,
                                int count) {
    json_t *object = spar_need(json_object());
    for (int i = 0; i < count; i++) {
        json_object_set_new(object, spar_columns[columns[i]].name,
                            spar_column_is_text(columns[i]) ? text_of(match, seat, columns[i])
                                                            : number_of(match, seat, columns[i]));
    }
    return object;
}

static json_t *describe(search *self, const spar_read_match *match) {
    static const spar_column of_match[] = {SPAR_COLUMN_MATCH_ID, SPAR_COLUMN_VARIANT,
                                           SPAR_COLUMN_POOL,     SPAR_COLUMN_SEED,
                                           SPAR_COLUMN_END,      SPAR_COLUMN_TICKS};
    static const spar_column of_seat[] = {SPAR_COLUMN_AGENT, SPAR_COLUMN_SIDE, SPAR_COLUMN_OUTCOME,
                                          SPAR_COLUMN_SCORE, SPAR_COLUMN_STATUS};
    json_t *object = describe_columns(match, 0, of_match, SPAR_COUNT(of_match));
    for (int seat = 0; seat < match->record->seats; seat++) {
        json_t *row = describe_columns(match, seat, of_seat, SPAR_COUNT(of_seat));
        json_object_set_new(row, "picked",
                            json_boolean(spar_row_filter_picks(&self->filter, match, seat)));
        json_object_set_new(row, "values", spar_row_filter_values(&self->filter, match, seat));
        json_array_append_new(spar_json_list_at(object, "seats"), row);
    }
    return object;
}

static void consider(search *self, const spar_read_match *match) {
    self->searched++;
    for (int seat = 0; seat < match->record->seats; seat++) {
        if (spar_row_filter_picks(&self->filter, match, seat)) {
            if (self->found >= self->skip && self->found < self->skip + self->limit) {
                json_array_append_new(self->page, describe(self, match));
            }
            self->found++;
            return;
        }
    }
}

static bool has_more(const search *self) {
    return self->found > self->skip + self->limit;
}

/* Only a search that reaches the end of the file can vouch for it. */
static bool scan(search *self, const spar_stored *stored, spar_error *error) {
    SPAR_AUTO(spar_seed_reader_close) spar_seed_reader reader;
    if (!spar_seed_reader_open(&reader, stored, error)) {
        return false;
    }
    while (spar_seed_reader_next(&reader)) {
        for (int64_t i = 0; i < reader.stream.count; i++) {
            consider(self, &reader.stream.matches[i]);
        }
        if (has_more(self) && !self->counts_all) {
            return true;
        }
    }
    return spar_seed_reader_check(&reader, error);
}

static void add_seats(spar_text *table, const json_t *seats) {
    for (size_t seat = 0; seat < json_array_size(seats); seat++) {
        const json_t *row = json_array_get(seats, seat);
        const char *status = spar_json_get_string(row, "status");
        spar_text_add(table, "%s%s (%s", seat ? " v " : "", spar_json_get_string(row, "agent"),
                      strcmp(status, "ok") == 0 ? spar_json_get_string(row, "outcome") : status);
        SPAR_EACH_MEMBER(json_object_get(row, "values"), name, value) {
            spar_text_add(table, ", %s ", name);
            spar_json_write(value, 0, table);
        }
        spar_text_add(table, ")");
    }
}

static void print_page(const search *self, const char *folder) {
    size_t count = json_array_size(self->page);
    spar_text table = {0};
    spar_text_add(&table, "%s", count ? "match_id\tseed\tvariant\tend\tticks\tseats\n" : "");
    for (size_t i = 0; i < count; i++) {
        const json_t *match = json_array_get(self->page, i);
        spar_text_add(&table, "%" PRId64 "\t%" PRId64 "\t%s\t%s\t%" PRId64 "\t",
                      spar_json_get_integer(match, "match_id"),
                      spar_json_get_integer(match, "seed"), spar_json_get_string(match, "variant"),
                      spar_json_get_string(match, "end"), spar_json_get_integer(match, "ticks"));
        add_seats(&table, json_object_get(match, "seats"));
        spar_text_add(&table, "\n");
    }
    spar_print_table(&table, "", "rrllrl");
    if (!has_more(self) || self->counts_all) {
        printf("%sIt picks %s of %s matches.\n", count ? "\n" : "",
               spar_format_count(self->found).text, spar_format_count(self->searched).text);
    }
    if (has_more(self)) {
        printf("%sFor the next page, add --skip %" PRId64 ".\n", self->counts_all ? "" : "\n",
               self->skip + self->limit);
    }
    if (count) {
        spar_auto_text command = {0};
        spar_shell_replay(&command, folder,
                          spar_json_get_integer(json_array_get(self->page, 0), "match_id"));
        printf("To watch the first: %s --html match.html\n", spar_text_string(&command));
    }
}

/* What a filter can name in this run, for a program that offers them. */
static json_t *list_columns(const spar_layout *layout) {
    json_t *names = spar_need(json_array());
    for (const char *header = layout->header.bytes; *header;) {
        spar_piece name = spar_piece_cut(&header);
        json_array_append_new(names, json_stringn(name.bytes, name.size));
    }
    return names;
}

static spar_exit run(spar_call *call) {
    const char *where = spar_call_value(call, "where");
    json_auto_t *page = spar_need(json_array());
    search self = {.limit = USUAL_PAGE, .counts_all = spar_call_value(call, "count"), .page = page};
    SPAR_AUTO(spar_stored_close) spar_stored stored = {0};
    bool ok = spar_call_integer(call, "skip", 0, SPAR_MAX_EXACT, &self.skip) &&
              spar_call_integer(call, "limit", 0, LARGEST_PAGE, &self.limit) &&
              spar_stored_open(&stored, call->words[0], &call->error) &&
              (spar_row_filter_compile(&self.filter, where ? where : "1", &stored.tournament,
                                       &call->error) ||
               SPAR_FAIL_AT(&call->error, "--where")) &&
              scan(&self, &stored, &call->error);
    if (ok && spar_call_value(call, "json")) {
        bool is_whole = self.counts_all || !has_more(&self);
        spar_print_json(json_pack("{sO,sb,so,sI,so}", "matches", page, "more", has_more(&self),
                                  "count", is_whole ? json_integer(self.found) : json_null(),
                                  "searched", (json_int_t)self.searched, "columns",
                                  list_columns(&stored.layout)));
    } else if (ok) {
        print_page(&self, call->words[0]);
    }
    spar_row_filter_free(&self.filter);
    return ok ? SPAR_EXIT_DONE : SPAR_EXIT_BAD_INPUT;
}

static const spar_flag flags[] = {
    {"where", "EXPR", .help = "only matches in which a seat's row fits, as in a claim's where"},
    {"limit", "N", .help = "how many to list (20)"},
    {"skip", "N", .help = "how many to pass over first"},
    {"count", .help = "read on to the end, and count all that fit"},
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_matches_command = {
    "matches",
    "DIR",
    1,
    1,
    "List the matches of a run that a filter picks.",
    "spar matches results/quickstart --where \"agent == 'idle' and score > 0\"",
    flags,
    run,
};
