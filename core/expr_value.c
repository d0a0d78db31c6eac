#include <math.h>

#include "core/expr_tree.h"

/* Text comes only from constants and slots. */
static spar_value leaf(const spar_expr *expr, const spar_value *slots) {
    return expr->operation == CONSTANT ? expr->value : slots[expr->slot];
}

static double operand(const spar_expr *expr, const spar_value *slots) {
    return expr->operation <= AGGREGATE ? leaf(expr, slots).number : spar_expr_value(expr, slots);
}

double spar_expr_combine(operation op, double a, double b) {
    switch (op) {
    case EQUAL:
        return a == b;
    case UNEQUAL:
        return a != b;
    case AT_MOST:
        return a <= b;
    case AT_LEAST:
        return a >= b;
    case LESS:
        return a < b;
    case MORE:
        return a > b;
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    default:
        return a / b;
    }
}

double spar_expr_value(const spar_expr *expr, const spar_value *slots) {
    switch (expr->operation) {
    case CONSTANT:
    case SLOT:
    case AGGREGATE:
        return leaf(expr, slots).number;
    case NEGATE:
        return -operand(expr->left, slots);
    case ABS:
        return fabs(operand(expr->left, slots));
    case NOT:
        return !spar_expr_holds(expr->left, slots);
    case OR:
        return spar_expr_holds(expr->left, slots) || spar_expr_holds(expr->right, slots);
    case AND:
        return spar_expr_holds(expr->left, slots) && spar_expr_holds(expr->right, slots);
    default:
        break;
    }
    if (expr->left->is_text) {
        int order = strcmp(leaf(expr->left, slots).text, leaf(expr->right, slots).text);
        return spar_expr_combine(expr->operation, order, 0);
    }
    return spar_expr_combine(expr->operation, operand(expr->left, slots),
                             operand(expr->right, slots));
}

bool spar_expr_holds(const spar_expr *expr, const spar_value *slots) {
    return fabs(spar_expr_value(expr, slots)) > 0;
}
