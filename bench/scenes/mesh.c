/* Reads a mesh through Assimp, as one box per triangle. */
#include "scenes/scene_file.h"

#include <ctype.h>
#include <string.h>

bool scene_file_is_mesh(const char *path) {
    static const char *const endings[] = {".obj", ".stl", ".ply", ".gltf", ".glb", ".fbx"};
    const char *dot = strrchr(path, '.');
    char ending[8] = "";
    for (size_t i = 0; dot && dot[i] && i + 1 < sizeof ending; i++)
        ending[i] = (char)tolower((unsigned char)dot[i]);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (!strcmp(ending, endings[i])) return true;
    return false;
}

#ifdef BENCH_HAS_ASSIMP
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>

enum { MAX_NODE_DEPTH = 1000 };

/* A corner that is NaN makes the box NaN, and so invalid. */
static scene_file_row bound_triangle(const struct aiMesh *mesh, const struct aiFace *face,
                                     const struct aiMatrix4x4 *transform) {
    scene_file_row row = {.values = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    for (int corner = 0; corner < 3; corner++) {
        struct aiVector3D vertex = mesh->mVertices[face->mIndices[corner]];
        aiTransformVecByMatrix4(&vertex, transform);
        const float point[3] = {vertex.x, vertex.y, vertex.z};
        for (int axis = 0; axis < 3; axis++) {
            if (point[axis] < row.values[axis] || isnan(point[axis])) row.values[axis] = point[axis];
            if (point[axis] > row.values[3 + axis]) row.values[3 + axis] = point[axis];
        }
    }
    return row;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_NODE_DEPTH deep */
static bool add_node(scene_file *out, const struct aiScene *model, const struct aiNode *node,
                     struct aiMatrix4x4 transform, int depth, const char *path, failure *why) {
    if (depth > MAX_NODE_DEPTH) return FAIL(why, "%s: nodes are nested more than %d deep", path, MAX_NODE_DEPTH);
    aiMultiplyMatrix4(&transform, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = model->mMeshes[node->mMeshes[i]];
        for (unsigned face = 0; face < mesh->mNumFaces; face++) {
            if (mesh->mFaces[face].mNumIndices != 3) continue;
            const scene_file_row row = bound_triangle(mesh, &mesh->mFaces[face], &transform);
            if (!scene_file_add(out, &row, path, why)) return false;
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(out, model, node->mChildren[i], transform, depth + 1, path, why)) return false;
    return true;
}

bool scene_file_read_mesh(scene_file *out, const char *path, failure *why) {
    const struct aiScene *model = aiImportFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate);
    if (!model) return FAIL(why, "%s: cannot read this mesh: %s", path, aiGetErrorString());
    out->shape = SHAPE_BOXES;
    out->dimensions = 3;
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    const bool read = add_node(out, model, model->mRootNode, identity, 0, path, why);
    aiReleaseImport(model);
    if (read && out->rows == 0) return FAIL(why, "%s: the mesh has no triangles", path);
    return read && scene_file_finish(out, path, why);
}

#else
bool scene_file_read_mesh(scene_file *out, const char *path, failure *why) {
    (void)out;
    return FAIL(why, "%s: this build cannot read meshes; install Assimp (libassimp-dev) and build again", path);
}
#endif
