/* An event as a sentence, made from its help. A field in backquotes there stands for
 *
 *     `value`                  its number
 *     `object:none|towers.*`   a name from that list: "none" for 0, then the rows of a keyed table
 *     `subject@hex`            what the game's field_name calls it
 *
 * Words in brackets explain the fields to a programmer, and are left out. */
#ifndef SPAR_EVENT_TEXT_H
#define SPAR_EVENT_TEXT_H

#include "spar/game.h"

/* Call it as the event is emitted, with the state that is being played. Its kind is a declared one.
 */
void spar_event_describe(const spar_rules *rules, const spar_state *state, const spar_event *event,
                         spar_text *text);

#endif
