#include "core/expr_tree.h"

#include "core/error.h"
#include "core/json.h"
#include "core/text.h"

typedef enum level { ANY = 1, CONJUNCTION, NEGATION, COMPARISON, SUM, PRODUCT, SIGN } level;

static const struct infix {
    const char *text;
    operation operation;
    level level;
} infixes[] = {
    {"or", OR, ANY},
    {"and", AND, CONJUNCTION},
    {"==", EQUAL, COMPARISON},
    {"!=", UNEQUAL, COMPARISON},
    {"<=", AT_MOST, COMPARISON},
    {">=", AT_LEAST, COMPARISON},
    {"<", LESS, COMPARISON},
    {">", MORE, COMPARISON},
    {"+", ADD, SUM},
    {"-", SUBTRACT, SUM},
    {"*", MULTIPLY, PRODUCT},
    {"/", DIVIDE, PRODUCT},
};

typedef struct parser {
    const char *at;
    const spar_scope *scope;
    spar_pool *pool;
    spar_error *error;
    int depth;
    int aggregates;
    bool is_within; /* An aggregate or a delta. */
} parser;

static const spar_expr *refuse(parser *p, const char *message) {
    spar_error_set(p->error, "%s", message);
    return NULL;
}

static spar_expr *node(parser *p, spar_expr value) {
    spar_expr *expr = spar_pool_alloc(p->pool, 1, sizeof *expr);
    if (!expr) {
        refuse(p, "out of memory");
        return NULL;
    }
    *expr = value;
    return expr;
}

static bool peek(parser *p, const char *token) {
    p->at += strspn(p->at, " \t\r\n");
    return spar_string_starts(p->at, token) &&
           !(spar_is_name_char(*token) && spar_is_name_char(p->at[strlen(token)]));
}

static bool take(parser *p, const char *token) {
    bool found = peek(p, token);
    p->at += found ? strlen(token) : 0;
    return found;
}

static char *take_bytes(parser *p, size_t length) {
    char *copy = spar_pool_alloc(p->pool, length + 1, 1);
    if (copy) {
        memcpy(copy, p->at, length);
        p->at += length;
    }
    return copy;
}

static const spar_expr *text_constant(parser *p, const char *text, const char *choices) {
    return text ? node(p, (spar_expr){CONSTANT, true, .value.text = text, .choices = choices})
                : refuse(p, "out of memory");
}

static const spar_expr *parse_text(parser *p) {
    const char *close = strchr(p->at + 1, '\'');
    if (!close) {
        return refuse(p, "this quote is never closed");
    }
    p->at++;
    const char *text = take_bytes(p, (size_t)(close - p->at));
    p->at = close + 1;
    return text_constant(p, text, NULL);
}

static const spar_expr *refuse_name(parser *p, const char *name) {
    spar_nearest nearest = {.wanted = name};
    const char *valid;
    json_t *unused;
    json_object_foreach(p->scope->names, valid, unused) {
        spar_nearest_offer(&nearest, valid);
    }
    spar_error_unknown(p->error, "name", &nearest);
    /* Word processors put these in, and they pass for letters. */
    if (strstr(name, "\xe2\x80\x98") || strstr(name, "\xe2\x80\x99")) {
        refuse(p, "text goes in straight 'single quotes'");
    } else if (strstr(name, "\xc2\xa0")) {
        refuse(p, "there is a non-breaking space here, so type a plain one");
    }
    p->at -= strlen(name);
    return NULL;
}

static const spar_expr *parse_name(parser *p) {
    size_t length = 0;
    while (spar_is_name_char(p->at[length]) || p->at[length] == '.') {
        length++;
    }
    const char *name = take_bytes(p, length);
    if (!name) {
        return refuse(p, "out of memory");
    }
    const json_t *binding = json_object_get(p->scope->names, name);
    if (!binding) {
        return refuse_name(p, name);
    }
    const char *choices = json_string_value(json_object_get(binding, "choices"));
    const json_t *value = json_object_get(binding, "value");
    if (!value) {
        return node(p,
                    (spar_expr){SLOT, json_object_get(binding, "is_text") != NULL,
                                (int)spar_json_get_integer(binding, "slot"), .choices = choices});
    }
    if (json_is_string(value)) {
        return text_constant(p, spar_pool_copy(p->pool, json_string_value(value)), choices);
    }
    double number = json_is_true(value) ? 1 : json_number_value(value);
    return node(p, (spar_expr){CONSTANT, .value.number = number});
}

static const spar_expr *parse(parser *p, level lowest);

static const spar_expr *parse_group(parser *p) {
    if (!take(p, "(")) {
        return refuse(p, "expected '('");
    }
    const spar_expr *inner = parse(p, ANY);
    return !inner || take(p, ")") ? inner : refuse(p, "expected ')'");
}

static const spar_expr *numeric(parser *p, const spar_expr *operand) {
    return operand && operand->is_text ? refuse(p, "expected a number, found text") : operand;
}

static const spar_expr *unary(parser *p, operation op, const spar_expr *operand) {
    return numeric(p, operand) ? node(p, (spar_expr){op, .left = operand}) : NULL;
}

/* Keeps the text from `start` to here, for reports on claims. */
static const spar_expr *with_source(parser *p, const spar_expr *expr, const char *start) {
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
    const spar_expr *given = take(p, ",") ? parse(p, ANY) : NULL;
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
        call->right = numeric(p, parse(p, ANY));
        if (!call->right) {
            return false;
        }
    }
    if (needs_share && !parse_share(p, &call->value.number)) {
        return false;
    }
    if (take(p, "by")) {
        p->at += strspn(p->at, " \t\r\n");
        call->by = spar_is_name_char(*p->at) ? parse_name(p) : refuse(p, "expected a column");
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
    call.left = numeric(p, parse(p, ANY));
    bool ok = call.left && parse_clauses(p, &call);
    p->is_within = was_within;
    return ok ? with_source(p, node(p, call), start) : NULL;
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

static const spar_expr *parse_operand(parser *p) {
    if (take(p, "not")) {
        return unary(p, NOT, parse(p, NEGATION));
    }
    if (take(p, "-")) {
        return unary(p, NEGATE, parse(p, SIGN));
    }
    if (take(p, "abs")) {
        return unary(p, ABS, parse_group(p));
    }
    if (take_delta(p)) {
        return parse_delta(p);
    }
    const char *start = p->at;
    int kind = take_aggregate(p);
    if (kind >= 0) {
        return parse_aggregate(p, (spar_aggregate)kind, start);
    }
    if (*p->at == '(') {
        return parse_group(p);
    }
    if (*p->at == '\'') {
        return parse_text(p);
    }
    if ((*p->at >= '0' && *p->at <= '9') || *p->at == '.') {
        double number = 0;
        const char *end = spar_number_read(p->at, &number);
        if (!end || spar_is_name_char(*end) || *end == '.') {
            return refuse(p, "this is not a valid number");
        }
        p->at = end;
        return node(p, (spar_expr){CONSTANT, .value.number = number});
    }
    if (spar_is_name_char(*p->at)) {
        return parse_name(p);
    }
    return refuse(p, *p->at == '"' ? "text goes in 'single quotes'"
                                   : "expected a number, a name, 'text' or '('");
}

static bool can_equal(parser *p, const spar_expr *named, const spar_expr *other) {
    return !named->choices || other->operation != CONSTANT || other->choices ||
           spar_choice_expect(named->choices, other->value.text, "value", p->error) >= 0;
}

static const spar_expr *binary(parser *p, operation op, const spar_expr *left,
                               const spar_expr *right) {
    if (left->is_text || right->is_text) {
        if ((op != EQUAL && op != UNEQUAL) || left->is_text != right->is_text) {
            return refuse(p, "text can only be compared with text, by == or !=");
        }
        if (!can_equal(p, left, right) || !can_equal(p, right, left)) {
            return NULL;
        }
    }
    return node(p, (spar_expr){op, .left = left, .right = right});
}

static const struct infix *peek_infix(parser *p) {
    for (int i = 0; i < SPAR_COUNT(infixes); i++) {
        if (peek(p, infixes[i].text)) {
            return &infixes[i];
        }
    }
    return NULL;
}

static const spar_expr *parse(parser *p, level lowest) {
    if (++p->depth > SPAR_MAX_EXPR_DEPTH) {
        return refuse(p, "nested deeper than the limit of 64 levels");
    }
    const char *start = p->at + strspn(p->at, " \t\r\n");
    const spar_expr *left = parse_operand(p);
    level previous = SIGN;
    for (const struct infix *op; left && (op = peek_infix(p)) && op->level >= lowest;) {
        if (op->level == COMPARISON && previous == COMPARISON) {
            return refuse(p, "comparisons do not chain; join them with 'and'");
        }
        previous = op->level;
        p->at += strlen(op->text);
        const spar_expr *right = parse(p, op->level + 1);
        left = right ? binary(p, op->operation, left, right) : NULL;
        left = op->level == COMPARISON ? with_source(p, left, start) : left;
    }
    p->depth--;
    return left;
}

static const char *advice(char stray) {
    switch (stray) {
    case '=':
        return "expected an operator; compare with ==";
    case '&':
    case '|':
        return "expected an operator; write 'and' or 'or'";
    default:
        return "expected an operator or the end";
    }
}

/* In characters, as an editor counts. */
static int column_of(const char *source, const char *at) {
    int column = 1;
    for (; source < at; source++) {
        column += (*source & 0xc0) != 0x80;
    }
    return column;
}

const spar_expr *spar_expr_compile(const char *source, const spar_scope *scope, spar_pool *pool,
                                   spar_error *error) {
    parser p = {source, scope, pool, .error = error};
    if (scope->failed) {
        return refuse(&p, "out of memory");
    }
    if (strlen(source) > SPAR_MAX_EXPR_BYTES) {
        return refuse(&p, "the expression is longer than the limit of 4096 bytes");
    }
    const spar_expr *expr = parse(&p, ANY);
    if (expr && *p.at) {
        expr = refuse(&p, advice(*p.at));
    } else if (expr && expr->is_text) {
        expr = refuse(&p, "expected a condition or a number, found text");
    }
    if (!expr) {
        spar_error_locate(error, "column %d of \"%.200s\"", column_of(source, p.at), source);
    }
    return expr;
}
