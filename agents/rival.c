/* An opponent that a player can read: it picks the plan that its personality scores highest, and
 * keeps to it until something that the personality names makes it think again. */
#include <spar/personality.h>

enum { MOST_WISHES_SHOWN = 5, RESOLUTION = 1 << 30 };

typedef struct settings {
    const spar_personality *personality;
    double commitment;
    double delay;
    double mistakes;
    bool commits;
} settings;

typedef enum source { FROM_REFLEX, FROM_HELD_PLAN, FROM_OTHERWISE } source;

typedef struct mind {
    spar_stance stance;
    spar_plan errand; /* What a reflex or `otherwise` carries through a chain. */
    int32_t source;   /* Of the last action. */
    int32_t alarm;    /* The trigger that it has yet to react to, from 1, or 0. */
    int64_t due;      /* The tick at which it will. */
    double watched[]; /* Each trigger's last value. */
} mind;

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
    spar_setup_memory(setup, sizeof(mind) + (size_t)own->personality->triggers * sizeof(double),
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

static bool is_held(const mind *self, spar_plan plan) {
    return self->stance.is_holding && same_plan(self->stance.held, plan);
}

/* An insertion sort, which keeps ties in the order of the rules. */
static void sort_by_score(spar_wish *wishes, int count) {
    for (int i = 1; i < count; i++) {
        spar_wish moved = wishes[i];
        int place = i;
        for (; place > 0 && wishes[place - 1].score < moved.score; place--) {
            wishes[place] = wishes[place - 1];
        }
        wishes[place] = moved;
    }
}

static pick try_wish(spar_player *player, const spar_wish *wish) {
    const settings *own = player->settings;
    return (pick){*wish, spar_personality_action(own->personality, player, wish)};
}

static void note_wishes(spar_player *player, const spar_wish *wishes, int count) {
    const settings *own = player->settings;
    for (int i = 0, shown = 0; i < count; i++) {
        bool has_room = shown < MOST_WISHES_SHOWN || is_held(player->memory, wishes[i].plan);
        if (has_room && try_wish(player, &wishes[i]).action != SPAR_NO_ACTION) {
            spar_text name = {0};
            spar_plan_describe(player->rules, player->view, wishes[i].plan, &name);
            spar_player_note(player, "  %-8.6g %s, by %s", wishes[i].score,
                             name.data ? name.data : "",
                             spar_personality_rule(own->personality, wishes[i].rule));
            spar_text_free(&name);
            shown++;
        }
    }
}

/* The best wish, or the held one if that is close enough. An action may cost the game a search, so
 * it asks for as few as it can. */
static pick pick_soundly(spar_player *player, const spar_wish *wishes, int count, pick held) {
    const settings *own = player->settings;
    bool is_open = held.action != SPAR_NO_ACTION;
    for (int i = 0; i < count && is_open; i++) {
        if (is_held(player->memory, wishes[i].plan)) {
            held.wish = wishes[i];
        }
    }
    for (int i = 0; i < count && !(is_open && wishes[i].score <= held.wish.score); i++) {
        pick best = try_wish(player, &wishes[i]);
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
static pick pick_wrongly(spar_player *player, spar_wish *wishes, int count, pick right) {
    while (count > 0) {
        spar_wish *drawn = &wishes[spar_rng_below(&player->rng, count)];
        bool is_right = same_plan(drawn->plan, right.wish.plan);
        pick wrong = is_right ? right : try_wish(player, drawn);
        if (!is_right && wrong.action != SPAR_NO_ACTION) {
            note_plan(player, "makes a mistake: it should have chosen ", right.wish.plan, "");
            return wrong;
        }
        *drawn = wishes[--count];
    }
    return right;
}

/* Looks at every trigger, and returns the first that fired, from 1, or 0. */
static int watch(spar_player *player) {
    const spar_personality *personality = ((const settings *)player->settings)->personality;
    mind *self = player->memory;
    int first = 0;
    for (int i = 0; i < personality->triggers; i++) {
        if (spar_personality_fires(personality, player, &self->stance, i, &self->watched[i]) &&
            !first) {
            first = i + 1;
        }
    }
    return first;
}

static spar_action think(spar_player *player, pick held) {
    const settings *own = player->settings;
    mind *self = player->memory;
    spar_wish *wishes = player->arena;
    int count = spar_personality_wishes(own->personality, player, &self->stance, wishes);
    sort_by_score(wishes, count);
    if (player->tracing) {
        note_wishes(player, wishes, count);
    }
    pick chosen = pick_soundly(player, wishes, count, held);
    bool found = chosen.action != SPAR_NO_ACTION;
    if (found && count > 1 && happens(player, own->mistakes)) {
        chosen = pick_wrongly(player, wishes, count, chosen);
    }
    if (self->stance.is_holding && !is_held(self, chosen.wish.plan)) {
        note_plan(player, "switches from ", self->stance.held, "");
    }
    self->stance = (spar_stance){chosen.wish.plan, found, player->view->ticks};
    self->alarm = 0;
    if (found && own->commits) {
        watch(player); /* What it has just weighed is no news. */
    }
    return chosen.action;
}

/* The held plan's next step. It lets go of a plan that has none, or that it no longer wants. */
static pick follow(spar_player *player) {
    const settings *own = player->settings;
    mind *self = player->memory;
    pick held = {.action = SPAR_NO_ACTION};
    if (!self->stance.is_holding) {
        return held;
    }
    bool wanted = spar_personality_keeps(own->personality, player, &self->stance, &held.wish);
    held = wanted ? try_wish(player, &held.wish) : held;
    if (held.action == SPAR_NO_ACTION) {
        note_plan(player, "drops ", self->stance.held,
                  wanted ? ": it is done, or cannot go on" : ": no rule applies to it any more");
        self->stance.is_holding = false;
    }
    return held;
}

static bool is_time_to_think(spar_player *player) {
    const settings *own = player->settings;
    mind *self = player->memory;
    int32_t now = player->view->ticks;
    int fired = self->alarm ? 0 : watch(player);
    if (fired) {
        int64_t whole = (int64_t)own->delay;
        self->alarm = fired;
        self->due = now + whole + happens(player, own->delay - (double)whole);
    }
    if (!self->alarm) {
        return false;
    }
    const char *why = spar_personality_trigger(own->personality, self->alarm - 1);
    if (now >= self->due) {
        spar_player_note(player, "thinks again: %s", why);
    } else if (fired) {
        spar_player_note(player, "will think again at tick %lld: %s", (long long)self->due, why);
    }
    return now >= self->due;
}

static spar_action pursue(spar_player *player) {
    const settings *own = player->settings;
    const mind *self = player->memory;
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
    mind *self = player->memory;
    if (self->source == FROM_OTHERWISE) {
        return spar_script_try(own->personality->otherwise, player, player->view, &self->errand);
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
    mind *self = player->memory;
    spar_action action = player->view->chain ? finish_chain(player) : SPAR_NO_ACTION;
    if (action < 0) {
        self->source = FROM_REFLEX;
        action = spar_script_try(personality->reflexes, player, player->view, &self->errand);
    }
    if (action < 0) {
        self->source = FROM_HELD_PLAN;
        action = pursue(player);
    }
    if (action < 0) {
        self->source = FROM_OTHERWISE;
        action = spar_script_choose(personality->otherwise, player, player->view, &self->errand);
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
