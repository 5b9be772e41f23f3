/* The commands that turn a scene into CSV: generate, pairs and events. */
#include "commands/commands.h"
#include "common/memory.h"
#include "common/output.h"
#include "files/csv_writer.h"
#include "scenes/answer.h"
#include "scenes/playback.h"

#include <inttypes.h>

enum { DEFAULT_EVENT_FRAMES = 60 };

typedef struct csv_command {
    const char *operand, *description;
    uint32_t generated_frames; /* by default */
    bool (*write)(scene *source, FILE *stream, failure *why);
    bool needs_only_edits; /* as in a scene_request */
} csv_command;

static bool write_to(const char *path, const csv_command *command, scene *source, failure *why) {
    output out;
    if (!output_open(&out, path, why)) return false;
    if (command->write(source, out.stream, why)) return output_commit(&out, why);
    output_discard(&out);
    return false;
}

static int run_csv_command(const csv_command *command, int argc, char **argv) {
    scene_request request = {.generated_frames = command->generated_frames,
                             .needs_only_edits = command->needs_only_edits};
    const char *path = NULL;
    const option options[] = {OUTPUT_OPTION(&path, "write here, not to stdout"), SCENE_OPTIONS(request)};
    const command_syntax syntax = {command->operand, command->description, options, COUNT_OF(options), 1, 1, NULL};
    arguments_parse(&syntax, argc, argv);
    request.name = argv[1];

    failure why;
    scene *source = scene_open(&request, &why);
    const bool written = source && write_to(path, command, source, &why);
    scene_close(source);
    return written ? EXIT_OK : failure_report(&why);
}

static bool write_scene(scene *source, FILE *stream, failure *why) {
    (void)why;
    bool first = true;
    for (frame shapes; !ferror(stream) && scene_next(source, &shapes); first = false) {
        if (first) csv_write_header(stream, scene_describe(source), &shapes);
        csv_write_frame(stream, scene_describe(source), &shapes);
    }
    return true;
}

/* Writes the pairs of both lists together, sorted. */
static void write_pairs(FILE *stream, const scene_facts *facts, uint32_t number, const char *event, carom_pairs first,
                        carom_pairs second) {
    const size_t count = first.count + second.count;
    carom_pair *const sorted = pairs_join(first, second);
    carom_pairs_sort(sorted, count);
    char start[32];
    snprintf(start, sizeof start, "%" PRIu32 ",%s", number, event);
    for (size_t i = 0; i < count; i++) {
        fputs(start, stream);
        csv_write_id(stream, facts, sorted[i].a);
        fputc(',', stream);
        csv_write_id(stream, facts, sorted[i].b);
        fputc('\n', stream);
    }
    free(sorted);
}

/* Plays the scene through a world, and writes each frame's events, or else the pairs that touch. */
static bool play(scene *source, bool as_events, FILE *stream, failure *why) {
    const scene_facts *const facts = scene_describe(source);
    const char *header = as_events ? "frame,event,a,b\n" : "frame,a,b\n";
    const carom_pairs none = {0};
    playback *const player = playback_create(facts, NULL, why);
    bool going = player != NULL;
    for (frame shapes; going && !ferror(stream) && scene_next(source, &shapes); header = "") {
        playback_result stepped;
        going = playback_step(player, &shapes, &stepped, why);
        if (!going) break;
        fputs(header, stream);
        if (as_events) {
            write_pairs(stream, facts, shapes.number, "exit,", stepped.events.exit, none);
            write_pairs(stream, facts, shapes.number, "enter,", stepped.events.enter, none);
            write_pairs(stream, facts, shapes.number, "stay,", stepped.events.stay, none);
        } else {
            write_pairs(stream, facts, shapes.number, "", stepped.events.enter, stepped.events.stay);
        }
    }
    playback_destroy(player);
    return going;
}

static bool write_touching(scene *source, FILE *stream, failure *why) { return play(source, false, stream, why); }
static bool write_events(scene *source, FILE *stream, failure *why) { return play(source, true, stream, why); }

int generate_command(int argc, char **argv) {
    static const csv_command command = {"SCENE|FILE",
                                        "Writes a scene as CSV: by default one frame of 10000 shapes. 'carom-bench "
                                        "info' lists the scenes.\nGiven a file, it writes what it read.\n",
                                        1, write_scene, false};
    return run_csv_command(&command, argc, argv);
}

int pairs_command(int argc, char **argv) {
    static const csv_command command = {
        "SCENE|FILE",
        "Writes the touching pairs of each frame as CSV: frame,a,b. They are ids with a "
        "< b, and sorted.\nFILE is CSV (which may be gzipped), a mesh, a recording, or - for CSV on stdin.\n",
        1, write_touching, true};
    return run_csv_command(&command, argc, argv);
}

int events_command(int argc, char **argv) {
    static const csv_command command = {"SCENE|FILE",
                                        "Plays a scene through the world, and writes CSV: frame,event,a,b. In each "
                                        "frame come exit, enter\nand stay, each "
                                        "sorted. A generated scene runs for 60 frames by default.\n",
                                        DEFAULT_EVENT_FRAMES, write_events, true};
    return run_csv_command(&command, argc, argv);
}
