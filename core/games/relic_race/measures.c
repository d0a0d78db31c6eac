/* The numbers that the game reports: features, metrics and derived values. */
#include "plans.h"

enum { NEAR = 3 };

#define FEATURES(X)                                                                                \
    X("turn", s->head.ticks, "The turn, from 1.")                                                  \
    X("units", spar_bits_count(party->alive), "The seat's living units.")                          \
    X("relics_home", party->home, "Relics in its city.")                                           \
    X("rival_relics_home", s->parties[!seat].home, "Relics in the other city.")                    \
    X("carriers", spar_bits_count(party->carriers), "Its units that carry a relic.")               \
    X("rival_carriers", spar_bits_count(s->parties[!seat].carriers), "The other seat's.")          \
    X("tracks", side->tallies[TALLY_TRACKS], "How often it has tracked.")                          \
    X("beacons", party->beacons, "Beacons that it has lit.")                                       \
    X("news", s->news,                                                                             \
      "How many claims, deliveries, drops and beacons there have been. Both seats hear.")          \
    X("since_delivery", s->head.ticks - party->home_turn,                                          \
      "Turns since it last brought a relic home, or else since the start.")                        \
    X("relics_located", located, "Loose relics whose hex it knows.")                               \
    X("relics_sought", sought, "Hidden relics whose hex it does not.")                             \
    X("unit", me.unit,                                                                             \
      "The number of the unit to be given an order. The rest are about that unit.")                \
    X("hp", hp, "Its health.")                                                                     \
    X("wounds", kind->hp - hp, "The health that it lacks.")                                        \
    X("move", kind->move, "Its movement points when it carries nothing.")                          \
    X("range", kind->range, "How far it kills.")                                                   \
    X("strikes", kind->strikes, "Adjacent enemies that it strikes down after each order.")         \
    X("aura", kind->aura, "What it heals the allies near it.")                                     \
    X("carrying", relic_carries(s, seat, me.unit), "1 if it carries a relic.")                     \
    X("on_blight", spar_bitset_has(side->blight.words, me.hex), "1 if it stands in blight.")       \
    X("way_home", s->map.home[seat][me.hex], "Points from its hex to the city.")                   \
    X("relic_steps", steps_or_unknown(&me, nearest),                                               \
      "Hexes to the nearest located relic. 99 if there is none.")                                  \
    X("fetch_lag", nearest == NOWHERE ? 0 : fetch_lag(&me, nearest),                               \
      "About how many turns sooner another of its units could get that relic home.")               \
    X("rival_steps", steps_or_unknown(&me, relic_foe_hex(&me)),                                    \
      "Hexes to the other seat's carrier, or else its unit last seen. 99 if unknown.")             \
    X("ford_steps", steps_to_ford(&me),                                                            \
      "Hexes to the nearest ford of the other seat's river. 99 if there is none.")                 \
    X("enemies_near", enemies, "Enemies in sight within 3 hexes.")                                 \
    X("threat", enemies ? relic_threat_at(&me, me.hex) : 0,                                        \
      "Enemies in sight that are near and fast enough to bite it this turn.")

#define METRICS(X)                                                                                 \
    X("relics_home", party->home, "Relics brought to its city.")                                   \
    X("relic_lead", party->home - s->parties[!seat].home, "Those, less the other seat's.")         \
    X("claims", party->claims, "Times that it picked a relic up.")                                 \
    X("units_lost", lost_between(party, 1, turns), "Its units that died.")                         \
    X("lost_first_third", lost_between(party, 1, turns / 3),                                       \
      "Those that died in the first third of the turns played.")                                   \
    X("lost_last_third", lost_between(party, turns - turns / 3 + 1, turns),                        \
      "Those that died in the last third.")                                                        \
    X("allies", party->allies, "Allies that the tower brought it.")                                \
    X("beacons", party->beacons, "Beacons lit.")                                                   \
    X("kills", tallies[TALLY_KILLS], "Enemies killed.")                                            \
    X("revenge_kills", tallies[TALLY_REVENGE], "Those that had killed one of its units.")          \
    X("sealed", tallies[TALLY_SEALED], "Spawn points that it sealed.")                             \
    X("tracks", tallies[TALLY_TRACKS], "Bearings taken.")                                          \
    X("turns_blocked", tallies[TALLY_BLOCKED],                                                     \
      "Walks that a unit of the other seat stopped, or forced into a detour.")                     \
    X("target_switches", tallies[TALLY_SWITCHES],                                                  \
      "Times that a unit was sent elsewhere before it had reached its goal.")                      \
    X("turns_stuck", tallies[TALLY_STUCK],                                                         \
      "Turns, from the third in a row, on which a unit with a relic to fetch or bring stood idle " \
      "outside its city or paced between two hexes, with nobody beside it.")                       \
    X("wounds", tallies[TALLY_WOUNDS], "Health lost.")                                             \
    X("healed", tallies[TALLY_HEALED], "Health regained.")                                         \
    X("turns_short", seat == loser ? lacked : 0,                                                   \
      "For the loser, how many turns sooner it had to be to get most of the relics: the turn "     \
      "limit if it has no units. Otherwise 0.")                                                    \
    X("turns_margin", seat == loser ? -lacked : lacked,                                            \
      "The loser's turns_short: above 0 for the winner, and below for the loser.")

static int steps_or_unknown(const relic_actor *me, int hex) {
    return hex == NOWHERE ? UNKNOWN : relic_steps_to(me, hex);
}

static int steps_to_ford(const relic_actor *me) {
    int least = UNKNOWN;
    for (int ford = 0; ford < me->r->fords; ford++) {
        least = spar_min(least, relic_steps_to(me, me->s->map.fords[!me->seat][ford]));
    }
    return least;
}

/* A step of the way out counts as a point and a half, and the free step makes the slowest
 * carrier about that fast too. */
static int turns_to_bring(const relic_actor *me, int unit, int hex) {
    const relic_state *s = me->s;
    int move = relic_kind_of(me->r, s, me->seat, unit)->move;
    int from = s->sides[me->seat].units[unit].hex;
    int home = s->map.home[me->seat][hex];
    int out = relic_carries(s, me->seat, unit) ? s->map.home[me->seat][from] + home
                                               : 3 * relic_steps(me->r, from, hex) / 2;
    return out / move + 2 * home / spar_max(3, 2 * (move - me->r->carry_cost));
}

static int fetch_lag(const relic_actor *me, int hex) {
    int own = turns_to_bring(me, me->unit, hex);
    int least = own;
    for (uint32_t left = me->s->parties[me->seat].alive & ~(1U << me->unit); left;) {
        least = spar_min(least, turns_to_bring(me, spar_bits_pop32(&left), hex));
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
        if (hex != NOWHERE && relic_steps_to(&me, hex) < steps_or_unknown(&me, nearest)) {
            nearest = hex;
        }
    }
    const relic_party *party = &s->parties[seat];
    const relic_side *side = &s->sides[seat];
    const relic_kind *kind = relic_kind_of(me.r, s, seat, me.unit);
    int hp = side->units[me.unit].hp;
    int enemies = relic_enemies_near(&me, me.hex, NEAR);
    FEATURES(SPAR_WRITE_VALUE);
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
    const uint16_t *tallies = s->sides[seat].tallies;
    int lead = spar_state_is_over(state) ? relic_lead(s) : 0;
    int loser = lead > 0 ? 1 : 0;
    int lacked = lead ? relic_turns_short(data, s, loser) : 0;
    METRICS(SPAR_WRITE_VALUE);
}

void relic_declare_measures(const relic_rules *r, spar_setup *setup) {
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
    spar_setup_live_metrics(setup);
    spar_setup_role(setup, "lead", "relic_lead");
    spar_setup_role(setup, "margin", "turns_margin");
    int steps = 0;
    for (int roll = 1; roll <= 6; roll++) {
        steps += relic_speed_of_roll(roll);
    }
    spar_setup_derived(setup, "mean_enemy_speed", steps, 6, "An enemy's steps a turn, on average.");
    spar_setup_derived(setup, "hexes", r->hexes, 1, "The size of the map.");
}
