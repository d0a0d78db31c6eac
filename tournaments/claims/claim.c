#include "tournaments/claims/claim.h"

#include "core/json.h"
#include "tournaments/claims/change.h"
#include "tournaments/config/config.h"
#include "tournaments/config/field.h"
#include "tournaments/config/variants.h"
#include "tournaments/system/system.h"

bool spar_expr_reads(const spar_expr *expr, int first, int end) {
    return expr &&
           ((expr->operation == SLOT && expr->slot >= first && expr->slot < end) ||
            spar_expr_reads(expr->left, first, end) || spar_expr_reads(expr->right, first, end) ||
            spar_expr_reads(expr->by, first, end));
}

bool spar_expr_has(const spar_expr *expr, unsigned aggregates) {
    if (!expr || expr->operation == AGGREGATE) {
        return expr && (aggregates >> expr->aggregate & 1);
    }
    return spar_expr_has(expr->left, aggregates) || spar_expr_has(expr->right, aggregates);
}

static bool is_fault_ending(const spar_expr *column, const spar_expr *text) {
    if (column->operation != SLOT || column->slot != SPAR_SLOT_END || text->operation != CONSTANT) {
        return false;
    }
    for (int ending = SPAR_END_SKIPPED; ending < 0; ending++) {
        if (strcmp(text->value.text, spar_ending_name(NULL, ending)) == 0) {
            return true;
        }
    }
    return false;
}

bool spar_expr_names_faults(const spar_expr *expr) {
    if (!expr || expr->operation == SLOT) {
        return expr && expr->slot == SPAR_SLOT_STATUS;
    }
    if (spar_expr_compares(expr) &&
        (is_fault_ending(expr->left, expr->right) || is_fault_ending(expr->right, expr->left))) {
        return true;
    }
    return spar_expr_names_faults(expr->left) || spar_expr_names_faults(expr->right) ||
           spar_expr_names_faults(expr->by);
}

typedef struct checking {
    const spar_names *names;
    spar_claim *claim;
    spar_error *error;
} checking;

static bool check_level(const checking *job, const spar_expr *expr, const spar_expr *outer);

static bool check_aggregate(const checking *job, const spar_expr *expr, const spar_expr *outer) {
    int number = expr->slot - job->names->first_aggregate;
    job->claim->aggregates[number] = expr;
    job->claim->is_inner[number] = outer != NULL;
    job->claim->asks_about_faults[number] =
        spar_expr_names_faults(expr) ||
        (outer && (spar_expr_names_faults(outer->right) || spar_expr_names_faults(outer->by)));
    job->claim->aggregate_count++;
    if (spar_expr_has(expr->right, SPAR_EVERY_AGGREGATE)) {
        return SPAR_FAIL(job->error, "%s: 'where' picks rows, so it cannot hold an aggregate",
                         expr->source);
    }
    if (outer && expr->by) {
        return SPAR_FAIL(job->error, "%s: only the outermost aggregate can have 'by'",
                         expr->source);
    }
    if (!expr->by != !spar_expr_has(expr->left, SPAR_EVERY_AGGREGATE)) {
        return SPAR_FAIL(
            job->error,
            "%s: 'by' goes with an aggregate of aggregates, as in min(mean(score) by agent)",
            expr->source);
    }
    if (expr->by && expr->by->slot == SPAR_SLOT_MATCH_ID &&
        (SPAR_ESTIMATED >> expr->aggregate & 1)) {
        return SPAR_FAIL(job->error, "%s: an estimate's samples are seeds, so group by seed",
                         expr->source);
    }
    bool is_over_samples = expr->by ? spar_is_by_sample(expr) : !outer || !spar_is_by_sample(outer);
    job->claim->is_observed |= is_over_samples && !(SPAR_ESTIMATED >> expr->aggregate & 1);
    return !expr->by || check_level(job, expr->left, expr);
}

/* Checks what stands around aggregates: the whole claim, or the inside of `outer`. */
static bool check_level(const checking *job, const spar_expr *expr, const spar_expr *outer) {
    if (!expr) {
        return true;
    }
    if (expr->operation == AGGREGATE) {
        return check_aggregate(job, expr, outer);
    }
    if (expr->operation == SLOT && expr->slot < job->names->first_setting) {
        return SPAR_FAIL(job->error, "a column has a value for each row, so it must stand inside "
                                     "mean, quantile, min, max, count, all or any");
    }
    if (expr->operation == SLOT && job->claim->spans_variants) {
        return SPAR_FAIL(job->error, "this claim spans variants, so a parameter or derived value "
                                     "must stand inside an aggregate");
    }
    if (expr->operation == SLOT && job->names->is_local[expr->slot]) {
        return SPAR_FAIL(job->error, "the pool or a side changes this value, so it must stand "
                                     "inside an aggregate, as in all(derived.x > 1)");
    }
    if (!outer && (expr->operation == EQUAL || expr->operation == UNEQUAL) &&
        spar_expr_has(expr, SPAR_ESTIMATED)) {
        return SPAR_FAIL(job->error,
                         "%s: an estimate is never known exactly; write abs(a - b) < margin",
                         expr->source);
    }
    return check_level(job, expr->left, outer) && check_level(job, expr->right, outer);
}

static bool is_condition(const spar_expr *expr) {
    switch (expr->operation) {
    case NOT:
        return is_condition(expr->left);
    case AND:
    case OR:
        return is_condition(expr->left) && is_condition(expr->right);
    case AGGREGATE:
        return expr->aggregate == SPAR_ALL || expr->aggregate == SPAR_ANY;
    default:
        /* A lone name may be a parameter that is true or false. */
        return spar_expr_compares(expr) || expr->operation == SLOT;
    }
}

static bool read_check(spar_claim *claim, const json_t *source, const spar_scope *scope,
                       spar_tournament *tournament, spar_error *error) {
    if (!spar_json_string(source, &claim->source, error)) {
        return false;
    }
    claim->source = spar_need(spar_pool_copy(&tournament->pool, claim->source));
    claim->check = spar_expr_compile(claim->source, scope, &tournament->pool, error);
    if (!claim->check) {
        return false;
    }
    claim->spans_variants = spar_expr_reads(claim->check, SPAR_SLOT_VARIANT, SPAR_SLOT_VARIANT + 1);
    return check_level(&(checking){&tournament->claims->names, claim, error}, claim->check, NULL) &&
           (!(claim->is_figure || scope->has_two_runs) ||
            claim->aggregate_count <= SPAR_MAX_JOINED_AGGREGATES ||
            SPAR_FAIL(error, "more than the limit of %d aggregates", SPAR_MAX_JOINED_AGGREGATES)) &&
           (claim->is_figure || is_condition(claim->check) ||
            SPAR_FAIL(error,
                      "expected something that is true or false, such as mean(score) > 0.4"));
}

static bool read_variants(spar_claim *claim, const json_t *list, spar_tournament *tournament,
                          spar_error *error) {
    claim->applies = spar_take(&tournament->pool, (size_t)tournament->variant_count, sizeof(bool));
    if (!list) {
        memset(claim->applies, true, (size_t)tournament->variant_count);
        return true;
    }
    if (!json_array_size(list)) {
        return SPAR_FAIL_EXPECTED(error, list, "a list of variants' names");
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = NULL;
        const spar_variant *variant = spar_json_string(json_array_get(list, i), &name, error)
                                          ? spar_variant_find(tournament, name, error)
                                          : NULL;
        if (!variant) {
            return false;
        }
        claim->applies[variant->number] = true;
    }
    return true;
}

static bool read_claim(spar_claim *claim, const json_t *source, const spar_scope *scope,
                       spar_tournament *tournament, json_t *taken, spar_error *error) {
    if (!spar_json_object(source, "name|check|variants", error)) {
        return false;
    }
    const char *name = NULL;
    if (!spar_json_string(json_object_get(source, "name"), &name, error) ||
        !spar_label_check(name, error) || !spar_name_claim(taken, name, error)) {
        return SPAR_FAIL_AT(error, "name");
    }
    claim->name = spar_need(spar_pool_copy(&tournament->pool, name));
    return (read_check(claim, json_object_get(source, "check"), scope, tournament, error) ||
            SPAR_FAIL_AT(error, "check")) &&
           (read_variants(claim, json_object_get(source, "variants"), tournament, error) ||
            SPAR_FAIL_AT(error, "variants"));
}

static bool read_list(spar_tournament *tournament, const json_t *list, bool has_two_runs,
                      spar_error *error) {
    tournament->claims = NULL;
    size_t count = json_array_size(list);
    if ((list && !json_is_array(list)) || count > SPAR_MAX_CLAIMS) {
        spar_json_mismatch(list, "a list of at most 1000 claims", error);
        return SPAR_FAIL_AT(error, "claims");
    }
    if (count * (size_t)tournament->variant_count > SPAR_MAX_JUDGEMENTS) {
        return SPAR_FAIL(error, "claims times variants is over the limit of %d",
                         SPAR_MAX_JUDGEMENTS);
    }
    if (!count) {
        return true;
    }
    spar_claims *claims = tournament->claims = spar_take(&tournament->pool, 1, sizeof *claims);
    claims->items = spar_take(&tournament->pool, count, sizeof(spar_claim));
    claims->count = (int)count;
    spar_scope scope = spar_names_init(&claims->names, tournament, &tournament->pool);
    scope.has_two_runs = has_two_runs;
    json_t *taken = spar_need(json_object());
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_claim(&claims->items[i], json_array_get(list, i), &scope, tournament, taken,
                        error) ||
             SPAR_FAIL_AT(error, "claims[%zu]", i);
    }
    json_decref(taken);
    spar_scope_free(&scope);
    return ok;
}

bool spar_claims_read(spar_tournament *tournament, const json_t *list, spar_error *error) {
    return read_list(tournament, list, false, error);
}

bool spar_claims_read_for_two(spar_tournament *tournament, const json_t *list, spar_error *error) {
    return read_list(tournament, list, true, error);
}

json_t *spar_claims_load(const char *path, spar_error *error) {
    json_t *file = spar_json_load(path, error);
    if (!spar_json_format(file, SPAR_CONFIG_FORMAT, error)) {
        spar_error_locate(error, "%s", path);
        json_decref(file);
        return NULL;
    }
    json_t *list = json_incref(json_is_object(file) ? json_object_get(file, "claims") : file);
    if (file && !list) {
        spar_error_set(error, "%s: expected a list of claims, or a file with \"claims\"", path);
    }
    json_decref(file);
    return list;
}

bool spar_claims_add_figure(spar_tournament *tournament, const json_t *entry, const char *key,
                            spar_error *error) {
    spar_claims *claims = spar_take(&tournament->pool, 1, sizeof *claims);
    claims->count = tournament->claims ? tournament->claims->count : 0;
    claims->items = spar_take(&tournament->pool, (size_t)claims->count + 1, sizeof(spar_claim));
    for (int i = 0; i < claims->count; i++) {
        claims->items[i] = tournament->claims->items[i];
    }
    tournament->claims = claims;
    spar_claim *figure = &claims->items[claims->count++];
    *figure = (spar_claim){"", .is_figure = true};
    spar_scope scope = spar_names_init(&claims->names, tournament, &tournament->pool);
    bool ok = (read_check(figure, json_object_get(entry, key), &scope, tournament, error) ||
               SPAR_FAIL_AT(error, "%s", key)) &&
              (read_variants(figure, json_object_get(entry, "variants"), tournament, error) ||
               SPAR_FAIL_AT(error, "variants"));
    spar_scope_free(&scope);
    return ok;
}
