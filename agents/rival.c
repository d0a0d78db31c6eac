/* Utility-based AI with hysteresis: an opponent that a player can read. Its personality gives
 * each plan a utility score. It takes the best plan that has an action, and keeps to it until
 * one of the personality's triggers makes it think again. Even then it switches only if
 *
 *     score(best) - score(held) > commitment
 *
 * Reflexes come before the plan, and the script `otherwise` after it.
 * core/player/utility_scores.c works out the scores, and a spar_wish is a plan with its score.
 *
 * Graham, "An Introduction to Utility Theory", in Game AI Pro, 2013. */
#include <spar/personality.h>

enum { MOST_SCORES_SHOWN = 5, RESOLUTION = 1 << 30 };

typedef struct settings {
    const spar_personality *personality;
    double commitment;
    double delay;
    double mistakes;
    bool commits;
} settings;

typedef enum source { FROM_REFLEX, FROM_HELD_PLAN, FROM_OTHERWISE } source;

typedef struct rival_memory {
    spar_stance stance;
    spar_plan script_plan;   /* What a reflex or `otherwise` carries through a chain. */
    int32_t source;          /* Of the last action. */
    int32_t pending_trigger; /* The trigger that it has yet to react to, from 1, or 0. */
    int64_t due;             /* The tick at which it will. */
    double watched[];        /* Each trigger's last value. */
} rival_memory;

/* A wish that it can follow, and how. */
typedef struct pick {
    spar_wish wish;
    spar_action action; /* SPAR_NO_ACTION if there is no such wish. */
} pick;

static const spar_param options[] = {
    {"personality", SPAR_PERSONALITY, "",
     .help = "Its name in the game, its path, or its object. It sets the defaults below."},
    {"commitment", SPAR_REAL, "0", 0, 1e9,
     .help = "It leaves its plan only for one that scores more than this much higher."},
    {"delay", SPAR_REAL, "0", 0, 1e9,
     .help = "Ticks from a trigger to thinking again. A fraction is the chance of one more."},
    {"mistakes", SPAR_REAL, "0", 0, 1,
     .help = "The chance that a choice falls on another plan that it scored."},
    {"commits", SPAR_BOOL, "true",
     .help = "If false it chooses afresh at every decision, with no commitment or delay."},
    {"foresight", SPAR_BOOL, "true",
     .help = "If false it plans no route, and takes what looks best within this turn's reach."},
    {0},
};

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    settings *own = data;
    if (!rules->max_plans) {
        spar_setup_fail(setup, "rival needs a game with plans, and %s has none", rules->game->name);
    }
    own->personality = spar_setup_personality(setup, "personality");
    if (!own->personality) {
        spar_setup_fail(setup,
                        "personality: none is named, and %s has no default. Give one as in "
                        "rival:personality=mine.json",
                        rules->game->name);
        return;
    }
    own->commits = spar_setup_bool(setup, "commits");
    own->commitment = own->commits ? spar_setup_real(setup, "commitment") : 0;
    own->delay = spar_setup_real(setup, "delay");
    own->mistakes = spar_setup_real(setup, "mistakes");
    bool foresight = spar_setup_bool(setup, "foresight");
    if (!foresight && !rules->game->shortsighted_action) {
        spar_setup_fail(setup, "foresight: it cannot be false, as %s has no shortsighted plans",
                        rules->game->name);
    } else if (!foresight) {
        spar_setup_shortsighted(setup);
    }
    spar_setup_memory(setup,
                      sizeof(rival_memory) + (size_t)own->personality->triggers * sizeof(double),
                      (size_t)own->personality->max_wishes * sizeof(spar_wish));
}

/* It draws no number for what is certain, so that a flawless rival is seen to be deterministic. */
static bool happens(spar_player *player, double chance) {
    return chance > 0 && spar_rng_below(&player->rng, RESOLUTION) < chance * RESOLUTION;
}

/* Notes `before`, the plan's name, and then `after`. */
static void note_plan(spar_player *player, const char *before, spar_plan plan, const char *after) {
    if (player->tracing) {
        spar_text name = {0};
        spar_plan_describe(player->rules, player->view, plan, &name);
        spar_player_note(player, "%s%s%s", before, name.data ? name.data : "", after);
        spar_text_free(&name);
    }
}

static bool same_plan(spar_plan a, spar_plan b) {
    return a.kind == b.kind && a.target == b.target;
}

static bool is_held(const rival_memory *self, spar_plan plan) {
    return self->stance.is_holding && same_plan(self->stance.held, plan);
}

/* An insertion sort, which keeps ties in the order of the rules. */
static void sort_by_score(spar_wish *utility_scores, int count) {
    for (int i = 1; i < count; i++) {
        spar_wish moved = utility_scores[i];
        int place = i;
        for (; place > 0 && utility_scores[place - 1].score < moved.score; place--) {
            utility_scores[place] = utility_scores[place - 1];
        }
        utility_scores[place] = moved;
    }
}

static pick try_wish(spar_player *player, const spar_wish *wish) {
    const settings *own = player->settings;
    return (pick){*wish, spar_personality_action(own->personality, player, wish)};
}

static void note_scores(spar_player *player, const spar_wish *utility_scores, int count) {
    const settings *own = player->settings;
    for (int i = 0, shown = 0; i < count; i++) {
        bool has_room =
            shown < MOST_SCORES_SHOWN || is_held(player->memory, utility_scores[i].plan);
        if (has_room && try_wish(player, &utility_scores[i]).action != SPAR_NO_ACTION) {
            spar_text name = {0};
            spar_plan_describe(player->rules, player->view, utility_scores[i].plan, &name);
            spar_player_note(player, "  %-8.6g %s%s", utility_scores[i].score,
                             name.data ? name.data : "",
                             spar_personality_rule(own->personality, utility_scores[i].rule));
            spar_text_free(&name);
            shown++;
        }
    }
}

/* The best wish, or the held one if that is close enough. An action may cost the game a search, so
 * it asks for as few as it can. */
static pick pick_best(spar_player *player, const spar_wish *utility_scores, int count, pick held) {
    const settings *own = player->settings;
    bool is_open = held.action != SPAR_NO_ACTION;
    for (int i = 0; i < count && is_open; i++) {
        if (is_held(player->memory, utility_scores[i].plan)) {
            held.wish = utility_scores[i];
        }
    }
    for (int i = 0; i < count && !(is_open && utility_scores[i].score <= held.wish.score); i++) {
        pick best = try_wish(player, &utility_scores[i]);
        if (best.action == SPAR_NO_ACTION) {
            continue;
        }
        if (!is_open) {
            return best;
        }
        double lead = best.wish.score - held.wish.score;
        bool switches = lead > own->commitment;
        spar_player_note(player, "the best leads by %g, which is %s its commitment of %g", lead,
                         switches ? "more than" : "within", own->commitment);
        return switches ? best : held;
    }
    return held;
}

/* Any other wish that it can follow, each as likely. It spoils the list. */
static pick pick_mistake(spar_player *player, spar_wish *utility_scores, int count, pick right) {
    while (count > 0) {
        spar_wish *drawn = &utility_scores[spar_rng_below(&player->rng, count)];
        bool is_right = same_plan(drawn->plan, right.wish.plan);
        pick wrong = is_right ? right : try_wish(player, drawn);
        if (!is_right && wrong.action != SPAR_NO_ACTION) {
            note_plan(player, "makes a mistake: it should have chosen ", right.wish.plan, "");
            return wrong;
        }
        *drawn = utility_scores[--count];
    }
    return right;
}

/* Looks at every trigger, and returns the first that fired, from 1, or 0. */
static int poll_triggers(spar_player *player) {
    const spar_personality *personality = ((const settings *)player->settings)->personality;
    rival_memory *self = player->memory;
    int first = 0;
    for (int i = 0; i < personality->triggers; i++) {
        bool fires =
            spar_personality_fires(personality, player, &self->stance, i, &self->watched[i]);
        if (fires && !first) {
            first = i + 1;
        }
    }
    return first;
}

static spar_action think(spar_player *player, pick held) {
    const settings *own = player->settings;
    rival_memory *self = player->memory;
    spar_wish *utility_scores = player->arena;
    int count = spar_personality_wishes(own->personality, player, &self->stance, utility_scores);
    sort_by_score(utility_scores, count);
    if (player->tracing) {
        note_scores(player, utility_scores, count);
    }
    pick chosen = pick_best(player, utility_scores, count, held);
    bool found = chosen.action != SPAR_NO_ACTION;
    if (found && count > 1 && happens(player, own->mistakes)) {
        chosen = pick_mistake(player, utility_scores, count, chosen);
    }
    if (self->stance.is_holding && !is_held(self, chosen.wish.plan)) {
        note_plan(player, "switches from ", self->stance.held, "");
    }
    self->stance = (spar_stance){chosen.wish.plan, found, player->view->ticks};
    self->pending_trigger = 0;
    if (found && own->commits) {
        poll_triggers(player); /* What it has just weighed is no news. */
    }
    return chosen.action;
}

/* The held plan's next step. It lets go of a plan that has none, or that it no longer wants. */
static pick follow(spar_player *player) {
    const settings *own = player->settings;
    rival_memory *self = player->memory;
    pick held = {.action = SPAR_NO_ACTION};
    if (!self->stance.is_holding) {
        return held;
    }
    bool wanted = spar_personality_keeps(own->personality, player, &self->stance, &held.wish);
    if (wanted) {
        held = try_wish(player, &held.wish);
    }
    if (held.action == SPAR_NO_ACTION) {
        note_plan(player, "drops ", self->stance.held,
                  wanted ? ": it is done, or cannot go on" : ": no rule applies to it any more");
        self->stance.is_holding = false;
    }
    return held;
}

static bool is_time_to_think(spar_player *player) {
    const settings *own = player->settings;
    rival_memory *self = player->memory;
    int32_t now = player->view->ticks;
    int fired = self->pending_trigger ? 0 : poll_triggers(player);
    if (fired) {
        int64_t whole = (int64_t)own->delay;
        self->pending_trigger = fired;
        self->due = now + whole + happens(player, own->delay - (double)whole);
    }
    if (!self->pending_trigger) {
        return false;
    }
    const char *why = spar_personality_trigger(own->personality, self->pending_trigger - 1);
    if (now >= self->due) {
        spar_player_note(player, "thinks again: %s", why);
    } else if (fired) {
        spar_player_note(player, "will think again at tick %lld: %s", (long long)self->due, why);
    }
    return now >= self->due;
}

static spar_action pursue(spar_player *player) {
    const settings *own = player->settings;
    const rival_memory *self = player->memory;
    pick held = follow(player);
    spar_action action = held.action;
    if (action == SPAR_NO_ACTION || !own->commits || is_time_to_think(player)) {
        action = think(player, held);
    }
    if (action == SPAR_NO_ACTION) {
        spar_player_note(player, "is after nothing: no plan that it scores has an action");
    } else {
        note_plan(player, "is after ", self->stance.held,
                  action == SPAR_WAITING ? ", and has to wait" : "");
    }
    return action;
}

/* Whatever began a choice of several steps gets to finish it. */
static spar_action finish_chain(spar_player *player) {
    const settings *own = player->settings;
    rival_memory *self = player->memory;
    if (self->source == FROM_OTHERWISE) {
        return spar_script_try(own->personality->otherwise, player, player->view,
                               &self->script_plan);
    }
    if (self->source != FROM_HELD_PLAN) {
        return SPAR_NO_ACTION;
    }
    spar_action action = spar_player_plan_action(player, player->view, self->stance.held);
    if (action != SPAR_NO_ACTION) {
        note_plan(player, "goes on with ", self->stance.held, "");
    }
    return action;
}

static spar_action act(spar_player *player) {
    const spar_personality *personality = ((const settings *)player->settings)->personality;
    rival_memory *self = player->memory;
    spar_action action = player->view->chain ? finish_chain(player) : SPAR_NO_ACTION;
    if (action < 0) {
        self->source = FROM_REFLEX;
        action = spar_script_try(personality->reflexes, player, player->view, &self->script_plan);
    }
    if (action < 0) {
        self->source = FROM_HELD_PLAN;
        action = pursue(player);
    }
    if (action < 0) {
        self->source = FROM_OTHERWISE;
        action =
            spar_script_choose(personality->otherwise, player, player->view, &self->script_plan);
    }
    return action;
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "rival",
    .help = "Scores plans by a JSON personality, and commits to the best.",
    .act = act,
    .options = options,
    .settings_size = sizeof(settings),
    .compile = compile,
    .flags = SPAR_AGENT_PORTABLE_MEMORY,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
