/* Gathers what happens in a short stretch of a fight that somebody watches. */
#include "lane_race.h"

/* The viewer shows a fight at twice its speed. */
enum { BEAT_MILLISECONDS = BEAT_TICKS * 1000 / TICKS_PER_SECOND / 2 };

/* These events come while a creep that was hit is still on the board, and so still has a place. */
void lane_beat_listen(void *context, const spar_event *event) {
    lane_beat *beat = context;
    spar_event_emit(beat->events, *event);
    if (event->kind != EVENT_SHOT && event->kind != EVENT_POST_HIT && event->kind != EVENT_LEAK) {
        return;
    }
    int id = event->kind == EVENT_SHOT ? event->object : event->subject;
    for (int i = 0; i < beat->creep_count[event->seat] && beat->blow_count < MAX_BLOWS; i++) {
        if (beat->creeps[event->seat][i].id == id) {
            beat->blows[beat->blow_count++] = (lane_blow){*event, beat->creeps[event->seat][i]};
        }
    }
}

static bool is_anyone_afoot(const lane_beat *beat, int tick) {
    for (int lane = 0; lane < LANES; lane++) {
        for (int i = 0; i < beat->creep_count[lane]; i++) {
            const lane_creep *creep = &beat->creeps[lane][i];
            if (creep->born != GONE && creep->born <= tick) {
                return true;
            }
        }
    }
    return false;
}

/* The clock is lent to the frame, since a fight otherwise sets it only at its end. */
void lane_beat_end(lane_state *s, lane_beat *beat, int tick) {
    if (beat->blow_count || is_anyone_afoot(beat, tick)) {
        int32_t start = s->head.ticks;
        s->head.ticks = tick;
        spar_event_frame(beat->events, &s->head, BEAT_MILLISECONDS, beat);
        s->head.ticks = start;
    }
    beat->blow_count = 0;
}
