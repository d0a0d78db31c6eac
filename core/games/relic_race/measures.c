/* The numbers that the game reports: features, metrics and derived values. */
#include "plans.h"

enum { NEAR = 3 };

typedef struct measure {
    const char *name;
    const char *help;
} measure;

/* relic_features and relic_metrics write their values in the order of these two lists. */
static const measure features[] = {
    {"turn", "The turn, from 1."},
    {"units", "The seat's living units."},
    {"relics_home", "Relics in its city."},
    {"rival_relics_home", "Relics in the other city."},
    {"carriers", "Its units that carry a relic."},
    {"rival_carriers", "The other seat's."},
    {"tracks", "How often it has tracked."},
    {"beacons", "Beacons that it has lit."},
    {"news", "How many claims, deliveries, drops and beacons there have been. Both seats hear."},
    {"since_delivery", "Turns since it last brought a relic home, or else since the start."},
    {"relics_located", "Loose relics whose hex it knows."},
    {"relics_sought", "Hidden relics whose hex it does not."},

    {"unit", "The number of the unit to be given an order. The rest are about that unit."},
    {"hp", "Its health."},
    {"wounds", "The health that it lacks."},
    {"move", "Its movement points when it carries nothing."},
    {"range", "How far it kills."},
    {"strikes", "Adjacent enemies that it strikes down after each order."},
    {"aura", "What it heals the allies near it."},
    {"carrying", "1 if it carries a relic."},
    {"on_blight", "1 if it stands in blight."},
    {"way_home", "Points from its hex to the city."},
    {"relic_steps", "Hexes to the nearest located relic. 99 if there is none."},
    {"fetch_lag", "About how many turns sooner another of its units could get that relic home."},
    {"rival_steps",
     "Hexes to the other seat's carrier, or else its unit last seen. 99 if unknown."},
    {"ford_steps", "Hexes to the nearest ford of the other seat's river. 99 if there is none."},
    {"enemies_near", "Enemies in sight within 3 hexes."},
    {"threat", "Enemies in sight that are near and fast enough to bite it this turn."},
    {0},
};

static const measure metrics[] = {
    {"relics_home", "Relics brought to its city."},
    {"relic_lead", "Those, less the other seat's."},
    {"claims", "Times that it picked a relic up."},
    {"units_lost", "Its units that died."},
    {"lost_first_third", "Those that died in the first third of the turns played."},
    {"lost_last_third", "Those that died in the last third."},
    {"allies", "Allies that the tower brought it."},
    {"beacons", "Beacons lit."},
    {"kills", "Enemies killed."},
    {"revenge_kills", "Those that had killed one of its units."},
    {"sealed", "Spawn points that it sealed."},
    {"tracks", "Bearings taken."},
    {"turns_blocked", "Walks that a unit of the other seat stopped, or forced into a detour."},
    {"target_switches", "Times that a unit was sent elsewhere before it had reached its goal."},
    {"turns_stuck",
     "Turns, from the third in a row, on which a unit with a relic to fetch or bring stood idle "
     "outside its city or paced between two hexes, with nobody beside it or about to bite it."},
    {"wounds", "Health lost."},
    {"healed", "Health regained."},
    {"turns_short", "For the loser, how many turns sooner it had to be to get most of the relics: "
                    "the turn limit if it has no units. Otherwise 0."},
    {"turns_margin", "The loser's turns_short: above 0 for the winner, and below for the loser."},
    {0},
};

static int64_t *seat_features(const relic_state *s, int seat, int64_t *values) {
    const relic_party *party = &s->parties[seat];
    *values++ = s->head.ticks;
    *values++ = relic_count(party->alive);
    *values++ = party->home;
    *values++ = s->parties[!seat].home;
    *values++ = relic_count(party->carriers);
    *values++ = relic_count(s->parties[!seat].carriers);
    *values++ = s->sides[seat].tallies[TALLY_TRACKS];
    *values++ = party->beacons;
    *values++ = s->news;
    *values++ = s->head.ticks - party->home_turn;
    return values;
}

static int steps_or_unknown(const relic_actor *me, int hex) {
    return hex == NOWHERE ? UNKNOWN : relic_steps_to(me, hex);
}

static int steps_to_ford(const relic_actor *me) {
    int least = UNKNOWN;
    for (int ford = 0; ford < me->r->fords; ford++) {
        least = relic_min(least, relic_steps_to(me, me->s->map.fords[!me->seat][ford]));
    }
    return least;
}

/* A step of the way out is reckoned at a point and a half, and the free step makes the slowest
 * carrier about that fast too. */
static int turns_to_bring(const relic_actor *me, int unit, int hex) {
    const relic_state *s = me->s;
    int move = relic_kind_of(me->r, s, me->seat, unit)->move;
    int from = s->sides[me->seat].units[unit].hex;
    int home = s->map.home[me->seat][hex];
    int out = relic_carries(s, me->seat, unit) ? s->map.home[me->seat][from] + home
                                               : 3 * relic_steps(me->r, from, hex) / 2;
    return out / move + 2 * home / relic_max(3, 2 * (move - me->r->carry_cost));
}

static int fetch_lag(const relic_actor *me, int hex) {
    int own = turns_to_bring(me, me->unit, hex);
    int least = own;
    for (unsigned left = me->s->parties[me->seat].alive & ~(1U << me->unit); left;) {
        least = relic_min(least, turns_to_bring(me, relic_pop(&left), hex));
    }
    return own - least;
}

void relic_features(const void *data, const spar_state *view, int seat, int64_t *values) {
    relic_actor me = relic_actor_of(data, view, seat);
    const relic_state *s = me.s;
    int located = 0;
    int sought = 0;
    int nearest = NOWHERE;
    for (int relic = 0; relic < me.r->relics; relic++) {
        int hex = relic_located(s, seat, relic);
        located += hex != NOWHERE;
        sought += relic_is_sought(s, seat, relic);
        nearest = hex != NOWHERE && steps_or_unknown(&me, hex) < steps_or_unknown(&me, nearest)
                      ? hex
                      : nearest;
    }
    values = seat_features(s, seat, values);
    *values++ = located;
    *values++ = sought;

    const relic_kind *kind = relic_kind_of(me.r, s, seat, me.unit);
    int hp = s->sides[seat].units[me.unit].hp;
    int enemies = relic_enemies_near(&me, me.hex, NEAR);
    *values++ = me.unit;
    *values++ = hp;
    *values++ = kind->hp - hp;
    *values++ = kind->move;
    *values++ = kind->range;
    *values++ = kind->strikes;
    *values++ = kind->aura;
    *values++ = relic_carries(s, seat, me.unit);
    *values++ = relic_has(&s->sides[seat].blight, me.hex);
    *values++ = s->map.home[seat][me.hex];
    *values++ = steps_or_unknown(&me, nearest);
    *values++ = nearest == NOWHERE ? 0 : fetch_lag(&me, nearest);
    *values++ = steps_or_unknown(&me, relic_foe_hex(&me));
    *values++ = steps_to_ford(&me);
    *values++ = enemies;
    *values = enemies ? relic_threat_at(&me, me.hex) : 0;
}

/* Units lost from turn `first` to turn `last`. */
static int lost_between(const relic_party *party, int first, int last) {
    int lost = 0;
    for (int unit = 0; unit < party->count; unit++) {
        lost += party->lost_turn[unit] >= first && party->lost_turn[unit] <= last;
    }
    return lost;
}

void relic_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const relic_state *s = (const relic_state *)state;
    const relic_party *party = &s->parties[seat];
    int turns = state->ticks;
    *values++ = party->home;
    *values++ = party->home - s->parties[!seat].home;
    *values++ = party->claims;
    *values++ = lost_between(party, 1, turns);
    *values++ = lost_between(party, 1, turns / 3);
    *values++ = lost_between(party, turns - turns / 3 + 1, turns);
    *values++ = party->allies;
    *values++ = party->beacons;
    for (int tally = 0; tally < TALLIES; tally++) {
        *values++ = s->sides[seat].tallies[tally];
    }
    int winner = spar_state_is_over(state) ? relic_leader(s) : SPAR_NOBODY;
    int lacked = winner == SPAR_NOBODY ? 0 : relic_turns_short(data, s, !winner);
    *values++ = winner == seat ? 0 : lacked;
    *values = winner == seat ? lacked : -lacked;
}

void relic_declare_measures(const relic_rules *r, spar_setup *setup) {
    for (const measure *feature = features; feature->name; feature++) {
        spar_setup_feature(setup, feature->name, feature->help);
    }
    for (const measure *metric = metrics; metric->name; metric++) {
        spar_setup_metric(setup, metric->name, metric->help);
    }
    spar_setup_role(setup, "lead", "relic_lead");
    spar_setup_role(setup, "margin", "turns_margin");
    int steps = 0;
    for (int roll = 1; roll <= 6; roll++) {
        steps += relic_speed_of_roll(roll);
    }
    spar_setup_derived(setup, "mean_enemy_speed", steps, 6, "An enemy's steps a turn, on average.");
    spar_setup_derived(setup, "hexes", r->hexes, 1, "The size of the map.");
}
