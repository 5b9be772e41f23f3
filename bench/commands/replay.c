#include "commands/commands.h"

#include "common/output.h"
#include "pages/page.h"
#include "pages/replay_data.h"

#include <inttypes.h>

/* Three seconds of a generated scene. */
#define DEFAULT_FRAMES 180

static void add_frame(void *replay, const frame_record *record, const object_log *objects, const carom_events *events) {
    replay_data_add(replay, record, objects, events);
}

static bool say_what_is_held(const replay_data *replay, const profiler *timer, uint32_t first_number, failure *why) {
    const scene_facts *const facts = scene_describe(timer->source);
    const frame_log *const log = &timer->log;
    const frame_range held = replay_data_frames(replay);
    if (held.first == held.end)
        return FAIL(why, "--first-frame %" PRIu32 " is past the last frame of %s, which is %" PRIu32, first_number,
                    facts->name, log->frames[log->count - 1].number);
    if (held.end < log->count)
        complain("the page is full after %" PRIu32 " frames; --first-frame %" PRIu32 " shows the next ones",
                 held.end - held.first, log->frames[held.end].number);
    if (facts->max_count > REPLAY_MAX_OBJECTS)
        complain("the page draws the first %d of %u objects", REPLAY_MAX_OBJECTS, facts->max_count);
    return true;
}

int replay_command(int argc, char **argv) {
    const char *path = "replay.html";
    uint32_t first_number = 0;
    profiler timer = {.request.is_shown = true, .passes = DEFAULT_PASSES, .watch = add_frame};
    const option options[] = {{"first-frame", 0, "N", "begin the page at this frame, and open it there",
                               .integer = &first_number, .max = UINT32_MAX},
                              PROFILER_OPTIONS(timer),
                              OUTPUT_OPTION(&path, "the page to write (default replay.html; - is stdout)")};
    const command_syntax syntax = {
        .operands = "SCENE|FILE",
        .description = "Times a scene as profile does, and writes a web page that plays it with each shape coloured\n"
                       "by its events. A generated scene runs for 180 frames unless --frames is given. The page\n"
                       "draws up to 100,000 objects, and ends after 36,000 frames or at about 64 MiB.\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = 1};
    arguments_parse(&syntax, argc, argv);
    timer.request.name = argv[1];
    timer.request.generated_frames =
        DEFAULT_FRAMES + (first_number <= SCENE_MAX_FRAMES - DEFAULT_FRAMES ? first_number : 0);

    failure why;
    const bool opened = inputs_are_spared(argv + 1, 1, path, &why) && profiler_open(&timer, &why);
    replay_data *const replay = opened ? replay_data_create(scene_describe(timer.source), first_number) : NULL;
    timer.watcher = replay;
    const bool recorded = opened && profiler_run(&timer, &why) && say_what_is_held(replay, &timer, first_number, &why);
    const int code =
        recorded ? page_write(&replay_page, replay_data_finish(replay, &timer.log), path) : failure_report(&why);
    replay_data_destroy(replay);
    profiler_close(&timer);
    return code;
}
