/* The table that an agent fills in, and the calls that help it decide. */
#ifndef SPAR_AGENT_H
#define SPAR_AGENT_H

#include "spar/game.h"

/* Makes one or more agent tables known: SPAR_EXPORT_AGENT(&agent); */
#define SPAR_EXPORT_AGENT(...)                                                                     \
    SPAR_EXPORT(spar_agent_type, SPAR_EXPORT_SYMBOL(spar_plugin_agents), __VA_ARGS__)

SPAR_BEGIN_API

/* What `act` returns when its slice is used up and it wants to be called again. */
#define SPAR_THINKING (-2)

typedef enum spar_status {
    SPAR_OK,
    SPAR_CRASH,
    SPAR_TIMEOUT,
    SPAR_ILLEGAL,
    SPAR_OPPONENT_FAULT,
    SPAR_FAULTY_GAME,
    SPAR_SKIPPED,
    SPAR_QUIT /* A person gave up. No tournament has it. */
} spar_status;

/* An agent in one seat of one match, used by one thread at a time. Only the library makes one, and
 * it grows at its end: never copy it. */
typedef struct spar_player {
    const spar_rules *rules;
    const void *settings; /* What compile filled. Shared between threads. */
    int seat;
    spar_rng rng; /* The agent's only source of chance. */

    /* All that the agent keeps during a match is in these two flat blocks, without pointers, so
     * that a host can save it. `memory` is zeroed when a match starts. `arena` is not, so it can be
     * large at no cost: write before you read, and keep what must last in its first `arena_used`
     * bytes. */
    void *memory;
    void *arena;
    size_t arena_used;

    /* Kept from match to match and never saved: a process or a file. Freed by `release`. */
    void *resource;

    /* The decision at hand. Banned actions are already left out of `legal`. */
    const spar_state *view;
    const spar_action *legal;
    int legal_count;

    /* The most iterations that this call of `act` should run, or 0 for no limit. An agent that
     * honours it returns SPAR_THINKING, and is then called with `resumed` set. */
    int64_t slice;
    bool resumed;
    bool tracing;      /* Somebody reads spar_player_note. */
    bool has_bans;     /* The option `ban` is set. */
    bool is_restarted; /* spar_player_restore could not keep its memory. */

    /* A search adds the iterations that it runs. */
    int64_t iterations;

    /* Room for one state, one list of actions and one list of plans. Free to use within a call. */
    spar_state *scratch;
    spar_action *scratch_actions;
    spar_plan *scratch_plans;

    /* Seconds that the host allows for one decision, or 0 for no limit. The host enforces it, so
     * only an agent that waits for something else needs it. */
    double move_timeout;
} spar_player;

/* It needs the terminal, so it plays only in `spar play`. In `finish` its view is the last one. */
#define SPAR_AGENT_INTERACTIVE 1U
/* It waits for another program and enforces `move_timeout` itself, and `start` may be slow. */
#define SPAR_AGENT_EXTERNAL 2U
/* What it remembers holds no state and no hash of one, so it outlasts the game's layout. */
#define SPAR_AGENT_PORTABLE_MEMORY 4U

/* What a player remembered when it was saved. Only the library makes one, and it grows at its end.
 */
typedef struct spar_saved_memory {
    uint32_t layout; /* The agent's and the game's at that time, or 0 where none was declared. */
    uint32_t game_layout;
    const void *memory;
    size_t memory_size;
    const void *arena;
    size_t arena_used;
} spar_saved_memory;

typedef struct spar_agent_type {
    uint32_t size;    /* SPAR_TABLE(spar_agent_type) sets these two. */
    uint32_t version; /* The table grows only at its end. */
    const char *name;
    const char *help;

    /* Returns one of the player's legal actions. */
    spar_action (*act)(spar_player *player);

    /* Everything from here on is optional. */

    const spar_param *options; /* The core adds `ban`. */
    size_t settings_size;
    /* Reads the options into zeroed `settings`, once for each set of rules. */
    void (*compile)(void *settings, const spar_rules *rules, spar_setup *setup);

    void (*start)(spar_player *player);
    /* An action that this seat sees, its own included, just before it takes effect. */
    void (*observe)(spar_player *player, int seat, spar_action action);
    void (*finish)(spar_player *player, const spar_result *result);
    void (*release)(spar_player *player);
    uint32_t flags;

    /* Fills zeroed `memory`, and the arena, from a save with the same options in which the agent or
     * the game had an earlier layout. The seat, the generator and `resumed` are restored already:
     * clear `resumed` to drop a thought. If it returns false, the player starts again. */
    bool (*migrate)(spar_player *player, const spar_saved_memory *saved);
    /* The version of the layout of `memory` and `arena`, from 1, as a game has for its state. */
    uint32_t layout;
} spar_agent_type;

/* Declarations, made in compile. */

/* The sizes in bytes of the player's `memory` and `arena`. */
void spar_setup_memory(spar_setup *setup, size_t memory_size, size_t arena_size);
/* The most iterations, and calls of the game's apply, in one decision; 0 for no limit.
 * `spar check agent` holds the agent to them. */
void spar_setup_budget(spar_setup *setup, int64_t iterations, int64_t steps);
/* Says that a clock or anything else outside the match sways the agent. */
void spar_setup_unrepeatable(spar_setup *setup);
/* Makes the agent's own plans follow the game's shortsighted_action, if it has one. */
void spar_setup_shortsighted(spar_setup *setup);
/* The absolute folder that paths in the options are relative to. */
const char *spar_setup_folder(spar_setup *setup);
/* If `path` names a file, its content becomes part of the agent's fingerprint. */
void spar_setup_depend(spar_setup *setup, const char *path);
/* The same for content that the agent has read and hashed itself. */
void spar_setup_depend_hash(spar_setup *setup, const char *name, uint64_t hash);

/* Looking ahead. These take the player's view or a sample of it. They honour the player's bans
 * whenever its own seat is the mover, unless that would leave no action. */

static inline void spar_player_sample(spar_player *player, spar_state *state) {
    spar_state_sample(player->rules, state, player->view, player->seat, &player->rng);
}

int spar_player_legal(spar_player *player, const spar_state *state, spar_action *actions);

/* The plans that have an action now. */
int spar_player_plans(spar_player *player, const spar_state *state, spar_plan *plans);

/* The plan's next action, or SPAR_NO_ACTION. */
spar_action spar_player_plan_action(spar_player *player, const spar_state *state, spar_plan plan);

/* Plays a sample to the end at random. */
void spar_player_playout(spar_player *player, spar_state *state);

/* Adds a line to the reasons that --trace shows. It does nothing unless `tracing` is set, or the
 * player has failed: then a run keeps the lines with the fault. */
void spar_player_note(spar_player *player, const char *format, ...) SPAR_PRINTF(2);

/* Tells the host how often a search tried an action, and its mean value from 0 to 1. Several calls
 * for one action in a decision add up. */
void spar_player_report(spar_player *player, spar_action action, uint32_t visits, double value);

/* Forfeits the match as SPAR_CRASH, SPAR_TIMEOUT or SPAR_ILLEGAL, or, for an interactive agent, as
 * SPAR_QUIT. Any other status counts as a crash. */
void spar_player_fail(spar_player *player, spar_status status, const char *format, ...)
    SPAR_PRINTF(3);

/* Scripts: priority lists of conditions and plans. */

typedef struct spar_script spar_script;

/* Compiles a SPAR_SCRIPT option. NULL if it is "random", or if the setup failed. */
const spar_script *spar_setup_script(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);

/* The script's action for the mover of a view or a sample. `held` carries the plan from one step of
 * a chain to the next: start it zeroed, and pass the same one each time. The rule that fired is
 * noted when `state` is the player's own view. */
spar_action spar_script_choose(const spar_script *script, spar_player *player,
                               const spar_state *state, spar_plan *held);

/* The same, but with SPAR_NO_ACTION where no rule fires, and not the first legal action. */
spar_action spar_script_try(const spar_script *script, spar_player *player, const spar_state *state,
                            spar_plan *held);

SPAR_END_API

#endif
