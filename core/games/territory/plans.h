/* What the plans share. A plan keeps nothing between steps: it reads the mover's view, and names
 * the one order that would help it most. */
#ifndef SPAR_TERRITORY_PLANS_H
#define SPAR_TERRITORY_PLANS_H

#include "territory.h"

typedef struct territory_planner {
    const territory_rules *r;
    const territory_state *s;
    const territory_side *side;
    int seat;
    int target; /* The plan's, or SPAR_ANY_TARGET. */
} territory_planner;

/* An order's first two steps. With ACTION_DONE as its verb it is no order. */
typedef struct territory_order {
    int tile;
    spar_action verb;
} territory_order;

/* What stands on a seat's plots. */
typedef struct territory_base {
    int owned;
    int free; /* Plots whose first rule is still to be set, and that the circuit can reach. */
    int projects;
    int producers;
    int towers;
    int spawners[PATH_TYPES]; /* The home base is not among them. */
    int army_rate;            /* What all of them spawn in a cycle, if supplied. */
    int scarcest;
    int shortfall; /* Of that resource, in percent of what one more producer would yield. */
} territory_base;

static inline const territory_tile *territory_planned_tile(const territory_planner *p, int at) {
    return territory_tile_at(p->r, p->s, at);
}

/* NULL unless the planner owns it, since nothing else of a tile is in its view. */
static inline const territory_tile *territory_own_tile(const territory_planner *p, int at) {
    const territory_tile *tile = territory_tile_at(p->r, p->s, at);
    return territory_owns(tile, p->seat) ? tile : NULL;
}

static inline int territory_gate(const territory_planner *p) {
    return territory_plot(p->r, p->seat, p->r->gate);
}

static inline int territory_aim(const territory_planner *p, int otherwise) {
    return p->target == SPAR_ANY_TARGET ? otherwise : p->target;
}

/* base.c */
territory_base territory_survey_base(const territory_planner *p);
int territory_circuit_onward(const territory_planner *p, int at);
territory_order territory_plan_supply(const territory_planner *p);
territory_order territory_plan_staff(const territory_planner *p);
territory_order territory_plan_build(const territory_planner *p, int duty);
territory_order territory_plan_produce(const territory_planner *p);
territory_order territory_plan_raise(const territory_planner *p);
territory_order territory_plan_raise_gate(const territory_planner *p);
territory_order territory_plan_convert(const territory_planner *p);
territory_order territory_plan_retire(const territory_planner *p);
territory_order territory_plan_merge(const territory_planner *p);
territory_order territory_plan_merge_other(const territory_planner *p);
territory_order territory_plan_home(const territory_planner *p);
territory_order territory_plan_cancel(const territory_planner *p);
territory_order territory_plan_outpost(const territory_planner *p);
territory_order territory_plan_improve(const territory_planner *p);
territory_order territory_plan_fortify(const territory_planner *p);

/* campaign.c */
int territory_nearest_rival(const territory_planner *p);
int territory_goal_of_attack(const territory_planner *p);
int territory_goal_of_raid(const territory_planner *p);
int territory_goal_of_defence(const territory_planner *p);
int territory_goal_of_muster(const territory_planner *p);
int territory_goal_of_expansion(const territory_planner *p);
int territory_goal_of_scout(const territory_planner *p);
/* Where the army path being drawn from `at` should go next, given its nodes so far. */
int territory_army_waypoint(const territory_planner *p, const int *nodes, int size);
bool territory_leads_toward(const territory_planner *p, int at, int type, int goal, int *end);
/* Unless it is thorough, it minds only the home base and the main groups. */
territory_order territory_direct_army(const territory_planner *p, bool is_thorough);
territory_order territory_plan_fork(const territory_planner *p);
/* The steps left for the part of a fork that is being drawn, in a tree that has `size` so far. */
int territory_fork_room(const territory_planner *p, int size);
territory_order territory_plan_scout(const territory_planner *p);

#endif
