#include "tournaments/analysis/claim_row.h"

#include <math.h>

/* A claim that asks about faults sees more of them than a column's own validity allows. */
static spar_validity validity_in(const spar_names *names, const spar_claim *claim, int aggregate,
                                 int slot) {
    bool asks = claim->asks_about_faults[aggregate];
    if (slot >= names->first_setting || (asks && slot == SPAR_COLUMN_OUTCOME)) {
        return SPAR_VALID_ALWAYS;
    }
    if (slot < SPAR_FIXED_COLUMNS && spar_columns[slot].validity != SPAR_VALID_SOUND) {
        return spar_columns[slot].validity;
    }
    if (asks) {
        /* How far a match got before its fault says nothing of how it would have ended. */
        return names->is_metric[slot] ? SPAR_VALID_FINISHED : SPAR_VALID_ALWAYS;
    }
    /* Only an estimate would favour a seat if it had just some of a line-up's rotations. */
    bool is_estimate = SPAR_ESTIMATED >> claim->aggregates[aggregate]->aggregate & 1;
    return is_estimate ? SPAR_VALID_SOUND : SPAR_VALID_FINISHED;
}

bool spar_claim_row_hides(const spar_claim_row *row, const spar_claim *claim, int aggregate,
                          int slot) {
    return !spar_claim_row_shows(row, validity_in(row->names, claim, aggregate, slot));
}

typedef struct evaluation {
    const spar_claim_row *row;
    const spar_claim *claim;
    int aggregate;
    bool is_hidden;
} evaluation;

static bool meets_hidden(evaluation *job, const spar_expr *expr) {
    bool is_hidden = !spar_claim_row_shows(job->row, SPAR_VALID_SOUND) && expr->operation == SLOT &&
                     spar_claim_row_hides(job->row, job->claim, job->aggregate, expr->slot);
    job->is_hidden |= is_hidden;
    return is_hidden;
}

static double value_of(evaluation *job, const spar_expr *expr);

/* A left side that settles it spares the right. One that a fault hides may be settled by the right,
 * as in Kleene's logic. */
static double value_of_logic(evaluation *job, const spar_expr *expr) {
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
static double value_of(evaluation *job, const spar_expr *expr) {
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
    evaluation job = {row, claim, aggregate, false};
    double value = value_of(&job, expr);
    *is_hidden |= job.is_hidden && !isfinite(value);
    return value;
}
