/* For targets that compress four lanes with one byte shuffle. */
#ifndef CAROM_SIMD_COMPRESS_TABLE_H
#define CAROM_SIMD_COMPRESS_TABLE_H

#include "../base/compiler.h"

/* The places of each lane's four bytes. */
enum { LANE_0 = 0x03020100, LANE_1 = 0x07060504, LANE_2 = 0x0B0A0908, LANE_3 = 0x0F0E0D0C };

/* Row m moves the lanes whose bit is set in m to the front. */
static const uint32_t compress_table[16][4] = {
    {0},
    {LANE_0},
    {LANE_1},
    {LANE_0, LANE_1},
    {LANE_2},
    {LANE_0, LANE_2},
    {LANE_1, LANE_2},
    {LANE_0, LANE_1, LANE_2},
    {LANE_3},
    {LANE_0, LANE_3},
    {LANE_1, LANE_3},
    {LANE_0, LANE_1, LANE_3},
    {LANE_2, LANE_3},
    {LANE_0, LANE_2, LANE_3},
    {LANE_1, LANE_2, LANE_3},
    {LANE_0, LANE_1, LANE_2, LANE_3},
};

#endif
