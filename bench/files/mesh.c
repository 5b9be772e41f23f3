/* Reads a mesh through Assimp, as its triangles or as one box for each. */
#include "common/text.h"
#include "files/mesh_formats.h"
#include "files/scene_file.h"

#include <string.h>

bool scene_file_is_mesh(const char *path) {
    static const char *const endings[] = {".obj", ".stl", ".ply", ".gltf", ".glb", ".fbx"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ends_with(path, endings[i])) return true;
    return false;
}

#ifdef BENCH_HAS_ASSIMP
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct mesh_reader {
    const struct aiScene *model;
    shape_kind shape;
    const char *path;
    scene_file *out;
    uint32_t coarse_triangles;
} mesh_reader;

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

/* Whether floats are so far apart at the triangle that rounding may have moved it by a good part of its size. Assimp
 * does not keep the numbers that the file had. */
static bool is_coarse(const float corners[9]) {
    float size = 0, farthest = 0;
    for (int i = 0; i < 9; i++) {
        size = fmaxf(size, fabsf(corners[i] - corners[(i + 3) % 9]));
        farthest = fmaxf(farthest, fabsf(corners[i]));
    }
    return farthest * (FLT_EPSILON / 2) > SCENE_FILE_NOTABLE_ROUNDING * size;
}

static scene_file_row read_triangle(mesh_reader *reader, const struct aiMesh *mesh, const struct aiFace *face,
                                    const struct aiMatrix4x4 *transform) {
    scene_file_row row = {.shape = reader->shape, .dimensions = 3};
    for (size_t corner = 0; corner < 3; corner++) {
        struct aiVector3D vertex = mesh->mVertices[face->mIndices[corner]];
        aiTransformVecByMatrix4(&vertex, transform);
        memcpy(&row.values[3 * corner], (float[3]){vertex.x, vertex.y, vertex.z}, 3 * sizeof(float));
    }
    reader->coarse_triangles += is_coarse(row.values);
    if (row.shape == SHAPE_BOXES) bound_triangle(row.values);
    return row;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MESH_MAX_NODE_DEPTH deep */
static bool add_node(mesh_reader *reader, const struct aiNode *node, struct aiMatrix4x4 transform, int depth,
                     failure *why) {
    if (depth > MESH_MAX_NODE_DEPTH)
        return FAIL(why, "%s: nodes are nested more than %d deep", reader->path, MESH_MAX_NODE_DEPTH);
    aiMultiplyMatrix4(&transform, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = reader->model->mMeshes[node->mMeshes[i]];
        for (unsigned face = 0; face < mesh->mNumFaces; face++) {
            if (mesh->mFaces[face].mNumIndices != 3) continue;
            const scene_file_row row = read_triangle(reader, mesh, &mesh->mFaces[face], &transform);
            if (!scene_file_add(reader->out, &row, reader->path, why)) return false;
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(reader, node->mChildren[i], transform, depth + 1, why)) return false;
    return true;
}

static bool import(const char *path, FILE *stream, const struct aiScene **model, failure *why) {
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
    if ((ends_with(path, ".gltf") || ends_with(path, ".glb")) && !gltf_check(stream, why)) return false;
    if (ends_with(path, ".obj")) {
        obj_text text = {0};
        const bool read = obj_read_plain(stream, &text, why);
        if (read) *model = aiImportFileFromMemory(text.bytes, (unsigned)text.size, steps, "obj");
        free(text.bytes);
        if (!read) return false;
    } else {
        *model = aiImportFile(path, steps);
    }
    return *model || FAIL(why, "%s", aiGetErrorString());
}

bool scene_file_read_mesh(scene_file *out, const char *path, shape_kind shape, failure *why) {
    FILE *stream = fopen(path, "rb");
    if (!stream) return FAIL(why, "cannot read %s: %s", path, strerror(errno));
    mesh_reader reader = {.shape = shape, .path = path, .out = out};
    const bool imported = import(path, stream, &reader.model, why);
    fclose(stream);
    if (!imported) return FAIL(why, "%s: cannot read this mesh: %s", path, why->text);

    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    const bool read = add_node(&reader, reader.model->mRootNode, identity, 0, why);
    aiReleaseImport(reader.model);
    if (read && out->rows == 0) return FAIL(why, "%s: the mesh has no triangles", path);
    if (shape == SHAPE_BOXES) APPEND(out->remarks.text, "; each is the box around a triangle");
    /* Any mesh may have a few triangles of no size. */
    if (reader.coarse_triangles > out->rows / 2)
        scene_file_note(out, "rounding to float may move most triangles by a good part of their size; bring the mesh "
                             "nearer to the origin");
    return read && scene_file_finish(out, path, why);
}

#else
bool scene_file_read_mesh(scene_file *out, const char *path, shape_kind shape, failure *why) {
    (void)out, (void)shape;
    return FAIL(why, "%s: this build cannot read meshes; install Assimp (libassimp-dev) and build again", path);
}
#endif
