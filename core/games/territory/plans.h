/* What the plans share. A plan keeps nothing between steps: it reads the mover's view, and names
 * the one order that would help it most. */
#ifndef SPAR_TERRITORY_PLANS_H
#define SPAR_TERRITORY_PLANS_H

#include "territory.h"

typedef struct land_planner {
    const land_rules *r;
    const land_state *s;
    const land_side *side;
    int seat;
    int target; /* The plan's, or SPAR_ANY_TARGET. */
} land_planner;

/* An order's first two steps. With ACTION_DONE as its verb it is no order. */
typedef struct land_order {
    int tile;
    spar_action verb;
} land_order;

/* What stands on a seat's plots. */
typedef struct land_base {
    int owned;
    int free; /* Plots whose first rule is still to be set, and that the circuit can reach. */
    int projects;
    int producers;
    int towers;
    int spawners[PATH_TYPES]; /* The home base is not among them. */
    int army_rate;            /* What all of them spawn in a cycle, if supplied. */
    int scarcest;
    int shortfall; /* Of that resource, in percent of what one more producer would yield. */
} land_base;

static inline const land_tile *land_planned_tile(const land_planner *p, int at) {
    return land_tile_at(p->r, p->s, at);
}

/* NULL unless the planner owns it, since nothing else of a tile is in its view. */
static inline const land_tile *land_own_tile(const land_planner *p, int at) {
    const land_tile *tile = land_tile_at(p->r, p->s, at);
    return land_owns(tile, p->seat) ? tile : NULL;
}

static inline int land_gate(const land_planner *p) {
    return land_plot(p->r, p->seat, p->r->gate);
}

static inline int land_aim(const land_planner *p, int otherwise) {
    return p->target == SPAR_ANY_TARGET ? otherwise : p->target;
}

/* base.c */
land_base land_survey_base(const land_planner *p);
int land_circuit_onward(const land_planner *p, int at);
land_order land_plan_supply(const land_planner *p);
land_order land_plan_staff(const land_planner *p);
land_order land_plan_build(const land_planner *p, int duty);
land_order land_plan_produce(const land_planner *p);
land_order land_plan_raise(const land_planner *p);
land_order land_plan_raise_gate(const land_planner *p);
land_order land_plan_convert(const land_planner *p);
land_order land_plan_retire(const land_planner *p);
land_order land_plan_merge(const land_planner *p);
land_order land_plan_fortify(const land_planner *p);

/* campaign.c */
int land_nearest_rival(const land_planner *p);
int land_goal_of_attack(const land_planner *p);
int land_goal_of_raid(const land_planner *p);
int land_goal_of_defence(const land_planner *p);
int land_goal_of_muster(const land_planner *p);
int land_goal_of_expansion(const land_planner *p);
int land_goal_of_scout(const land_planner *p);
/* Where the army path being drawn from `at` should go next, given its nodes so far. */
int land_army_waypoint(const land_planner *p, const int *nodes, int size);
bool land_leads_toward(const land_planner *p, int at, int type, int goal, int *end);
/* Unless it is thorough, it minds only the home base and the main groups. */
land_order land_direct_army(const land_planner *p, bool is_thorough);
land_order land_plan_scout(const land_planner *p);

#endif
