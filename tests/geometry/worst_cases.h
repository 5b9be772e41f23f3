/* For each error bound of a float filter, the pair on which a hill-climbing search found rounding to come nearest to
 * it. The filter gets its pair wrong if the bound is cut as the pair's comment says. The bounds of boxes include an
 * allowance for remove_scale, so their boxes have a scale in their axes.
 *
 * For the last three, no input is known that fails a tenfold cut. Their bounds add up the worst case of every
 * rounding in a cross product and in the sums that follow, each at the full size of the pair. But the size is a sum
 * over all coordinates, so no two factors of a product can both be that large, and the derivations give that away to
 * stay short. filter_edges gives away most, since one bound serves its fifteen determinants. A bound that is too
 * large costs a little time and no answer.
 *
 * Four more bounds have no such case, for the same reason: the doubt in filter_triangle_in_frame, those of
 * estimate_cross_2d and find_edge_directions, and HULL_TOLERANCE. All but the first are spent on doubles, whose
 * rounding inputs of 24 bits seldom reach at all. test_cases.c has the cases for the terms that grow with a box's skew.
 */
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
    /* filter_sphere_obb, cut 10-fold */
    {{CAROM_SHAPE_SPHERE, {0x1.c55c44p-7f, 0x1.f5bc3p-7f, 0x1.1ab19cp-5f, 0x1.05e1ap-1f}},
     {CAROM_SHAPE_OBB,
      {0x1.0b54fap-1f, -0x1.10801ap-5f, -0x1.042372p-9f, 0x1.07d7acp-11f, 0x1.46218ep-9f, 0x1.567988p-10f,
       0x1.01baep+1f, 0x1.71e8d8p-4f, -0x1.300bc4p-3f, -0x1.07b27ap-4f, 0x1.0465f4p+1f, 0x1.751daep-2f, 0x1.253656p-3f,
       -0x1.3cf5eap-2f, 0x1.c0e3fap+0f}}},
    /* filter_capsule_in_frame, cut 10-fold */
    {{CAROM_SHAPE_CAPSULE,
      {0x1.132224p-10f, -0x1.1c6f1ep-9f, -0x1.5cfa02p-6f, 0x1.fdefp-10f, -0x1.71dcfp-7f, 0x1.be3e14p-8f,
       0x1.0b54cep-13f}},
     {CAROM_SHAPE_OBB,
      {0x1.026134p-1f, -0x1.495a88p-8f, -0x1.4af946p-6f, 0x1.0205ecp-5f, 0x1.1dc35ap-1f, 0x1.735ba2p-5f,
       -0x1.80131ap-5f, 0x1.22de34p-3f, -0x1.00beacp+1f, -0x1.1c06eep+0f, 0x1.3a2722p-5f, 0x1.d56024p-6f,
       0x1.2a2254p-4f, 0x1.00284p+1f, 0x1.1eb85cp-3f}}},
    /* filter_segment_in_frame, cut 10-fold */
    {{CAROM_SHAPE_SEGMENT, {0x1.6c6588p-10f, 0x1.787822p-7f, 0x1.7168aep-5f, 0x1.fd1d6ap-9f}},
     {CAROM_SHAPE_OBB,
      {0x1.04e7ap-3f, 0x1.82896ep-8f, -0x1.39049p-10f, 0x1.28f2acp-4f, 0x1.2e91a6p-5f, 0x1.38b852p-3f, 0x1.9a0edp-1f,
       0x1.e904cp+0f, 0x1.2be2f2p-1f, -0x1.f63a8ep-3f, -0x1.d2474ap-3f, 0x1.13efacp+0f, 0x1.e1488ep+0f, -0x1.ba138ep-1f,
       0x1.f6744cp-3f}}},
    /* filter_obb_in_frame, cut 10-fold */
    {{CAROM_SHAPE_OBB,
      {-0x1.24337ep-10f, -0x1.147a08p-5f, -0x1.63775ap-5f, 0x1.098bfp-7f, 0x1.346648p-5f, 0x1.7043aep-4f,
       -0x1.68946p-3f, -0x1.77cfc2p-2f, 0x1.adc24cp+0f, -0x1.fbf672p+0f, -0x1.5e10c8p-2f, -0x1.21a0acp-2f,
       0x1.09524ap-2f, -0x1.4ae62ap+0f, -0x1.0588f2p-2f}},
     {CAROM_SHAPE_OBB,
      {0x1.06c53ap+0f, 0x1.045a4cp-5f, 0x1.2b6206p-5f, 0x1.43485ap-4f, 0x1.02e3fep+1f, 0x1.803334p-3f, 0x1.0854f8p-2f,
       -0x1.f71834p+0f, -0x1.1843eap-1f, 0x1.fa5978p+0f, 0x1.51078p-3f, 0x1.5e2304p-2f, -0x1.222894p-2f,
       -0x1.23f406p-1f, 0x1.e9ddf4p+0f}}},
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
    /* filter_triangle_in_frame, cut 10-fold */
    {{CAROM_SHAPE_TRIANGLE,
      {-0x1.fd81dcp-1f, -0x1.5c88c8p-1f, -0x1.88c342p-10f, -0x1.0c34d4p+0f, -0x1.928ee8p-51f, 0x1.eca554p-41f,
       0x1.63bed6p-8f, -0x1.8713ap-8f, -0x1.3a6c22p-8f}},
     {CAROM_SHAPE_OBB,
      {0x1.08c69ap-1f, 0x1.72f90ep-1f, -0x1.f5c89ep-7f, 0x1.bc773p+0f, 0x1.c56848p-4f, 0x1.6d3c42p-6f, -0x1.4c351ep+0f,
       -0x1.77f15ap+0f, -0x1.f35e1ap-5f, -0x1.bc342cp-2f, 0x1.937de6p-2f, -0x1.11f1aep-2f, 0x1.b3f1e8p-1f,
       -0x1.4f2852p-1f, -0x1.2c1a28p+1f}}},
    /* the unit roundoff of filter_in_doubles.inl, cut 10-fold */
    {{CAROM_SHAPE_CAPSULE,
      {0x1.41efccp-11f, -0x1.201c26p-11f, -0x1.4e2eccp-15f, 0x1.92fe8p-10f, 0x1.94bb6ap-14f, 0x1.ab6f38p-11f,
       0x1.04483ap+0f}},
     {CAROM_SHAPE_CAPSULE,
      {0x1.04ccaap+0f, 0x1.0ed8ecp-7f, 0x1.81a2fep-9f, 0x1.04aa3cp+0f, 0x1.2e717ep-7f, 0x1.11acaap-9f,
       0x1.9b332p-34f}}},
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
