/* The plain scalar version of every kernel: ordinary float arithmetic over the public structs, as a textbook writes it.
 * Speed-ups are measured against these functions, so each should be as quick as such code can be, early exits included.
 *
 * They are inexact. Away from ties they give the library's answer, which tests/bench/test_reference.c checks. Apart
 * from those in validation.h, they take their shapes to be valid. A 2D shape has z = 0, which the compiler folds away.
 */
#ifndef BENCH_REFERENCE_REFERENCE_H
#define BENCH_REFERENCE_REFERENCE_H

#include "reference/bounds.h"
#include "reference/capsules.h"
#include "reference/lines.h"
#include "reference/points.h"
#include "reference/polyhedra.h"
#include "reference/rays.h"
#include "reference/separations.h"
#include "reference/solids.h"
#include "reference/validation.h"

#endif
