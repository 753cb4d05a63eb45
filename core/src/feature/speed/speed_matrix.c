#include "feature/speed/speed_matrix.h"

#include <math.h>
#include <string.h>

enum {
    N = SPEED_AREA,
    MAX_SWEEPS = 500,
};

typedef struct Tridiagonal {
    float diagonal[N], beside[N - 1];
} Tridiagonal;

typedef struct Rotation {
    float c, s;
} Rotation;

static float hypotenuse(float a, float b)
{
    return sqrtf(a * a + b * b);
}

/* Of the entries from `first` on. */
static float dot(const float *a, const float *b, int first)
{
    float sum = 0;
    for (int i = first; i < N; i++)
        sum += a[i] * b[i];
    return sum;
}

/* A Householder reflection of the rows and columns after k, which leaves row k with one entry
 * beside its diagonal. Returns that entry. The matrix stays exactly symmetric. */
static float reflect(SpeedMatrix *a, int k)
{
    const float *row = a->at[k];
    const float head = row[k + 1], tail = sqrtf(dot(row, row, k + 2));
    if (tail == 0)
        return head;
    const float beside = head >= 0 ? -hypotenuse(head, tail) : hypotenuse(head, tail);
    const float tau = (beside - head) / beside;

    float v[SPEED_COLUMNS] = {0}, p[SPEED_COLUMNS] = {0};
    v[k + 1] = 1;
    for (int i = k + 2; i < N; i++)
        v[i] = row[i] / (head - beside);
    for (int j = k + 1; j < N; j++) {
        for (int i = 0; i < SPEED_COLUMNS; i++)
            p[i] += tau * a->at[j][i] * v[j];
    }
    const float along = -0.5F * tau * dot(p, v, k + 1);
    for (int i = 0; i < SPEED_COLUMNS; i++)
        p[i] = i > k ? p[i] + along * v[i] : 0;
    for (int i = k + 1; i < N; i++) {
        for (int j = 0; j < SPEED_COLUMNS; j++)
            a->at[i][j] -= p[i] * v[j] + v[i] * p[j];
    }
    return beside;
}

static void deflate(Tridiagonal *t, int first, int last)
{
    for (int i = first; i < last; i++) {
        const float around = fabsf(t->diagonal[i]) + fabsf(t->diagonal[i + 1]);
        if (fabsf(t->beside[i]) < SPEED_EPSILON * around)
            t->beside[i] = 0;
    }
}

static float wilkinson_shift(const Tridiagonal *t, int first, int last)
{
    const float corner = t->diagonal[last], e = t->beside[last - 1];
    const float delta = (t->diagonal[last - 1] - corner) / 2;
    const float step = e * (e / (fabsf(delta) + hypotenuse(delta, e)));
    const float shift = delta > 0 ? corner - step : delta < 0 ? corner + step : corner - fabsf(e);
    const float start = fabsf(t->diagonal[first]) + fabsf(t->beside[first]);
    return SPEED_EPSILON * fabsf(shift) > start ? 0 : shift;
}

/* The rotation that annihilates z against x. */
static Rotation givens(float x, float z)
{
    if (z == 0)
        return (Rotation){1, 0};
    const bool steep = fabsf(z) > fabsf(x);
    const float ratio = steep ? -x / z : -z / x;
    const float major = (float)(1 / sqrt((double)(1 + ratio * ratio)));
    return steep ? (Rotation){major * ratio, major} : (Rotation){major, major * ratio};
}

/* One implicit QR step on the unreduced block from `first` to `last`. */
static void sweep(Tridiagonal *t, int first, int last)
{
    float x = t->diagonal[first] - wilkinson_shift(t, first, last), z = t->beside[first];
    for (int k = first; k < last; k++) {
        const Rotation r = givens(x, z);
        if (k > first)
            t->beside[k - 1] = r.c * x - r.s * z;
        const float f = t->diagonal[k], g = t->beside[k], h = t->diagonal[k + 1];
        const float upper = r.s * f + r.c * g, lower = r.s * g + r.c * h;
        t->diagonal[k] = r.c * (r.c * f - r.s * g) + r.s * (r.s * h - r.c * g);
        t->diagonal[k + 1] = r.s * upper + r.c * lower;
        x = t->beside[k] = r.c * upper - r.s * lower;
        if (k + 1 < last) {
            z = -r.s * t->beside[k + 1];
            t->beside[k + 1] *= r.c;
        }
    }
}

void vmaf_speed_eigenvalues(const SpeedMatrix *matrix, float values[SPEED_AREA])
{
    SpeedMatrix a = *matrix;
    Tridiagonal t;
    for (int k = 0; k < N; k++) {
        t.diagonal[k] = a.at[k][k];
        if (k < N - 1)
            t.beside[k] = reflect(&a, k);
    }
    deflate(&t, 0, N - 1);
    for (int sweeps = 0, last = N - 1; sweeps < MAX_SWEEPS; sweeps++) {
        while (last > 0 && t.beside[last - 1] == 0)
            last--;
        if (!last)
            break;
        int first = last - 1;
        while (first > 0 && t.beside[first - 1] != 0)
            first--;
        sweep(&t, first, last);
        deflate(&t, first, last);
    }
    memcpy(values, t.diagonal, sizeof(t.diagonal));
}

/* The rows, from k on, of the reflection that clears column k below the diagonal. */
static void make_reflection(SpeedMatrix *reflection, const SpeedMatrix *a, int k)
{
    float v[SPEED_COLUMNS] = {0};
    for (int i = k; i < N; i++)
        v[i] = a->at[i][k];
    v[k] += sqrtf(dot(v, v, k));
    const float length = sqrtf(dot(v, v, k));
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
