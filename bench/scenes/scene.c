#include "scenes/scene.h"

#include "common/memory.h"
#include "common/platform.h"
#include "common/text.h"
#include "files/csv.h"
#include "files/recording.h"
#include "files/scene_file.h"
#include "scenes/generator.h"
#include "scenes/world_edits.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <string.h>

struct scene {
    scene_facts facts;
    char *name;
    uint32_t next;
    memory_pool memory; /* of the generator */

    /* The frames come from the first of these that is there. */
    generator *generated;
    recording *recorded;
    scene_file file;
};

static bool open_generated(scene *source, const recipe *chosen, const scene_request *request, failure *why) {
    scene_facts *facts = &source->facts;
    facts->shape = chosen->shape;
    if (request->shape) {
        facts->shape = strcmp(request->shape, "spheres") ? SHAPE_BOXES : SHAPE_SPHERES;
        if (strcmp(request->shape, shape_name(facts->shape)) != 0)
            return FAIL(why, "--shape is boxes or spheres, not '%s'", request->shape);
    }
    facts->kind_set = SHAPE_BIT(facts->shape);
    facts->frames = request->frames ? request->frames : request->generated_frames ? request->generated_frames : 1;
    facts->max_count = request->count ? request->count : SCENE_DEFAULT_COUNT;
    if (chosen->count) facts->max_count = chosen->count;
    if (chosen->round_count) facts->max_count = chosen->round_count(facts->max_count);
    source->generated =
        generator_create(&source->memory, chosen, facts->shape, facts->dimensions, facts->max_count, request->seed);
    return true;
}

static bool is_stdin(const char *path) { return !strcmp(path, "-"); }

static const char *name_in_messages(const char *path) { return is_stdin(path) ? "standard input" : path; }

/* A file that is refused, and is not named as a table is, may be a recording, or a mesh of a type that is not read. */
static void mention_other_types(const char *path, failure *why) {
    static const char *const table_endings[] = {".csv", ".CSV", ".tsv", ".txt", ".dat"};
    const char *name = without_folders(path);
    for (size_t i = 0; i < COUNT_OF(table_endings); i++)
        if (strstr(name, table_endings[i])) return;
    if (strchr(name, '.'))
        failure_set(why, "%s. A mesh must end in " SCENE_FILE_MESH_ENDINGS ", and a recording in .carom", why->text);
}

static bool read_csv(scene_file *out, const scene_request *request, bool can_rewind, failure *why) {
    const char *const path = request->name;
    gzFile stream = is_stdin(path) ? gzdopen(fileno(stdin), "rb") : gzopen(path, "rb");
    if (!stream) return FAIL(why, "cannot read %s: %s", path, strerror(errno));
    const bool read = (!can_rewind || csv_check_length(stream, path, why)) &&
                      scene_file_read_csv(out, stream, name_in_messages(path), request->table, why);
    gzclose(stream);
    if (!read && out->rows == 0) mention_other_types(path, why);
    return read;
}

static bool check_file_request(const scene_request *request, path_kind kind, failure *why) {
    const char *path = request->name;
    if (kind == PATH_FOLDER) return FAIL(why, "%s is a folder, not a scene file", path);
    if (kind == PATH_MISSING && !strpbrk(path, "./\\"))
        return FAIL(why, "'%s' is neither a file nor a scene for this command; 'carom-bench info' lists the scenes",
                    path);
    if (request->count || request->seed || (request->shape && !scene_file_is_mesh(path)) ||
        (request->frame_rate != 0 && !request->is_shown))
        return FAIL(why, "--count, --seed, --shape and --frame-rate are for generated scenes, and %s is a file", path);
    return true;
}

static bool read_mesh(scene_file *out, const scene_request *request, failure *why) {
    const shape_kind shape = request->shape && !strcmp(request->shape, "triangles") ? SHAPE_TRIANGLES : SHAPE_BOXES;
    if (request->shape && strcmp(request->shape, shape_name(shape)) != 0)
        return FAIL(why, "--shape is boxes or triangles for a mesh, not '%s'", request->shape);
    return scene_file_read_mesh(out, request->name, shape, why);
}

static void say_what_was_read(const char *path, const scene_facts *facts, const char *remarks) {
    failure shapes = {""};
    for (shape_kind shape = 0; shape < SHAPE_KIND_COUNT; shape++) {
        if (!(facts->kind_set & SHAPE_BIT(shape))) continue;
        const char *joint = !*shapes.text ? "" : facts->kind_set >> shape > 1 ? ", " : " and ";
        failure_set(&shapes, "%s%s%s", shapes.text, joint, shape_name(shape));
    }
    complain("read %s: %" PRIu32 "D %s, %" PRIu32 " frame%s, %s%" PRIu32 " object%s%s%s%s%s", path, facts->dimensions,
             shapes.text, facts->frames, facts->frames == 1 ? "" : "s", facts->count_varies ? "up to " : "",
             facts->max_count, facts->max_count == 1 ? "" : "s", facts->has_layers ? ", with layers" : "",
             facts->has_groups ? ", with groups" : "", facts->has_masks ? ", with masks" : "", remarks);
}

static void describe_file(const scene_file *file, const char *path) {
    const scene_facts facts = scene_file_facts(file, file->facts.frames);
    say_what_was_read(path, &facts, file->remarks.text);
    for (uint32_t note = 0; note < file->note_count; note++)
        complain("note: %s: %s", path, file->notes[note].text);
}

/* Invalid shapes are allowed, since engines park objects so. But they may also mean that a column is mistaken. */
static void note_invalid_shape(scene_file *file) {
    for (uint32_t index = 0; index < file->facts.frames; index++) {
        const frame shapes = scene_file_frame(file, index);
        const carom_invalid first = frame_first_invalid(&shapes);
        if (first.flaw == CAROM_FLAW_NONE) continue;
        const uint32_t line = file->lines[file->starts[index] + first.index]; /* 0 in a mesh */
        scene_file_note(file, "%s %" PRIu32 ": %s; this and any other invalid shape hits nothing",
                        line ? "line" : "triangle", line ? line : first.index, carom_flaw_text(first.flaw));
        return;
    }
}

static bool open_recording(scene *source, const scene_request *request, failure *why) {
    const char *path = request->name;
    gzFile stream = gzopen(path, "rb");
    if (!stream) return FAIL(why, "cannot read %s: %s", path, strerror(errno));
    scene_facts *const facts = &source->facts;
    source->recorded =
        recording_open(stream, path, request->frames ? request->frames : SCENE_MAX_FRAMES + 1, facts, why);
    if (!source->recorded) return false;
    if (request->needs_only_edits) recording_skip_objects(source->recorded);
    say_what_was_read(path, facts, "");
    const char *const damage = recording_damage(source->recorded);
    if (damage)
        complain("note: %s: %s; it plays the %" PRIu32 " whole step%s before that", path, damage, facts->frames,
                 facts->frames == 1 ? "" : "s");
    if (facts->matrix_varies)
        complain("note: %s: its matrix of layers changes, and 'generate' writes only the first", path);
    return true;
}

static bool open_file(scene *source, const scene_request *request, failure *why) {
    const char *path = request->name;
    const path_kind kind = is_stdin(path) ? PATH_OTHER : platform_path_kind(path);
    if (!check_file_request(request, kind, why)) return false;
    if (recording_is_named(path)) return open_recording(source, request, why);
    scene_file *file = &source->file;
    if (!(scene_file_is_mesh(path) ? read_mesh(file, request, why) : read_csv(file, request, kind == PATH_FILE, why)))
        return false;
    const uint32_t frames =
        request->frames && request->frames < file->facts.frames ? request->frames : file->facts.frames;
    source->facts = scene_file_facts(file, frames);
    note_invalid_shape(file);
    describe_file(file, name_in_messages(path));
    return true;
}

static bool check_numbers_and_table(const scene_request *request, bool is_generated, double frame_rate, failure *why) {
    if (frame_rate < 1e-3 || frame_rate > 1e6) return FAIL(why, "--frame-rate is from 0.001 to 1000000");
    if (request->table.radius > FLT_MAX) return FAIL(why, "--radius is too large for a float");
    const bool is_table = !is_generated && !recording_is_named(request->name) && !scene_file_is_mesh(request->name);
    return is_table || table_request_is_empty(request->table) ||
           FAIL(why, "--columns and --radius are for CSV files, and %s is not one", request->name);
}

scene *scene_open(const scene_request *request, failure *why) {
    scene *source = memory_allocate(1, sizeof *source);
    source->name = memory_copy_text(is_stdin(request->name) ? "stdin" : without_folders(request->name));
    memset(source->facts.collide, 0xff, sizeof source->facts.collide);
    const recipe *const chosen = recipe_find(request->family, request->name, &source->facts.dimensions);
    const double frame_rate = request->frame_rate != 0 ? request->frame_rate : 60;
    const bool usable = check_numbers_and_table(request, chosen != NULL, frame_rate, why);
    const bool opened =
        usable && (chosen ? open_generated(source, chosen, request, why) : open_file(source, request, why));
    source->facts.frame_rate = frame_rate;
    source->facts.name = source->name;
    if (opened) return source;
    scene_close(source);
    return NULL;
}

void scene_close(scene *source) {
    if (!source) return;
    pool_release(&source->memory);
    recording_close(source->recorded);
    scene_file_release(&source->file);
    free(source->name);
    free(source);
}

const scene_facts *scene_describe(const scene *source) { return &source->facts; }
bool scene_is_generated(const scene *source) { return source->generated != NULL; }

/* A recording is read again as it plays. If it has been overwritten meanwhile, no result can be trusted. */
static frame next_recorded(scene *source) {
    frame shapes;
    failure why;
    if (!recording_next(source->recorded, &shapes, &why)) exit(failure_report(&why));
    if (shapes.edits->collide) memcpy(source->facts.collide, shapes.edits->collide, sizeof source->facts.collide);
    return shapes;
}

bool scene_next(scene *source, frame *out) {
    if (source->next == source->facts.frames) return false;
    *out = source->generated  ? generator_next(source->generated, 1 / source->facts.frame_rate)
           : source->recorded ? next_recorded(source)
                              : scene_file_frame(&source->file, source->next);
    source->next++;
    return true;
}

void scene_rewind(scene *source) {
    source->next = 0;
    if (source->generated) generator_rewind(source->generated);
    if (source->recorded) recording_rewind(source->recorded);
}
