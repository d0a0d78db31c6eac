/* Sequential halving on paired samples. race.h has the method and its sources. */
#include "race.h"

#include <assert.h>
#include <math.h>

#include "../ranking.h"

/* Fewer rounds say too little about the spread to drop a move for. */
enum { FIRST_DROP_ROUND = 6, HOPELESS_ERRORS = 2 };

void spar_race_begin(race *field, spar_player *player, const search_options *lookahead) {
    /* On the view itself, the script would add its reasons to the trace. */
    spar_state_copy(player->rules, player->scratch, player->view);
    spar_plan held = {0};
    spar_action scripted = spar_script_choose(lookahead->script, player, player->scratch, &held);

    entrant *others = field->entrants + 1;
    move_list choices = list_moves(player, lookahead, player->view);
    for (int i = 0; i < choices.count; i++) {
        /* The order is random, so that neither a tie nor a short budget favours the first move. */
        entrant added = {.choice = move_at(&choices, i)};
        int place = spar_rng_below(&player->rng, i + 1);
        if (place < i) {
            others[i] = others[place];
        }
        others[place] = added;
    }
    /* Only a faulty game has plans to offer and no legal action. */
    move first = {scripted, {NO_PLAN, SPAR_ANY_TARGET}};
    field->entrants[0] = (entrant){.choice = scripted == SPAR_NO_ACTION ? others->choice : first};
    field->entered = field->survivors = 1 + choices.count;
    field->next = 0;
}

void spar_race_drop_duplicates(race *field) {
    entrant *all = field->entrants;
    entrant *kept = &all[field->next];
    if (kept->rounds) {
        return;
    }
    for (int i = field->survivors - 1; i > field->next; i--) {
        if (all[i].choice.action == kept->choice.action) {
            /* So a trace can say what the script's move is for. */
            if (kept->choice.plan.kind == NO_PLAN) {
                kept->choice = all[i].choice;
            }
            all[i] = all[--field->survivors];
        }
    }
    field->entered = field->survivors;
}

static double mean_gain(const entrant *it) {
    return it->gain / it->rounds;
}

/* With one round, the gain itself is the only measure of the spread. */
static double standard_error(const entrant *it) {
    if (it->rounds == 1) {
        return fabs(it->gain);
    }
    double scatter = it->gain_squares - it->gain * mean_gain(it);
    return scatter > 0 ? sqrt(scatter / (it->rounds - 1) / it->rounds) : 0;
}

static bool is_hopeless(const entrant *it) {
    return it->rounds >= FIRST_DROP_ROUND &&
           mean_gain(it) + HOPELESS_ERRORS * standard_error(it) <= 0;
}

static bool is_ahead(const entrant *one, const entrant *other) {
    return is_hopeless(one) != is_hopeless(other) ? is_hopeless(other) : one->gain > other->gain;
}

/* The last stage leaves one challenger alone with the script. */
static int places_left(int challengers, double spent) {
    int stages = 1;
    while (1 << (stages - 1) < challengers) {
        stages++;
    }
    int passed = spent < 1 ? (int)(spent * stages) : stages;
    return (challengers + (1 << passed) - 1) >> passed;
}

static void end_round(race *field, double spent) {
    entrant *all = field->entrants;
    for (int i = 2; i < field->survivors; i++) {
        entrant moved = all[i];
        int at = i;
        for (; at > 1 && is_ahead(&moved, &all[at - 1]); at--) {
            all[at] = all[at - 1];
        }
        all[at] = moved;
    }
    int most = 1 + places_left(field->entered - 1, spent);
    while (field->survivors > 1 &&
           (field->survivors > most || is_hopeless(&all[field->survivors - 1]))) {
        field->survivors--;
    }
    field->next = 0;
}

void spar_race_record(race *field, double value, double spent) {
    assert(field->next < field->survivors && field->survivors <= field->entered);
    entrant *it = &field->entrants[field->next];
    if (field->next == 0) {
        field->baseline = value;
    }
    it->rounds++;
    it->total += value;
    it->gain += value - field->baseline;
    it->gain_squares += (value - field->baseline) * (value - field->baseline);
    if (++field->next == field->survivors) {
        end_round(field, spent);
    }
}

/* Above 0 for a move that beats the script's. Those that left come last, in reverse order. */
static double merit(const race *field, int index, double caution) {
    const entrant *it = &field->entrants[index];
    if (index >= field->survivors) {
        return -2.0 - 1.0 / it->rounds;
    }
    double lead = mean_gain(it) - caution * standard_error(it);
    return index == 0 || lead > 0 ? lead : -1;
}

move spar_race_choose(const race *field, spar_player *player, double caution) {
    const entrant *script = field->entrants;
    ranking best = {0};
    for (int i = 0; i < field->entered && field->entrants[i].rounds; i++) {
        const entrant *it = &field->entrants[i];
        double value = script->total / script->rounds + mean_gain(it);
        ranking_offer(&best, (candidate){it->choice, merit(field, i, caution), value, it->rounds});
    }
    move chosen = script->rounds ? ranking_announce(&best, player) : script->choice;
    spar_player_note(player,
                     best.places[0].merit > 0 ? "leaves its script" : "keeps to its script");
    return chosen;
}
