/* Input for separations and sweeps that is hard in a way that the usual rounds seldom draw. */
#ifndef TESTS_GEOMETRY_RARE_CASES_H
#define TESTS_GEOMETRY_RARE_CASES_H

#include <carom/geometry.h>

static const struct {
    struct {
        carom_shape shape;
        float fields[15];
    } target, shape;
    float move_and_skin[4];
} rare_cases[] = {
    /* Far deeper than the shape and its move are large. */
    {{CAROM_SHAPE_SPHERE, {0, 0, 0, 0x1.99999ap-3f}},
     {CAROM_SHAPE_OBB,
      {0, 0, 0, 0x1.99999ap-16f, 0, 0x1.99999ap-17f, 0x1.333334p-1f, 0x1.99999ap-1f, 0, -0x1.99999ap-1f, 0x1.333334p-1f,
       0, 0, 0, 0x1p+0f}},
     {-0x1.94d7b6p-15f, -0x1.3b2ba4p-15f, 0, 0}},
    {{CAROM_SHAPE_OBB,
      {0, 0, 0, 0x1p+1f, 0x1p+0f, 0, -0x1.333334p-1f, -0x1.99999ap-1f, 0, 0x1.99999ap-1f, -0x1.333334p-1f, 0, 0, 0,
       0x1p+0f}},
     {CAROM_SHAPE_SPHERE, {0, 0, 0, 0}},
     {0x1.c2ddc4p-12f, 0x1.766be8p-13f, 0, 0}},
    /* A skewed box, and two equal ones. */
    {{CAROM_SHAPE_OBB,
      {-0x1p+1f, 0, -0x1p+1f, 0x1.00001p+0f, 0x1p-30f, 0x1p+1f, -0x1.00001p-21f, 0x1.000008p+0f, -0x1.00001p+0f,
       -0x1p-30f, -0x1p-30f, 0, 0, -0x1.fae148p-1f, 0x1.fae148p-1f}},
     {CAROM_SHAPE_OBB,
      {-0x1.fe35a4p-2f, 0x1.302b68p-1f, -0x1.7f3152p+1f, 0x1.4bef9cp-12f, 0x1.004664p+1f, 0x1.5a478p-17f,
       0x1.7fcf6cp+0f, 0x1.800444p+1f, -0x1.bb0f4cp-12f, 0x1.003398p+0f, -0x1.573cdcp-13f, 0x1.58eee6p-13f,
       -0x1.041d4p-17f, 0x1.18101p-15f, 0x1.0001c8p+0f}},
     {-0x1.56a3dep-1f, -0x1.958322p-1f, 0x1.532df4p+0f, 0x1.8040f6p-19f}},
    {{CAROM_SHAPE_OBB,
      {0, 0, 0, 0x1.6e7ecp+94f, 0x1.e395p+94f, 0x1.00ee1p+98f, 0x1.f72e7ep-1f, 0x1.47d476p-3f, 0x1.7a39dep-4f,
       -0x1.30e25ap-3f, 0x1.8f140ap-2f, 0x1.d150c2p-1f, 0x1.c078e2p-4f, -0x1.d056e4p-1f, 0x1.a09b5p-2f}},
     {CAROM_SHAPE_OBB,
      {0x1.44c3eap+78f, 0x1.d30e92p+84f, 0x1.62602ap+82f, 0x1.6e7ecp+94f, 0x1.e395p+94f, 0x1.00ee1p+98f, 0x1.f72e7ep-1f,
       0x1.47d476p-3f, 0x1.7a39dep-4f, -0x1.30e25ap-3f, 0x1.8f140ap-2f, 0x1.d150c2p-1f, 0x1.c078e2p-4f, -0x1.d056e4p-1f,
       0x1.a09b5p-2f}},
     {-0x1.44c3eap+79f, -0x1.d30e92p+85f, -0x1.62602ap+83f, 0x1.00ee1p+95f}},
    /* Nearly singular boxes, whose corners are very far out. */
    {{CAROM_SHAPE_OBB,
      {0x1p-132f, -0x1.ffcp-130f, 0, 0x1p-140f, 0x1p-140f, 0, 0x1p+0f, 0, 0, -0x1p+0f, -0x1p+0f, -0x1p-149f, 0, 0x1p+0f,
       0}},
     {CAROM_SHAPE_SPHERE, {0x1.f2e2p-133f, -0x1.0106cp-129f, 0, 0}},
     {0x1.23dp-137f, 0x1.8d9p-137f, 0, 0x1p-138f}},
    {{CAROM_SHAPE_OBB,
      {0x1p+0f, -0x1p+0f, 0x1p+1f, 0x1.00001p+0f, 0x1p+95f, 0x1p-90f, 0, 0, -0x1p-144f, 0, -0x1p+23f, 0, 0x1p+0f, 0,
       -0x1.2cp-136f}},
     {CAROM_SHAPE_AABB,
      {-0x1.234be2p+96f, -0x1.6106b8p+96f, 0x1.573beep+96f, -0x1.224be2p+96f, -0x1.6106b8p+96f, 0x1.573beep+96f}},
     {0x1.830fd8p+96f, 0x1.d6b3ap+96f, -0x1.c9a53ep+96f, 0x1.02p+92f}},
    {{CAROM_SHAPE_OBB,
      {0x1p+0f, 0x1p-135f, 0x1p+1f, 0, 0x1p+1f, 0x1p-53f, 0x1p-85f, 0x1p+0f, 0x1p+0f, -0x1p+113f, 0x1p+2f, 0x1p-102f,
       -0x1p+0f, -0x1p+0f, -0x1p+0f}},
     {CAROM_SHAPE_SPHERE, {-0x1.2p+7f, 0x1.1ep+7f, 0x1.24p+7f, 0x1p+1f}},
     {0x1.8p+7f, -0x1.8p+7f, -0x1.8p+7f, 0}},
    {{CAROM_SHAPE_OBB, {0, 0, 0, 0x1p+1f, 0, 0, 0, 0, 0x1p-149f, -0x1p+0f, 0, -0x1p+0f, 0, 0x1p+0f, -0x1p+0f}},
     {CAROM_SHAPE_CAPSULE, {-0x1p-1f, -0x1p+1f, -0x1p-1f, 0x1p-1f, 0x1p+1f, 0x1p-1f, 0x1p+1f}},
     {0x1.8p+8f, -0x1.8p+8f, 0x1.8p+8f, 0}},
    {{CAROM_SHAPE_TRIANGLE,
      {0x1.555554p+59f, 0x1.555556p-1f, -0x1.5aaaaap-2f, -0x1.555556p+58f, 0x1.555556p-1f, -0x1.54aaaap+0f,
       -0x1.555556p+58f, -0x1.555554p+0f, 0x1.ab5556p+0f}},
     {CAROM_SHAPE_OBB,
      {0, 0, 0, 0x1p+1f, 0x1p+39f, 0x1p+93f, 0x1p+0f, 0x1p+0f, -0x1p+0f, 0x1p+11f, -0x1p+59f, 0, -0x1p-84f, -0x1p+0f,
       0}},
     {0, 0, 0x1p+87f, 0x1p+90f}},
    {{CAROM_SHAPE_OBB,
      {0x1.deea9p+84f, -0x1.36c84p+82f, -0x1.5e59a8p+84f, 0x1.ba984p+112f, 0x1.ff557ap-1f, 0x1.b67ap+93f,
       -0x1.09267p-81f, 0x1.582074p-84f, 0x1.83f0a8p-82f, 0x1.d096f4p-2f, -0x1.5e7256p-3f, -0x1.bec88cp-1f,
       -0x1.ddfa22p-2f, -0x1.8d693ep-4f, -0x1.3ba0d4p-1f}},
     {CAROM_SHAPE_CAPSULE,
      {0x1.bcfe08p-8f, -0x1.afdb16p-1f, 0x1.92177cp-3f, -0x1.715768p-2f, 0x1.a6c36cp-1f, 0x1.2515d2p-3f,
       0x1.51c3e8p+32f}},
     {0, 0, 0, 0}},
    /* A target far larger than doubles can resolve beside the shape. */
    {{CAROM_SHAPE_TRIANGLE, {-4, 3.5f, 0x1.fffffep+127f, -5.5f, 3, 5, -5, 2, 4.5f}},
     {CAROM_SHAPE_CAPSULE, {-2.25f, -1.5f, 1.25f, -1.75f, -2.5f, 0.25f, 0}},
     {-3.5f, -4, -3.5f, 0x1.8p-10f}},
};

#endif
