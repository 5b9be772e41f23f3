#include "commands/commands.h"

#include "common/output.h"
#include "pages/page.h"
#include "pages/replay_data.h"

/* Three seconds of a generated scene. */
#define DEFAULT_FRAMES 180

static bool record(scene *source, playback *player, replay_data *replay, failure *why) {
    const scene_facts *facts = scene_describe(source);
    uint32_t frames = 0;
    for (frame shapes; !replay_data_is_full(replay) && scene_next(source, &shapes); frames++) {
        playback_result stepped;
        if (!playback_step(player, &shapes, &stepped, why)) return false;
        replay_data_add(replay, &shapes, &stepped);
    }
    if (frames < facts->frames) complain("the page is full after %u of %u frames", frames, facts->frames);
    if (facts->max_count > REPLAY_MAX_OBJECTS)
        complain("the page draws the first %d of %u objects", REPLAY_MAX_OBJECTS, facts->max_count);
    return frames > 0 || FAIL(why, "%s has no frames", facts->name);
}

int replay_command(int argc, char **argv) {
    const char *path = "replay.html";
    scene_request request = {.generated_frames = DEFAULT_FRAMES, .is_shown = true};
    const option options[] = {SCENE_OPTIONS(request),
                              OUTPUT_OPTION(&path, "the page to write (default replay.html; - is stdout)")};
    const command_syntax syntax = {
        .operands = "SCENE|FILE",
        .description = "Steps a scene through the library, and writes a web page that plays it with each shape\n"
                       "coloured by its events. A generated scene runs for 180 frames unless --frames is given.\n"
                       "The page draws up to 100,000 objects, and ends after 3,600 frames or at about 64 MiB.\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = 1};
    arguments_parse(&syntax, argc, argv);
    request.name = argv[1];

    failure why;
    scene *source = inputs_are_spared(argv + 1, 1, path, &why) ? scene_open(&request, &why) : NULL;
    playback *player = source ? playback_create(scene_describe(source), NULL, &why) : NULL;
    replay_data *replay = player ? replay_data_create(scene_describe(source)) : NULL;
    const bool recorded = replay && record(source, player, replay, &why);
    const int code = recorded ? page_write(&replay_page, replay_data_finish(replay), path) : failure_report(&why);
    replay_data_destroy(replay);
    playback_destroy(player);
    scene_close(source);
    return code;
}
