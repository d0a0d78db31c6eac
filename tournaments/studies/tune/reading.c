#include "tournaments/studies/tune/reading.h"

#include <math.h>

#include "tournaments/analysis/interval_propagation.h"

/* In half-widths of its interval, how far inside its line a claim should be. */
#define ROOM 1.5
/* The least that a plain failure costs: more than missing a target by far. */
#define BROKEN 6.0

typedef struct claim_at_hand {
    const spar_case *self;
    double share;    /* Of the full number of seeds. */
    double optimism; /* In half-widths. */
} claim_at_hand;

double spar_estimate_half_width(spar_estimate estimate) {
    double below = estimate.value - estimate.low;
    double above = estimate.high - estimate.value;
    return fmax(isfinite(below) ? below : 0, isfinite(above) ? above : 0);
}

static spar_estimate estimate(const claim_at_hand *job, const spar_expr *expr) {
    return spar_case_estimate(job->self, expr, SPAR_Z95);
}

/* A verdict is a cliff, and a search needs a slope: how far is the comparison from `wanted`? */
static double comparison_violation(const claim_at_hand *job, const spar_expr *expr, bool wanted) {
    spar_estimate gap =
        estimate(job, &(spar_expr){SUBTRACT, .left = expr->left, .right = expr->right});
    if (!isfinite(gap.value)) {
        return 2 * BROKEN;
    }
    bool is_met = (spar_expr_combine(expr->operation, gap.value, 0) != 0) == wanted;
    double half_width = spar_estimate_half_width(gap);
    if (half_width == 0) {
        double size =
            fabs(estimate(job, expr->left).value) + fabs(estimate(job, expr->right).value);
        return is_met ? 0 : BROKEN + (size > 0 ? fabs(gap.value) / size : 0);
    }
    double slack = (is_met ? 1 : -1) * fabs(gap.value) / half_width;
    double room = (slack + job->optimism * sqrt(1 - job->share)) / sqrt(job->share);
    return 0.4 * fmin(ROOM, fmax(0, ROOM - room)) + 4 * log1p(fmax(0, -room));
}

/* The share of rows that speak against an `all` that should hold, or an `any` that should not. */
static double share_against(const claim_at_hand *job, const spar_expr *expr, bool wanted) {
    if (expr->operation != AGGREGATE) {
        return 1;
    }
    const spar_series *series = &job->self->series[spar_case_number(job->self, expr)];
    double share = series->count > 0 ? series->nonzero / series->count : !wanted;
    return wanted ? 1 - share : share;
}

static double violation_of(const claim_at_hand *job, const spar_expr *expr, bool wanted) {
    if (expr->operation == NOT) {
        return violation_of(job, expr->left, !wanted);
    }
    if (expr->operation == AND || expr->operation == OR) {
        double left = violation_of(job, expr->left, wanted);
        double right = violation_of(job, expr->right, wanted);
        return (expr->operation == AND) == wanted ? left + right : fmin(left, right);
    }
    if (spar_expr_compares(expr) && !expr->left->is_text) {
        return comparison_violation(job, expr, wanted);
    }
    double truth = estimate(job, expr).value;
    return !isnan(truth) && (truth != 0) == wanted ? 0 : BROKEN + share_against(job, expr, wanted);
}

spar_reading spar_reading_take(const spar_results *results, int64_t full_seeds) {
    spar_reading reading = {results->tally.seeds, .keeps_claims = true,
                            .is_spoilt = results->fault_policy.counts[SPAR_FAULTY_GAME] > 0};
    double share = fmin(1, (double)reading.seeds / (double)full_seeds);
    for (int i = 0, figures = 0; i < results->evidence.count; i++) {
        const spar_case *self = &results->evidence.cases[i];
        reading.is_spoilt |= spar_case_is_spoilt(self);
        if (self->claim->is_figure) {
            reading.figures[figures++] = spar_case_estimate(self, self->claim->check, SPAR_Z95);
            continue;
        }
        reading.keeps_claims &= spar_case_propagate(self, SPAR_Z95).range.high > 0;
        for (int optimism = 0; optimism < SPAR_OPTIMISMS; optimism++) {
            reading.violation[optimism] += violation_of(
                &(claim_at_hand){self, share, optimism / 2.0}, self->claim->check, true);
        }
    }
    return reading;
}
