/* What has to be done before Assimp reads a mesh, for files that it would misread without a word, or crash on. */
#ifndef BENCH_MESH_FORMATS_H
#define BENCH_MESH_FORMATS_H

#include "common/failure.h"

#include <stdint.h>

#define MESH_MAX_NODE_DEPTH 1000
#define MESH_MAX_NODES (UINT32_C(1) << 22) /* in a glTF, where a node counts once for each path that leads to it */
#define OBJ_MAX_BYTES UINT32_MAX           /* without comments */

/* Refuses a .gltf or .glb whose geometry depends on an extension, or whose nodes are bad or past the limits. */
bool gltf_check(FILE *stream, failure *why);

/* Starts as all zero. The caller frees bytes. */
typedef struct obj_text {
    char *bytes;
    size_t size, capacity;
} obj_text;

/* Reads an OBJ file into the plain form that Assimp understands. Assimp skips a vertex in any other form, and every
 * later face then gets the wrong corners. */
bool obj_read_plain(FILE *stream, obj_text *out, failure *why);

#endif
