/* What the two halves of the parser share: expr.c, and expr_claims.c for claims. */
#ifndef SPAR_CORE_EXPR_PARSER_H
#define SPAR_CORE_EXPR_PARSER_H

#include "core/expr/expr_tree.h"
#include "core/util/text.h"

typedef enum level { ANY = 1, CONJUNCTION, NEGATION, COMPARISON, SUM, PRODUCT, SIGN } level;

typedef struct parser {
    const char *at;
    const spar_scope *scope;
    spar_arena *arena;
    spar_error *error;
    int depth;
    int aggregates;
    bool is_within; /* An aggregate or a delta. */
} parser;

/* Each of these returns NULL after an error. */

/* As far as operators of the level `lowest` or above reach. */
const spar_expr *spar_parse_expr(parser *p, level lowest);
const spar_expr *spar_parse_name(parser *p);

/* Whether an aggregate or a delta stands here. If so it is taken, and `call` is set. */
bool spar_parse_call(parser *p, const spar_expr **call);

/* Keeps the text from `start` to here, for reports on claims. */
const spar_expr *spar_parse_keep_source(parser *p, const spar_expr *expr, const char *start);

static inline const spar_expr *refuse(parser *p, const char *message) {
    spar_error_set(p->error, "%s", message);
    return NULL;
}

static inline spar_expr *node(parser *p, spar_expr value) {
    spar_expr *expr = spar_arena_alloc(p->arena, 1, sizeof *expr);
    if (!expr) {
        refuse(p, "out of memory");
        return NULL;
    }
    *expr = value;
    return expr;
}

static inline bool peek(parser *p, const char *token) {
    p->at += strspn(p->at, " \t\r\n");
    return spar_string_starts(p->at, token) &&
           !(spar_is_name_char(*token) && spar_is_name_char(p->at[strlen(token)]));
}

static inline bool take(parser *p, const char *token) {
    bool found = peek(p, token);
    p->at += found ? strlen(token) : 0;
    return found;
}

static inline char *take_bytes(parser *p, size_t length) {
    char *copy = spar_arena_alloc(p->arena, length + 1, 1);
    if (copy) {
        memcpy(copy, p->at, length);
        p->at += length;
    }
    return copy;
}

static inline const spar_expr *parse_group(parser *p) {
    if (!take(p, "(")) {
        return refuse(p, "expected '('");
    }
    const spar_expr *inner = spar_parse_expr(p, ANY);
    return !inner || take(p, ")") ? inner : refuse(p, "expected ')'");
}

static inline const spar_expr *numeric(parser *p, const spar_expr *operand) {
    return operand && operand->is_text ? refuse(p, "expected a number, found text") : operand;
}

static inline const spar_expr *unary(parser *p, operation op, const spar_expr *operand) {
    return numeric(p, operand) ? node(p, (spar_expr){op, .left = operand}) : NULL;
}

#endif
