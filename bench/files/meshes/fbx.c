/* FBX, through Assimp. */
#include "files/meshes/formats.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

enum { MAX_NODE_DEPTH = 1000 };

/* Assimp's validation has held each face to AI_MAX_FACE_INDICES. */
static bool add_mesh(const struct aiMesh *mesh, const struct aiMatrix4x4 *transform, mesh_builder *out, failure *why) {
    static carom_point corners[AI_MAX_FACE_INDICES];
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        for (unsigned k = 0; k < face->mNumIndices; k++) {
            struct aiVector3D vertex = mesh->mVertices[face->mIndices[k]];
            aiTransformVecByMatrix4(&vertex, transform);
            corners[k] = (carom_point){vertex.x, vertex.y, vertex.z};
        }
        if (!mesh_add_face(out, corners, face->mNumIndices, why)) return false;
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_NODE_DEPTH deep */
static bool add_node(const struct aiScene *model, const struct aiNode *node, struct aiMatrix4x4 transform, int depth,
                     mesh_builder *out, failure *why) {
    if (depth > MAX_NODE_DEPTH) return FAIL(why, "nodes are nested more than %d deep", MAX_NODE_DEPTH);
    aiMultiplyMatrix4(&transform, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_mesh(model->mMeshes[node->mMeshes[i]], &transform, out, why)) return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(model, node->mChildren[i], transform, depth + 1, out, why)) return false;
    return true;
}

bool mesh_read_fbx(const char *path, mesh_builder *out, failure *why) {
    const struct aiScene *const model = aiImportFile(path, aiProcess_ValidateDataStructure);
    if (!model) return FAIL(why, "%s", aiGetErrorString());
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    const bool read = add_node(model, model->mRootNode, identity, 0, out, why);
    aiReleaseImport(model);
    return read;
}
