/* Linear algebra on the covariance of a patch.
 *
 * Covariances are often ill-conditioned, and rounding then decides the score, even whether there is
 * one. So these are libvmaf's methods, in single precision, and no sum may change its order. */

#ifndef VMAF_FEATURE_SPEED_SPEED_MATRIX_H
#define VMAF_FEATURE_SPEED_SPEED_MATRIX_H

#include "feature/speed/speed_dsp.h"

/* rotation * matrix = triangle, of which only the upper part is meant. */
typedef struct SpeedFactors {
    SpeedMatrix rotation, triangle;
} SpeedFactors;

/* Of a symmetric matrix, unsorted. */
void vmaf_speed_eigenvalues(const SpeedMatrix *matrix, float values[SPEED_AREA]);

/* Returns false when the matrix is singular. */
bool vmaf_speed_factorise(const SpeedDsp *dsp, const SpeedMatrix *matrix, SpeedFactors *factors);

/* Solves matrix * solutions = sides, for all SPEED_COLUMNS columns. */
void vmaf_speed_solve(const SpeedDsp *dsp, const SpeedFactors *factors, const SpeedMatrix *sides,
                      SpeedMatrix *solutions);

#endif
