#include "feature/speed/speed_model.h"

#include <math.h>

bool vmaf_speed_is_regular(const float eigenvalues[SPEED_AREA])
{
    for (int k = 0; k < SPEED_AREA; k++) {
        if (eigenvalues[k] < SPEED_EPSILON)
            return false;
    }
    return true;
}

void vmaf_speed_make_blocks(const SpeedState *s, const float eigenvalues[SPEED_AREA],
                            const float scales[SPEED_COLUMNS], int first, SpeedBlock *blocks)
{
    const SpeedOptions *o = s->setup->options[0];
    float entropies[SPEED_COLUMNS];
    s->dsp->entropies(entropies, scales, eigenvalues, (float)o->sigma_nn);
    for (int j = 0; j < VMAF_MIN(s->blocks_w * s->blocks_h - first, SPEED_COLUMNS); j++)
        blocks[first + j] = (SpeedBlock){scales[j], entropies[j]};
}

/* Makes columns of the n blocks from `first`, and zeros of the other columns. */
static void gather_blocks(const SpeedState *s, const float *residual, int first, int n,
                          SpeedMatrix *columns)
{
    const int w = SPEED_SIDE * s->blocks_w;
    *columns = (SpeedMatrix){0};
    for (int j = 0; j < n; j++) {
        const int x = (first + j) % s->blocks_w, y = (first + j) / s->blocks_w;
        const float *block = residual + SPEED_SIDE * (y * w + x);
        for (int a = 0; a < SPEED_AREA; a++)
            columns->at[a][j] = block[a / SPEED_SIDE * w + a % SPEED_SIDE];
    }
}

static void fit_blocks(const SpeedState *s, const float *residual, const SpeedFactors *factors,
                       const float *eigenvalues, SpeedBlock *blocks)
{
    const int n_blocks = s->blocks_w * s->blocks_h;
    for (int first = 0; first < n_blocks; first += SPEED_COLUMNS) {
        const int n = VMAF_MIN(n_blocks - first, SPEED_COLUMNS);
        SpeedMatrix columns, solutions;
        gather_blocks(s, residual, first, n, &columns);
        vmaf_speed_solve(s->dsp, factors, &columns, &solutions);
        float scales[SPEED_COLUMNS] = {0};
        for (int a = 0; a < SPEED_AREA; a++) {
            for (int j = 0; j < SPEED_COLUMNS; j++)
                scales[j] += solutions.at[a][j] * columns.at[a][j] / SPEED_AREA;
        }
        vmaf_speed_make_blocks(s, eigenvalues, scales, first, blocks);
    }
}

bool vmaf_speed_fit(const SpeedState *s, const float *residual, const SpeedMatrix *covariance,
                    SpeedBlock *blocks)
{
    float eigenvalues[SPEED_AREA];
    vmaf_speed_eigenvalues(covariance, eigenvalues);
    SpeedFactors factors;
    if (!vmaf_speed_is_regular(eigenvalues) || !vmaf_speed_factorise(s->dsp, covariance, &factors))
        return false;
    fit_blocks(s, residual, &factors, eigenvalues, blocks);
    return true;
}

/* The arguments of the logarithms that weigh the two entropies. */
typedef struct Weights {
    double ref, dist;
} Weights;

/* In modes 4 to 6 only the reference's is rounded to single precision, so identical planes score
 * about 1e-6. That must stay: the VMAF v1 models replace an exact 0, at a cost of up to 10 points.
 */
static Weights weights_of(int mode, float ref, float dist)
{
    const float of_ref = 1 + ref, of_dist = 1 + dist;
    const double of_mean = 1 + (ref + dist) / 2.0;
    const Weights modes[] = {
        {of_ref, of_dist},
        {of_ref, of_ref},
        {of_dist, of_dist},
        {of_mean, of_mean},
        {of_ref, of_mean},
        {of_ref, 1 + (0.75 * ref + 0.25 * dist)},
        {of_ref, 1 + (0.25 * ref + 0.75 * dist)},
    };
    return modes[mode];
}

float vmaf_speed_compare(const SpeedState *s, const SpeedBlock *ref, const SpeedBlock *dist)
{
    const SpeedOptions *o = s->setup->options[0];
    const float least_variance = (1 + (float)o->nn_floor) * (float)o->sigma_nn;
    const float least_entropy = (float)(SPEED_AREA * speed_entropy(least_variance));
    const int n_blocks = s->blocks_w * s->blocks_h;
    float sum = 0;
    for (int i = 0; i < n_blocks; i++) {
        if (ref[i].entropy < least_entropy && dist[i].entropy < least_entropy)
            continue;
        const Weights weights = weights_of(o->weight_mode, ref[i].scale, dist[i].scale);
        sum += fabsf((float)(ref[i].entropy * log2(weights.ref)) -
                     (float)(dist[i].entropy * log2(weights.dist)));
    }
    return sum / (float)n_blocks;
}
