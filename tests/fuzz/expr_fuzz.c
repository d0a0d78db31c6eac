/* An expression keeps its value inside brackets, and "not" turns its truth. */
#include <math.h>

#include "core/expr/expr.h"
#include "tests/fuzz/fuzz.h"

static const spar_value slots[] = {{.number = 7}, {.text = "won"}};

static const spar_scope *scope(void) {
    static spar_scope names;
    if (!names.names) {
        names = spar_scope_new(fuzz_tournament()->variants[0].rules);
        spar_scope_number(&names, "", "gold", 0);
        spar_scope_text(&names, "end", 1, "won|lost");
    }
    return &names;
}

/* NULL only if the wrapping takes it past a limit. */
static const spar_expr *wrap(const char *before, const char *source, spar_arena *arena) {
    spar_text text = {0};
    spar_error error;
    spar_text_add(&text, "%s(%s)", before, source);
    const spar_expr *expr = spar_expr_compile(text.data, scope(), arena, &error);
    MUST(expr || strstr(error.message, "the limit"));
    spar_text_free(&text);
    return expr;
}

bool fuzz_one(const spar_text *input) {
    spar_arena arena = {0};
    spar_error error = {""};
    const spar_expr *expr = spar_expr_compile(input->data, scope(), &arena, &error);
    if (expr) {
        double value = spar_expr_value(expr, slots);
        const spar_expr *same = wrap("", input->data, &arena);
        const spar_expr *opposite = wrap("not ", input->data, &arena);
        MUST(!same || isnan(value) || spar_expr_value(same, slots) == value);
        MUST(!opposite || spar_expr_holds(opposite, slots) != spar_expr_holds(expr, slots));
    }
    spar_arena_free(&arena);
    return expr || fuzz_refused(&error);
}
