/* What the reader of each mesh format hands to mesh.c. A library does each one's parsing. */
#ifndef BENCH_MESH_FORMATS_H
#define BENCH_MESH_FORMATS_H

#include <carom/points.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

CAROM_BEGIN
#include "common/failure.h"

#define MESH_MAX_CORNERS 32767 /* of one face */

typedef struct mesh_builder mesh_builder;

/* Adds the triangles of a face, which may be concave. One of fewer than three corners has none. */
bool mesh_add_face(mesh_builder *out, const carom_point *corners, size_t count, failure *why);

/* A failure does not name the file. */
typedef bool mesh_reader(const char *path, mesh_builder *out, failure *why);
mesh_reader mesh_read_obj, mesh_read_stl, mesh_read_ply, mesh_read_gltf, mesh_read_fbx;

/* Writes the count - 2 triangles of a polygon, as indices of its corners. Returns false if the polygon crosses itself
 * so that some of them lie outside it. */
bool triangulate(const carom_point *corners, uint32_t count, uint32_t (*triangles)[3]);

CAROM_END

#endif
