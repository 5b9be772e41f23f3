/* Reads a mesh, as its triangles or as one box for each. */
#include "common/memory.h"
#include "files/meshes/formats.h"
#include "files/scene_file.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>

/* The build defines each READER as a function, or as NULL if its libraries are missing. */
static const struct mesh_format {
    const char *ending, *packages;
    mesh_reader *read;
} formats[] = {
    {".obj", "libtinyobjloader-dev", OBJ_READER},
    {".stl", "libcgal-dev", STL_READER},
    {".ply", "libcgal-dev", PLY_READER},
    {".gltf", "libtinygltf-dev, libdraco-dev and libglm-dev", GLTF_READER},
    {".glb", "libtinygltf-dev, libdraco-dev and libglm-dev", GLTF_READER},
    {".fbx", "libassimp-dev", FBX_READER},
};

static const struct mesh_format *format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (ends_with(path, formats[i].ending)) return &formats[i];
    return NULL;
}

bool scene_file_is_mesh(const char *path) { return format_of(path) != NULL; }

struct mesh_builder {
    shape_kind shape;
    scene_file *content;
    uint32_t coarse_triangles, crossed_faces;
    uint32_t triangles[MESH_MAX_CORNERS][3]; /* of the face that is being added */
};

/* A corner that is NaN makes the box NaN, and so invalid. */
static void bound_triangle(float values[FRAME_COLUMNS]) {
    float box[FRAME_COLUMNS] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 9; i++) {
        float *min = &box[i % 3], *max = &box[3 + i % 3];
        if (values[i] < *min || isnan(values[i])) *min = values[i];
        if (values[i] > *max) *max = values[i];
    }
    memcpy(values, box, sizeof box);
}

/* Whether floats are so far apart at the triangle that rounding may have moved it by a good part of its size. */
static bool is_coarse(const float corners[9]) {
    float size = 0, farthest = 0;
    for (int i = 0; i < 9; i++) {
        size = fmaxf(size, fabsf(corners[i] - corners[(i + 3) % 9]));
        farthest = fmaxf(farthest, fabsf(corners[i]));
    }
    return farthest * (FLT_EPSILON / 2) > SCENE_FILE_NOTABLE_ROUNDING * size;
}

static bool add_triangle(mesh_builder *out, const carom_point *corners, const uint32_t indices[3], failure *why) {
    scene_file_row row = {.shape = out->shape, .dimensions = 3};
    for (size_t k = 0; k < 3; k++)
        memcpy(&row.values[3 * k], &corners[indices[k]], sizeof *corners);
    out->coarse_triangles += is_coarse(row.values);
    if (row.shape == SHAPE_BOXES) bound_triangle(row.values);
    return scene_file_add(out->content, &row, "its triangles", why);
}

bool mesh_add_face(mesh_builder *out, const carom_point *corners, size_t count, failure *why) {
    if (count < 3) return true;
    if (count == 3) return add_triangle(out, corners, (const uint32_t[]){0, 1, 2}, why);
    if (count > MESH_MAX_CORNERS)
        return FAIL(why, "a face has more than %d corners, which is the limit", MESH_MAX_CORNERS);
    out->crossed_faces += !triangulate(corners, (uint32_t)count, out->triangles);
    for (size_t i = 0; i < count - 2; i++)
        if (!add_triangle(out, corners, out->triangles[i], why)) return false;
    return true;
}

static void describe(const mesh_builder *built) {
    scene_file *const content = built->content;
    if (built->shape == SHAPE_BOXES) APPEND(content->remarks.text, "; each is the box around a triangle");
    if (built->crossed_faces)
        scene_file_note(content, "faces that cross themselves, and may get triangles outside them: %" PRIu32,
                        built->crossed_faces);
    /* Any mesh may have a few triangles of no size. */
    if (built->coarse_triangles > content->rows / 2)
        scene_file_note(content, "rounding to float may move most triangles by a good part of their size; bring the "
                                 "mesh nearer to the origin");
}

bool scene_file_read_mesh(scene_file *out, const char *path, shape_kind shape, failure *why) {
    const struct mesh_format *const format = format_of(path);
    FILE *const stream = fopen(path, "rb");
    if (!stream) return FAIL(why, "cannot read %s: %s", path, strerror(errno));
    fclose(stream);
    if (!format->read)
        return FAIL(why, "%s: this build cannot read such meshes; install %s, and build again", path, format->packages);
    mesh_builder *const builder = memory_allocate(1, sizeof *builder);
    builder->shape = shape;
    builder->content = out;
    const bool read = format->read(path, builder, why);
    describe(builder);
    free(builder);
    if (!read) return FAIL(why, "%s: cannot read this mesh: %s", path, why->text);
    if (out->rows == 0) return FAIL(why, "%s: the mesh has no triangles", path);
    return scene_file_finish(out, path, why);
}
