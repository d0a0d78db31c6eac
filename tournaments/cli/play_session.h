/* A match whose human seats a program plays, by the JSON lines of docs/sessions.md. It is what
 * --stdio does in `play` and `replay`, and what the studio's board is drawn from. */
#ifndef SPAR_PLAY_SESSION_H
#define SPAR_PLAY_SESSION_H

#include "tournaments/cli/cli.h"
#include "tournaments/replay/lead_in.h"
#include "tournaments/replay/match_view.h"

#define SPAR_SESSION_FLAGS                                                                         \
    {"stdio", .help = "take the human's moves as JSON lines, with undo and hints"}, {              \
        "hint", "SPEC", .help = "the agent that gives hints under --stdio (mcts)"                  \
    }

/* Refuses flags that would do nothing with --stdio, or without it. */
bool spar_session_check_flags(spar_call *call);

/* The view has its rules, agents and seed, and has not been played. */
spar_exit spar_play_session(spar_call *call, const spar_match_view *view, spar_lead_in lead_in);

/* What `replay --take-over` does with a match that it has played again. */
spar_exit spar_take_over(spar_call *call, const spar_match_view *played);

/* What a session says of a position, which is that of the match's state or, with no match, its end.
 * Each comes from a watched child. This one adds the view's excerpt as `replay`, and if the seat is
 * to choose, its `actions` and the `places` that stand for them. */
void spar_session_describe(const spar_match_view *view, const spar_match *match, bool is_turn,
                           json_t *message);
/* The `action` that an agent would take, with its `reasons`. */
json_t *spar_session_hint(const spar_match_view *view, const spar_match *match, const char *spec,
                          spar_error *error);

#endif
