#include "scenes/scene.h"

#include "common/memory.h"
#include "common/platform.h"
#include "scenes/csv.h"
#include "scenes/generator.h"
#include "scenes/scene_file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

struct scene {
    scene_facts facts;
    char *name;
    uint32_t next;
    double frame_seconds;
    generator *generated; /* NULL for a file */
    scene_file file;
};

void scene_options(scene_request *request, option options[SCENE_OPTION_COUNT]) {
    const option all[SCENE_OPTION_COUNT] = {
        {"count", 0, "N", "shapes in a generated scene", .integer = &request->count, .min = 1, .max = SCENE_MAX_COUNT},
        {"seed", 0, "N", "another scene of the same kind (default 0)", .integer = &request->seed, .max = UINT32_MAX},
        {"shape", 0, "boxes|spheres", "what a generated scene is made of", .text = &request->shape},
        {"frames", 0, "N", "stop after this many frames", .integer = &request->frames, .min = 1,
         .max = SCENE_MAX_FRAMES},
        {"frame-rate", 0, "HZ", "frames per second of a generated scene (default 60)", .number = &request->frame_rate},
    };
    memcpy(options, all, sizeof all);
}

bool scene_is_generated(const char *name) {
    uint32_t dimensions;
    return recipe_find(name, &dimensions) != NULL;
}

static bool open_generated(scene *source, const scene_request *request, failure *why) {
    scene_facts *facts = &source->facts;
    const recipe *chosen = recipe_find(request->name, &facts->dimensions);
    facts->generated = true;
    facts->shape = chosen->spheres ? SHAPE_SPHERES : SHAPE_BOXES;
    if (request->shape) {
        facts->shape = strcmp(request->shape, "spheres") ? SHAPE_BOXES : SHAPE_SPHERES;
        if (strcmp(request->shape, shape_name(facts->shape)) != 0)
            return FAIL(why, "--shape is boxes or spheres, not '%s'", request->shape);
    }
    if (request->frame_rate != 0 && !(request->frame_rate >= 1e-3 && request->frame_rate <= 1e6))
        return FAIL(why, "--frame-rate is from 0.001 to 1000000");
    facts->frames = request->frames ? request->frames : 1;
    facts->max_count = request->count ? request->count : SCENE_DEFAULT_COUNT;
    if (chosen->count) facts->max_count = chosen->count;
    source->frame_seconds = 1 / (request->frame_rate != 0 ? request->frame_rate : 60);
    source->generated = generator_create(chosen, facts->shape, facts->dimensions, facts->max_count, request->seed);
    return true;
}

static bool read_file(scene_file *out, const char *path, failure *why) {
    if (!strcmp(path, "-")) return scene_file_read_csv(out, stdin, "standard input", why);
    const path_kind kind = platform_path_kind(path);
    if (kind == PATH_FOLDER) return FAIL(why, "%s is a folder, not a scene file", path);
    if (kind == PATH_MISSING && !strpbrk(path, "./\\"))
        return FAIL(why, "'%s' is neither a file nor a scene; 'carom-bench info' lists the scenes", path);
    FILE *stream = fopen(path, "rb");
    if (!stream) return FAIL(why, "cannot read %s: %s", path, strerror(errno));
    const bool read = scene_file_is_mesh(path) ? scene_file_read_mesh(out, path, why)
                                               : (kind != PATH_FILE || csv_check_length(stream, path, why)) &&
                                                     scene_file_read_csv(out, stream, path, why);
    fclose(stream);
    return read;
}

/* Invalid shapes are allowed, since engines park objects so. But they may also mean that a column is mistaken. */
static void note_invalid_shape(const scene_file *file, const char *path) {
    frame all = scene_file_frame(file, 0);
    all.count = file->rows;
    const carom_invalid first = frame_first_invalid(&all);
    if (first.flaw == CAROM_FLAW_NONE) return;
    const uint32_t line = file->lines[first.index]; /* 0 in a mesh */
    complain("note: %s: %s %" PRIu32 ": %s; this and any other invalid shape hits nothing", path,
             line ? "line" : "triangle", line ? line : first.index, carom_flaw_text(first.flaw));
}

static bool open_file(scene *source, const scene_request *request, failure *why) {
    const scene_file *file = &source->file;
    if (!read_file(&source->file, request->name, why)) return false;
    if (request->count || request->seed || request->shape || request->frame_rate != 0)
        return FAIL(why, "--count, --seed, --shape and --frame-rate are for generated scenes, and %s is a file",
                    request->name);
    scene_facts *facts = &source->facts;
    facts->shape = file->shape;
    facts->dimensions = file->dimensions;
    facts->frames = request->frames && request->frames < file->frames ? request->frames : file->frames;
    for (uint32_t index = 0; index < facts->frames; index++) {
        const uint32_t count = scene_file_frame(file, index).count;
        if (count > facts->max_count) facts->max_count = count;
    }
    if (file->has_matrix) memcpy(facts->collide, file->collide, sizeof facts->collide);
    note_invalid_shape(file, request->name);
    return true;
}

static const char *without_folders(const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\")) != NULL;)
        path = slash + 1;
    return path;
}

scene *scene_open(const scene_request *request, failure *why) {
    scene *source = memory_allocate(1, sizeof *source);
    source->facts.name = source->name =
        memory_copy_text(strcmp(request->name, "-") ? without_folders(request->name) : "stdin");
    memset(source->facts.collide, 0xff, sizeof source->facts.collide);
    if ((scene_is_generated(request->name) ? open_generated : open_file)(source, request, why)) return source;
    scene_close(source);
    return NULL;
}

void scene_close(scene *source) {
    if (!source) return;
    generator_destroy(source->generated);
    scene_file_release(&source->file);
    free(source->name);
    free(source);
}

const scene_facts *scene_describe(const scene *source) { return &source->facts; }

bool scene_next(scene *source, frame *out) {
    if (source->next == source->facts.frames) return false;
    *out = source->generated ? generator_next(source->generated, source->frame_seconds)
                             : scene_file_frame(&source->file, source->next);
    source->next++;
    return true;
}

void scene_rewind(scene *source) {
    source->next = 0;
    if (source->generated) generator_rewind(source->generated);
}
