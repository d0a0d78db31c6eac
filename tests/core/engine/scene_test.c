#include "core/engine/scene.h"

#include "core/util/error.h"
#include "core/util/text.h"
#include "tests/support/test.h"

static void drop(spar_scene *scene) {
    spar_arena_free(&scene->arena);
    spar_scene_free(scene);
}

TEST(an_unsound_shape_is_left_out_and_named) {
    static const struct {
        spar_shape shape;
        const char *fault;
    } cases[] = {{{0}, "no known form"},
                 {{SPAR_FORM_POLYGON, .point_count = 3}, "points"},
                 {{SPAR_FORM_BOX, .line = (spar_colour)(SPAR_PAPER + 1)}, "unknown colour"},
                 {{SPAR_FORM_BOX, .fade = 101}, "from 0 to 100"},
                 {{SPAR_FORM_BOX, .width = -1}, "negative"}};
    for (int i = 0; i < SPAR_COUNT(cases); i++) {
        spar_scene scene = {0};
        spar_scene_add(&scene, &cases[i].shape);
        CHECK_INT(spar_scene_count(&scene), 0);
        CHECK_HAS(scene.fault.message, cases[i].fault);
        drop(&scene);
    }
}

TEST(facts_go_to_the_match_and_then_to_the_last_shape) {
    spar_scene scene = {0};
    spar_scene_fact(&scene, "a\tb", "%s", "two\nlines");
    spar_scene_add(&scene, &(spar_shape){SPAR_FORM_BOX, .id = 1});
    spar_scene_section(&scene, "Title");
    spar_scene_fact(&scene, "long", "%300d", 7);
    spar_span facts = spar_scene_shape(&scene, 0)->facts;
    CHECK_HAS(scene.facts.data, "a b\ttwo lines\nTitle\nlong\t ");
    CHECK_INT(scene.match_facts.size, strlen("a b\ttwo lines\n"));
    CHECK_INT(facts.start, scene.match_facts.size);
    CHECK_INT(facts.size, strlen("Title\nlong\t\n") + 300);
    CHECK_TEXT(scene.fault.message, "");
    spar_scene_add(&scene, &(spar_shape){.form = SPAR_FORM_BOX});
    spar_scene_fact(&scene, "lost", "%d", 1);
    CHECK_HAS(scene.fault.message, "follows no shape with an id");
    drop(&scene);
}

static void ignore_event(void *context, const spar_event *event) {
}

static void count_frame(void *context, const spar_state *state, int milliseconds,
                        const void *moment) {
    ++*(int *)context;
}

/* With kings that fall, raiders that outlast a round, and rounds that end part-way through a beat.
 */
TEST(watching_a_lane_race_changes_no_match) {
    static const char *const params[] = {
        "{`mode`: `duel`}", "{`mode`: `duel`, `round_seconds`: 7, `king.hp`: 900}",
        "{`mode`: `duel`, `round_seconds`: 13, `king.hp`: 90000, `starting_gold`: 2000}"};
    for (int i = 0; i < SPAR_COUNT(params); i++) {
        spar_match *match = test_match(test_rules("lane_race", params[i]), "income", "random");
        for (match->seed = 1; match->seed <= 20; match->seed++) {
            int frames = 0;
            spar_events events = {ignore_event, &frames, .frame = count_frame};
            match->events = NULL;
            spar_match_play(match);
            uint64_t unwatched = match->record->state_hash;
            match->events = &events;
            spar_match_play(match);
            CHECK(match->record->state_hash == unwatched);
            CHECK(frames > 20);
            match->events = NULL;
        }
    }
}
