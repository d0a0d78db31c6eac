#include "tournaments/analysis/claim_row.h"

#include <math.h>

bool spar_claim_row_hides(const spar_claim_row *row, const spar_claim *claim, int aggregate,
                          int slot) {
    if (row->is_sound || slot < SPAR_SLOT_OUTCOME || slot >= row->names->first_setting) {
        return false;
    }
    bool asks = claim->asks_about_faults[aggregate];
    switch (slot) {
    case SPAR_SLOT_STATUS:
    case SPAR_SLOT_END:
        return false;
    case SPAR_SLOT_OUTCOME:
        return !row->has_result && !asks;
    case SPAR_SLOT_SCORE:
    case SPAR_SLOT_RANK:
        return !row->has_result;
    default:
        break;
    }
    if (row->is_finished) {
        /* An estimate from only some of a line-up's rotations would favour a seat. */
        return !asks && (SPAR_ESTIMATED >> claim->aggregates[aggregate]->aggregate & 1);
    }
    /* How far a match got before its fault says nothing of how it would have ended. */
    return !asks || row->names->is_metric[slot];
}

typedef struct reading {
    const spar_claim_row *row;
    const spar_claim *claim;
    int aggregate;
    bool is_hidden;
} reading;

static bool meets_hidden(reading *job, const spar_expr *expr) {
    bool is_hidden = !job->row->is_sound && expr->operation == SLOT &&
                     spar_claim_row_hides(job->row, job->claim, job->aggregate, expr->slot);
    job->is_hidden |= is_hidden;
    return is_hidden;
}

static double value_of(reading *job, const spar_expr *expr);

/* A left side that settles it spares the right. One that a fault hides may be settled by the right,
 * as in Kleene's logic. */
static double value_of_logic(reading *job, const spar_expr *expr) {
    bool settling = expr->operation == OR;
    double left = value_of(job, expr->left);
    if (isfinite(left) && (left != 0) == settling) {
        return settling;
    }
    if (!isfinite(left) && !job->is_hidden) {
        return NAN;
    }
    double right = value_of(job, expr->right);
    if (isfinite(right) && (isfinite(left) || (right != 0) == settling)) {
        return right != 0;
    }
    return NAN;
}

/* A metric that this variant lacks, or a division by zero, leaves the whole without a value. */
static double value_of(reading *job, const spar_expr *expr) {
    if (expr->operation <= AGGREGATE) {
        return meets_hidden(job, expr) ? NAN : spar_expr_value(expr, job->row->slots);
    }
    if (expr->left->is_text) {
        bool is_hidden = meets_hidden(job, expr->left) || meets_hidden(job, expr->right);
        return is_hidden ? NAN : spar_expr_value(expr, job->row->slots);
    }
    if (expr->operation == AND || expr->operation == OR) {
        return value_of_logic(job, expr);
    }
    double left = value_of(job, expr->left);
    if (!isfinite(left)) {
        return NAN;
    }
    if (expr->operation == NOT) {
        return left == 0;
    }
    if (!expr->right) {
        return expr->operation == ABS ? fabs(left) : -left;
    }
    double right = value_of(job, expr->right);
    return isfinite(right) ? spar_expr_combine(expr->operation, left, right) : NAN;
}

double spar_claim_row_value(const spar_claim_row *row, const spar_claim *claim, int aggregate,
                            const spar_expr *expr, bool *is_hidden) {
    reading job = {row, claim, aggregate, false};
    double value = value_of(&job, expr);
    *is_hidden |= job.is_hidden && !isfinite(value);
    return value;
}
