#include "tournaments/analysis/row_filter.h"

#include "tournaments/analysis/claim_row.h"
#include "tournaments/util/format.h"
#include "tournaments/util/system.h"

bool spar_row_filter_compile(spar_row_filter *filter, const char *source,
                             const spar_tournament *tournament, spar_error *error) {
    /* It is judged as the `where` of a count is, faults and all. */
    static const spar_expr count = {.operation = AGGREGATE, .aggregate = SPAR_HOW_MANY};
    *filter = (spar_row_filter){.claim.aggregates = {&count}};
    SPAR_AUTO(spar_scope_free)
    spar_scope scope = spar_names_init(&filter->names, tournament, &filter->arena);
    const spar_expr *check = spar_expr_compile(source, &scope, &filter->arena, error);
    if (!check) {
        return false;
    }
    if (spar_expr_has(check, SPAR_EVERY_AGGREGATE)) {
        return SPAR_FAIL(error, "a filter picks rows, so it cannot hold an aggregate. Write what "
                                "would follow 'where', such as score == 1 and ticks < 100");
    }
    filter->claim.check = check;
    filter->claim.asks_about_faults[0] = spar_expr_names_faults(check);
    filter->is_read = spar_take(&filter->arena, (size_t)filter->names.first_setting, sizeof(bool));
    for (int slot = 0; slot < filter->names.first_setting; slot++) {
        filter->is_read[slot] = spar_expr_reads(check, slot, slot + 1);
    }
    return true;
}

bool spar_row_filter_picks(spar_row_filter *filter, const spar_read_match *match, int seat) {
    const spar_value *slots =
        spar_names_read_row(&filter->names, filter->is_read, match, seat, filter->joined);
    spar_claim_row row = {&filter->names, slots, match, seat};
    bool is_hidden = false;
    double value = spar_claim_row_value(&row, &filter->claim, 0, filter->claim.check, &is_hidden);
    return isfinite(value) && value != 0;
}

json_t *spar_row_filter_values(const spar_row_filter *filter, const spar_read_match *match,
                               int seat) {
    const spar_variant *variant = match->fixture.variant;
    int metrics = spar_rules_count(variant->rules, SPAR_METRICS);
    json_t *values = spar_need(json_object());
    for (int place = 0; place < spar_record_values(match->record); place++) {
        if (!filter->is_read[filter->names.places[variant->number][place]]) {
            continue;
        }
        spar_formatted name =
            place < metrics
                ? spar_format("metric_%s", spar_rules_name(variant->rules, SPAR_METRICS, place))
                : spar_format("uses_%s",
                              spar_rules_name(variant->rules, SPAR_TAGS, place - metrics));
        double value = spar_measure_read((spar_row_measure){SPAR_READ_METRIC, place}, match, seat);
        json_object_set_new(values, name.text,
                            isfinite(value) ? spar_json_from_number(value) : json_null());
    }
    return values;
}

void spar_row_filter_free(spar_row_filter *filter) {
    for (int slot = 0; slot < SPAR_FIXED_COLUMNS; slot++) {
        spar_text_free(&filter->joined[slot]);
    }
    spar_arena_free(&filter->arena);
}
