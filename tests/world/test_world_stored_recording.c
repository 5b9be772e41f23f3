/* A recording that the first release made, played by carom-bench's reader. */
#include "stored_game.h"

#include "scenes/playback.h"

TEST(a_recording_of_format_1_gives_the_events_and_slots_of_its_release) {
    failure why;
    scene *const source = scene_open(&(scene_request){.name = STORED "/game-1.carom"}, &why);
    if (!source) fail_msg("%s", why.text);
    playback *const player = playback_create(scene_describe(source), NULL, &why);
    frame shapes;
    for (uint32_t step = RECORDED_FRAME; step < GAME_FRAMES; step++) {
        playback_result stepped = {0};
        assert_true(scene_next(source, &shapes) && playback_step(player, &shapes, &stepped, &why));
        check_game_frame(playback_world(player), stepped.events, step, RECORDED_FRAME);
    }
    assert_false(scene_next(source, &shapes));
    playback_destroy(player);
    scene_close(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_of_format_1_gives_the_events_and_slots_of_its_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
