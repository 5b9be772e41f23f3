/* For each error bound of a float filter, the pair on which a hill-climbing search found rounding to come nearest to
 * it. The filter gets its pair wrong if the bound is cut as the pair's comment says. The bounds of boxes include an
 * allowance for remove_scale, which these pairs do not use.
 *
 * For the last four, no input is known that fails a tenfold cut. Their bounds add up the worst case of every
 * rounding in a cross product and in the sums that follow, each at the full size of the pair. But the size is a sum
 * over all coordinates, so no two factors of a product can both be that large, and the derivations give that away to
 * stay short. filter_edges gives away most, since one bound serves its fifteen determinants. A bound that is too
 * large costs a little time and no answer.
 *
 * Four more bounds have no such case, for the same reason: the doubt in filter_triangle_in_frame, those of
 * estimate_cross_2d and find_edge_directions, and HULL_TOLERANCE. The last three are spent on doubles, whose rounding
 * inputs of 24 bits seldom reach at all. test_cases.c has the cases for the terms that grow with a box's skew. */
#ifndef TESTS_GEOMETRY_WORST_CASES_H
#define TESTS_GEOMETRY_WORST_CASES_H

#include <carom/geometry.h>

static const struct {
    carom_shape shape;
    float fields[15];
} worst_cases[][2] = {
    /* filter_sphere_capsule, cut 10-fold */
    {{CAROM_SHAPE_SPHERE, {0x1.6c2222p-5f, -0x1.1d71ep-6f, -0x1.0b6908p-6f, 0x1.7d195cp-3f}},
     {CAROM_SHAPE_CAPSULE,
      {0x1.0ffccp+0f, 0x1.52d8a2p-8f, 0x1.5599e2p-5f, 0x1.0cb1d2p+0f, -0x1.94d456p-6f, 0x1.8520b6p-5f, 0x1.a467fp-1f}}},
    /* filter_core_capsule, cut 10-fold */
    {{CAROM_SHAPE_CAPSULE,
      {-0x1.f2c8e8p-6f, -0x1.b0dacp-6f, -0x1.01f756p-7f, -0x1.f21562p-6f, -0x1.9ab08p-6f, -0x1.353e22p-7f,
       0x1.053dcp-1f}},
     {CAROM_SHAPE_CAPSULE,
      {0x1.eb0f84p-2f, -0x1.6da46p-11f, 0x1.c6fad4p-7f, 0x1.ec4fa2p-2f, 0x1.33e496p-10f, 0x1.cbeaf8p-7f,
       0x1.b2f2eep-11f}}},
    /* filter_capsule_triangle, cut 10-fold */
    {{CAROM_SHAPE_CAPSULE,
      {-0x1.e0b064p-2f, 0x1.40bcaep-5f, 0x1.9d7ba4p-1f, 0x1.3e19eap-3f, -0x1.1cdbcp-3f, 0x1.e629cp-6f, 0x1.879eecp-1f}},
     {CAROM_SHAPE_TRIANGLE,
      {0x1.d9265p-1f, -0x1.008e96p-10f, 0x1.30d72cp-6f, 0x1.d367f4p-1f, -0x1.31f0eep-5f, 0x1.fc1876p-10f,
       0x1.d98af2p-1f, 0x1.460ab4p-5f, 0x1.30d452p-5f}}},
    /* filter_sphere_obb, cut 12-fold */
    {{CAROM_SHAPE_SPHERE, {0x1.c55c44p-7f, 0x1.f5bc3p-7f, 0x1.1ab19cp-5f, 0x1.05e1ap-1f}},
     {CAROM_SHAPE_OBB,
      {0x1.0b54fap-1f, -0x1.10801ap-5f, -0x1.042372p-9f, 0x1.0518f4p-12f, 0x1.3b7288p-10f, 0x1.7f7034p-11f,
       0x1.fe1a98p-1f, 0x1.6e10dcp-5f, -0x1.2ce316p-4f, -0x1.fe1e0cp-6f, 0x1.f7bc56p-1f, 0x1.68e49ap-3f, 0x1.4848bp-4f,
       -0x1.62df56p-3f, 0x1.f6952p-1f}}},
    /* filter_capsule_in_frame, cut 11-fold */
    {{CAROM_SHAPE_CAPSULE,
      {0x1.12cddep-10f, -0x1.813eccp-9f, -0x1.483416p-6f, 0x1.ff1932p-10f, -0x1.712aap-7f, 0x1.bdba76p-8f,
       0x1.0b594cp-13f}},
     {CAROM_SHAPE_OBB,
      {0x1.024f4ap-1f, -0x1.4f6f7cp-8f, -0x1.4bdc26p-6f, 0x1.0767e4p-6f, 0x1.014178p-1f, 0x1.89e686p-6f,
       -0x1.7de658p-6f, 0x1.2138b8p-4f, -0x1.fe9522p-1f, -0x1.ff862ep-1f, 0x1.1ae3d2p-5f, 0x1.a6aa44p-6f,
       0x1.290774p-5f, 0x1.fe6a78p-1f, 0x1.1da7ep-4f}}},
    /* filter_segment_in_frame, cut 12-fold */
    {{CAROM_SHAPE_SEGMENT, {0x1.b43a62p-10f, 0x1.8c9e2cp-7f, 0x1.c3ee3p-5f, 0x1.8490f6p-9f}},
     {CAROM_SHAPE_OBB,
      {0x1.1839c8p-3f, 0x1.ee2194p-9f, -0x1.6da4eap-10f, 0x1.177e4cp-5f, 0x1.44c85ap-6f, 0x1.2bce84p-4f, 0x1.7cfd7p-2f,
       0x1.c65d66p-1f, 0x1.16a07ep-2f, -0x1.bcfd54p-3f, -0x1.9d243ap-3f, 0x1.e8fa8ap-1f, 0x1.ce09e2p-1f, -0x1.a8664p-2f,
       0x1.e25e3cp-4f}}},
    /* filter_obb_in_frame, cut 12-fold */
    {{CAROM_SHAPE_OBB,
      {-0x1.243bbap-10f, -0x1.1473eap-5f, -0x1.63775cp-5f, 0x1.f42a1ep-9f, 0x1.2f49f4p-6f, 0x1.124028p-4f,
       -0x1.a17c1p-4f, -0x1.b31ed8p-3f, 0x1.f194eap-1f, -0x1.f3a90ap-1f, -0x1.585818p-3f, -0x1.1ce4dcp-3f,
       0x1.8b2d12p-3f, -0x1.ecd954p-1f, -0x1.858952p-3f}},
     {CAROM_SHAPE_OBB,
      {0x1.06c53ap+0f, 0x1.046082p-5f, 0x1.2b61f2p-5f, 0x1.3a6e5ep-5f, 0x1.011792p+0f, 0x1.7d046ep-4f, 0x1.011892p-3f,
       -0x1.e95272p-1f, -0x1.1097ep-2f, 0x1.f6d466p-1f, 0x1.4eafbep-4f, 0x1.5bb3f4p-3f, -0x1.1fc132p-3f,
       -0x1.21890ep-2f, 0x1.e5cf4ep-1f}}},
    /* outlines_touch, cut 10-fold */
    {{CAROM_SHAPE_CAPSULE,
      {0x1.3223ep-13f, -0x1p+0f, 0x1.25462p-13f, 0x1.3223ep-13f, -0x1p+0f, 0x1.25462p-13f, 0x1p+0f}},
     {CAROM_SHAPE_CAPSULE,
      {0x1.1289ep+21f, 0x1p+0f, 0x1.07002p+21f, -0x1.1289ep+21f, 0x1p+0f, -0x1.07002p+21f, 0x1p+0f}}},
    /* the width in filter_sphere_triangle, cut 10-fold */
    {{CAROM_SHAPE_SPHERE, {-0x1.755f12p-17f, -0x1.83d21p-16f, -0x1.4a2cc6p-17f, 0x1.c7c14p-19f}},
     {CAROM_SHAPE_TRIANGLE,
      {0x1.c92b9cp-1f, -0x1.1e503p-2f, -0x1.695c68p-2f, -0x1.c92b9cp-1f, 0x1.1e503p-2f, 0x1.695c68p-2f, 0x1.a0171p-3f,
       -0x1.0511e2p-4f, -0x1.492624p-4f}}},
    /* the width in filter_triangle_in_frame, cut 10-fold */
    {{CAROM_SHAPE_OBB,
      {-0x1.2fde04p-10f, -0x1.76a12cp-10f, -0x1.203eeep-13f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x1p+0f, 0x0p+0f, 0x0p+0f,
       0x0p+0f, 0x1p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x1p+0f}},
     {CAROM_SHAPE_TRIANGLE,
      {-0x1.36b35p-4f, 0x1.3ffbc4p-3f, -0x1.f837fp-1f, 0x1.36b35p-4f, -0x1.3ffbc4p-3f, 0x1.f837fp-1f, -0x1.099004p-10f,
       -0x1.a0c684p-8f, 0x1.71222cp-6f}}},
    /* the squared skew in filter_capsule_in_frame, cut 10-fold */
    {{CAROM_SHAPE_SPHERE, {0x1.ffd1cp+0f, 0x1.edf4a8p-1f, 0x1.ab6fd8p+0f, 0x1.c1d996p-2f}},
     {CAROM_SHAPE_OBB,
      {0x1.80549ap+1f, 0x1.8c5acp-3f, 0x1.42ccd8p-1f, 0x1.1cb5f8p-1f, 0x1.571b3cp-1f, 0x1.e271c6p-1f, 0x1p+0f,
       0x1.7784f6p-5f, 0x0p+0f, 0x0p+0f, 0x1p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x1p+0f}}},
    /* footprint_holds, cut 10-fold */
    {{CAROM_SHAPE_SPHERE, {-0x1.fc0472p-2f, -0x1.26db86p-6f, 0x1.0ee884p-5f, 0x0p+0f}},
     {CAROM_SHAPE_OBB,
      {0x1.25d6p-8f, -0x1.26db86p-6f, 0x1.10a32ap-5f, 0x1.2ba454p-1f, 0x1.2ef116p-7f, 0x1.003f4p-1f, -0x1.611b3p-6f,
       0x0p+0f, 0x1.ffe18ep-1f, 0x0p+0f, 0x1p+0f, 0x0p+0f, -0x1.ffe18ep-1f, 0x0p+0f, -0x1.611b3p-6f}}},
    /* filter_triangle_in_frame, cut 16-fold */
    {{CAROM_SHAPE_TRIANGLE,
      {-0x1.cfecap-1f, -0x1.823a2ap-1f, -0x1.aa79ecp-6f, -0x1.0dc132p+0f, -0x1.9a2d84p-8f, 0x1.47fef6p-4f,
       0x1.85ec32p-7f, -0x1.94ecf4p-7f, -0x1.b74d3p-8f}},
     {CAROM_SHAPE_OBB,
      {0x1.9c7aecp-2f, 0x1.a7125ap-1f, -0x1.71bffap-7f, 0x1.c6028cp-1f, 0x1.6e1e12p-2f, 0x1.12d004p-3f, -0x1.52de94p-1f,
       -0x1.7f7b52p-1f, -0x1.fd479p-6f, -0x1.589954p-1f, 0x1.3955c4p-1f, -0x1.a948d8p-2f, 0x1.520324p-2f,
       -0x1.040daep-2f, -0x1.d17b86p-1f}}},
    /* filter_projections, cut 16-fold */
    {{CAROM_SHAPE_TRIANGLE,
      {0x1.1e2998p-10f, -0x1.d027b4p-5f, 0x0p+0f, 0x1.47036cp-8f, 0x1.831a14p-10f, 0x0p+0f, -0x1.219b6cp-9f,
       -0x1.08d8ecp-7f, 0x0p+0f}},
     {CAROM_SHAPE_TRIANGLE,
      {0x1.15dc4cp-1f, -0x1.20b3ccp-7f, 0x0p+0f, 0x1.0ccc84p-8f, -0x1.81b45cp-7f, 0x0p+0f, 0x1.14f9acp-1f,
       -0x1.5dd6bep-8f, 0x0p+0f}}},
    /* filter_sphere_triangle, cut 20-fold */
    {{CAROM_SHAPE_SPHERE, {0x1.6b9696p-9f, 0x1.c68666p-5f, 0x1.665f54p-9f, 0x1.0c239cp+0f}},
     {CAROM_SHAPE_TRIANGLE,
      {0x1.0c794p+0f, 0x1.7b69bcp-14f, 0x1.d58396p-11f, 0x1.120a56p+0f, -0x1.701afcp-14f, 0x1.9fd7d8p-11f,
       0x1.0c7f3ap+0f, 0x1.5aa05p-11f, 0x1.ca84c6p-5f}}},
    /* filter_edges, cut 126-fold */
    {{CAROM_SHAPE_TRIANGLE,
      {-0x1.c54fa4p-2f, 0x1.7d227p-2f, 0x1.875992p-6f, 0x1.994b7ep-6f, 0x1.2d637ap-6f, -0x1.a2b0a2p-1f, 0x1.81408p-1f,
       -0x1.c2ca02p-6f, 0x1.cf3104p-6f}},
     {CAROM_SHAPE_TRIANGLE,
      {0x1.281a1cp-1f, -0x1.f33a3ap-1f, -0x1.cf1a5cp-1f, 0x1.523852p-1f, 0x1.16cecp-5f, -0x1.279adap-5f, 0x1.9a84e2p+0f,
       -0x1.04d0ccp-5f, 0x1.0c3e32p-14f}}},
};

#endif
