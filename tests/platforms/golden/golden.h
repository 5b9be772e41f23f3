/* The golden digests: one number for all that each part of the library answers on fixed inputs.
 *
 * The program needs only the C library. It does no float arithmetic that could round, so its inputs are the same under
 * any compiler flags and floating-point mode. */
#ifndef TESTS_GOLDEN_H
#define TESTS_GOLDEN_H

#include "../../support/random.h"

#include <carom/carom.h>
#include <string.h>

/* Digests take numbers, not bytes, so that byte order and the width of size_t do not show. */

typedef struct digest {
    uint64_t value;
} digest;

void note(digest *sum, uint64_t number);
void note_bytes(digest *sum, const uint8_t *bytes, size_t count);
void note_words(digest *sum, const void *floats_or_integers, size_t count);
void note_pairs(digest *sum, carom_pairs pairs);
void note_events(digest *sum, const carom_events *events, const carom_slots *slots);

/* Ends the program if a call that must work has failed. */
#define must(call) require_ok(call, #call)
void require_ok(carom_status status, const char *call);

/* How a length becomes a float. */
typedef enum material {
    SMOOTH, /* as it is */
    GRID,   /* whole numbers: many ties */
    NEAR,   /* within 2 ulp of the grid */
    VAST,   /* NEAR, so large that products overflow */
    TINY,   /* NEAR, around the smallest normal float */
    MIXED,  /* SMOOTH, times a random power of two */
    BROKEN, /* GRID, with some NaNs, infinities and wrong signs */
    MATERIALS
} material;

enum { UNIT = 1 << 12 };

/* length counts in 1 / UNIT, and is within +-2^24. */
float float_of(material kind, int32_t length, uint64_t *seed);

/* Odd, so that every target has a tail. */
enum { SET_SIZE = 203 };

/* One set of each kind of shape. The views have no z if the sample is flat. */
typedef struct shape_sets {
    float points[6][3][SET_SIZE], min[3][SET_SIZE], max[3][SET_SIZE], sizes[3][SET_SIZE], moves[3][SET_SIZE];
    carom_spheres spheres;
    carom_aabbs aabbs;
    carom_lines lines;
    carom_segments segments;
    carom_planes planes;
    carom_triangles triangles;
    carom_obbs obbs;
    carom_vectors centers, half_sizes, motions;
} shape_sets;

typedef struct sample {
    material kind;
    bool is_flat;
    shape_sets a, b;
    carom_pair candidate_items[SET_SIZE];
    carom_pairs candidates;
} sample;

/* Each material in 3D and in 2D, and then one of 3D against 2D. */
enum { SAMPLES = 2 * MATERIALS + 1 };
const sample *sample_at(uint32_t index);

/* Single shapes, which serve as probes too. */
carom_sphere sphere_at(const shape_sets *sets, uint32_t i);
carom_aabb aabb_at(const shape_sets *sets, uint32_t i);
carom_segment segment_at(const shape_sets *sets, uint32_t i);
carom_line line_at(const shape_sets *sets, uint32_t i);
carom_ray ray_at(const shape_sets *sets, uint32_t i);
carom_point point_at(const shape_sets *sets, uint32_t i);
carom_vector motion_at(const shape_sets *sets, uint32_t i);
carom_plane plane_at(const shape_sets *sets, uint32_t i);
carom_triangle triangle_at(const shape_sets *sets, uint32_t i);
carom_triangle_2d triangle_2d_at(const shape_sets *sets, uint32_t i);
carom_obb obb_at(const shape_sets *sets, uint32_t i);

/* The same by the tag of a shape. */
enum { SHAPES = 6 };
carom_geometries set_of(const shape_sets *sets, uint32_t shape);
carom_geometry one_of(const shape_sets *sets, uint32_t shape, uint32_t i);
carom_sweep sweep_of(const shape_sets *sets, uint32_t shape, uint32_t i);

/* Many pairs of shapes need big floats, which are slow under an emulator, so some cases use only the front of a set. */
enum { FRONT = 35 };
carom_geometries front_of(const shape_sets *sets, uint32_t shape);

/* How many shapes of a set are used as probes, and how many are given to a function that takes single ones. */
enum { PROBES = 4, SINGLES = 16 };

/* Has one of the two functions. One that takes options must give the same digest with any number of workers. */
typedef struct golden_case {
    const char *name;
    void (*on_sample)(digest *sum, const sample *in);
    void (*with_options)(digest *sum, const carom_options *options);
} golden_case;

#define SAMPLE_CASE(name)                                                                                              \
    { #name, name, NULL }
#define OPTIONS_CASE(name)                                                                                             \
    { #name, NULL, name }

/* Each ends with a NULL name. */
extern const golden_case overlap_cases[], line_cases[], point_cases[], ray_cases[], motion_cases[], shape_cases[];
extern const golden_case geometry_cases[], bvh_cases[];
extern const golden_case broadphase_cases[], event_cases[], world_cases[];

#endif
