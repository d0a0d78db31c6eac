/* Parses aggregates, such as mean(score where seat == 0), and delta. */
#include "core/expr/expr_parser.h"
#include "core/util/error.h"

const spar_expr *spar_parse_keep_source(parser *p, const spar_expr *expr, const char *start) {
    if (!expr || !p->scope->first_aggregate) {
        return expr;
    }
    const char *end = p->at;
    size_t length = (size_t)(end - start);
    while (length && strchr(" \t\r\n", start[length - 1])) {
        length--;
    }
    p->at = start;
    spar_expr named = *expr;
    named.source = take_bytes(p, length);
    p->at = end;
    return named.source ? node(p, named) : refuse(p, "out of memory");
}

static bool parse_share(parser *p, double *share) {
    const spar_expr *given = take(p, ",") ? spar_parse_expr(p, ANY) : NULL;
    *share = given && given->operation == CONSTANT && !given->is_text ? given->value.number : -1;
    return (*share >= 0 && *share <= 1) ||
           refuse(p, "expected a comma and a number from 0 to 1, as in quantile(ticks, 0.9)");
}

static bool parse_clauses(parser *p, spar_expr *call) {
    bool needs_share = call->aggregate == SPAR_QUANTILE;
    /* A quantile's share may stand before its `where` or after it. */
    if (needs_share && !peek(p, "where")) {
        needs_share = false;
        if (!parse_share(p, &call->value.number)) {
            return false;
        }
    }
    if (take(p, "where")) {
        call->right = numeric(p, spar_parse_expr(p, ANY));
        if (!call->right) {
            return false;
        }
    }
    if (needs_share && !parse_share(p, &call->value.number)) {
        return false;
    }
    if (take(p, "by")) {
        p->at += strspn(p->at, " \t\r\n");
        call->by = spar_is_name_char(*p->at) ? spar_parse_name(p) : refuse(p, "expected a column");
        if (!call->by || (call->by->operation != SLOT && !refuse(p, "expected a column"))) {
            return false;
        }
    }
    return take(p, ")") || refuse(p, "expected 'where', 'by' or ')'");
}

/* Which aggregate is called here, or -1. Its name and bracket are taken. */
static int take_aggregate(parser *p) {
    const char *start = p->at;
    char name[16] = "";
    size_t length = strspn(start, "abcdefghijklmnopqrstuvwxyz");
    memcpy(name, start, length < sizeof name ? length : 0);
    int kind = p->scope->first_aggregate ? spar_choice_find(SPAR_AGGREGATES, name) : -1;
    p->at += length;
    if (kind < 0 || !take(p, "(")) {
        p->at = start;
        return -1;
    }
    return kind;
}

static const spar_expr *parse_aggregate(parser *p, spar_aggregate kind, const char *start) {
    if (p->aggregates == SPAR_MAX_AGGREGATES) {
        return refuse(p, "more than the limit of 64 aggregates");
    }
    spar_expr call = {AGGREGATE, .slot = p->scope->first_aggregate + p->aggregates++,
                      .aggregate = kind};
    bool was_within = p->is_within;
    p->is_within = true;
    call.left = numeric(p, spar_parse_expr(p, ANY));
    bool ok = call.left && parse_clauses(p, &call);
    p->is_within = was_within;
    return ok ? spar_parse_keep_source(p, node(p, call), start) : NULL;
}

/* Without its bracket it is a name like any other, which a game may have. */
static bool take_delta(parser *p) {
    const char *start = p->at;
    bool found = p->scope->first_aggregate && take(p, "delta") && peek(p, "(");
    p->at = found ? p->at : start;
    return found;
}

static const spar_expr *parse_delta(parser *p) {
    if (!p->scope->has_two_runs) {
        return refuse(p, "delta needs two runs: use it with spar compare --claims");
    }
    if (p->is_within) {
        return refuse(p, "delta goes outermost, as in delta(mean(score))");
    }
    p->is_within = true;
    const spar_expr *inner = parse_group(p);
    p->is_within = false;
    return unary(p, DELTA, inner);
}

bool spar_parse_call(parser *p, const spar_expr **call) {
    if (take_delta(p)) {
        *call = parse_delta(p);
        return true;
    }
    const char *start = p->at;
    int kind = take_aggregate(p);
    *call = kind >= 0 ? parse_aggregate(p, (spar_aggregate)kind, start) : NULL;
    return kind >= 0;
}
