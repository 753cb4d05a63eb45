#include "feature/speed/speed_matrix.h"

#include <math.h>
#include <string.h>

enum {
    N = SPEED_AREA,
};

/* A Householder reflection of the rows and columns after k, which leaves row k with one entry
 * beside its diagonal. Returns that entry. The matrix stays exactly symmetric. */
static float reflect(SpeedMatrix *a, int k)
{
    const float *row = a->at[k];
    const float head = row[k + 1], tail = speed_length(row, k + 2);
    if (tail == 0)
        return head;
    const float beside = speed_reflected(head, tail), tau = (beside - head) / beside;

    float v[SPEED_COLUMNS] = {0}, p[SPEED_COLUMNS] = {0};
    v[k + 1] = 1;
    for (int i = k + 2; i < N; i++)
        v[i] = row[i] / (head - beside);
    for (int j = k + 1; j < N; j++) {
        for (int i = 0; i < SPEED_COLUMNS; i++)
            p[i] += tau * a->at[j][i] * v[j];
    }
    const float along = -0.5F * tau * speed_dot(p, v, k + 1);
    for (int i = 0; i < SPEED_COLUMNS; i++)
        p[i] = i > k ? p[i] + along * v[i] : 0;
    for (int i = k + 1; i < N; i++) {
        for (int j = 0; j < SPEED_COLUMNS; j++)
            a->at[i][j] -= p[i] * v[j] + v[i] * p[j];
    }
    return beside;
}

void vmaf_speed_eigenvalues(const SpeedMatrix *matrix, float values[SPEED_AREA])
{
    SpeedMatrix a = *matrix;
    SpeedTridiagonal t;
    for (int k = 0; k < N; k++) {
        t.diagonal[k] = a.at[k][k];
        if (k < N - 1)
            t.beside[k] = reflect(&a, k);
    }
    speed_diagonalise(&t);
    memcpy(values, t.diagonal, sizeof(t.diagonal));
}

/* The rows, from k on, of the reflection that clears column k below the diagonal. */
static void make_reflection(SpeedMatrix *reflection, const SpeedMatrix *a, int k)
{
    float v[SPEED_COLUMNS] = {0};
    for (int i = k; i < N; i++)
        v[i] = a->at[i][k];
    v[k] += speed_length(v, k);
    const float length = speed_length(v, k);
    for (int i = k; i < N; i++)
        v[i] /= length;
    for (int i = k; i < N; i++) {
        for (int j = 0; j < SPEED_COLUMNS; j++)
            reflection->at[i][j] = -2 * v[i] * v[j];
        reflection->at[i][i] += 1;
    }
}

bool vmaf_speed_factorise(const SpeedDsp *dsp, const SpeedMatrix *matrix, SpeedFactors *factors)
{
    SpeedMatrix rest = *matrix, reflection;
    memset(&factors->rotation, 0, sizeof(factors->rotation));
    for (int i = 0; i < N; i++)
        factors->rotation.at[i][i] = 1;
    for (int k = 0; k < N - 1; k++) {
        make_reflection(&reflection, &rest, k);
        dsp->multiply(&reflection, &rest, k);
        dsp->multiply(&reflection, &factors->rotation, k);
    }
    factors->triangle = *matrix;
    dsp->multiply(&factors->rotation, &factors->triangle, 0);
    for (int i = 0; i < N; i++) {
        if (fabsf(factors->triangle.at[i][i]) < SPEED_EPSILON)
            return false;
    }
    return true;
}

void vmaf_speed_solve(const SpeedDsp *dsp, const SpeedFactors *factors, const SpeedMatrix *sides,
                      SpeedMatrix *solutions)
{
    *solutions = *sides;
    dsp->multiply(&factors->rotation, solutions, 0);
    for (int i = N - 1; i >= 0; i--) {
        const float *triangle = factors->triangle.at[i];
        float row[SPEED_COLUMNS];
        memcpy(row, solutions->at[i], sizeof(row));
        for (int k = i + 1; k < N; k++) {
            for (int j = 0; j < SPEED_COLUMNS; j++)
                row[j] -= solutions->at[k][j] * triangle[k];
        }
        for (int j = 0; j < SPEED_COLUMNS; j++)
            solutions->at[i][j] = row[j] / triangle[i];
    }
}
