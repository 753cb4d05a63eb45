#include "vif_terms.h"

#include "feature/vif/vif_simd_terms.h"

static Quad all(int32_t value)
{
    const vint v = vset_i32(value);
    return (Quad){{v, v, v, v}};
}

double vector_log(int32_t value)
{
    LogQueue queue;
    for (int i = 0; i < 4; i++)
        queue.values[i] = vset_i32(value);
    return (double)vsum_u32(queue_total(&queue, 4)) / (4 * LANES_32);
}

void vector_powers(VifMoments moments, double gain_limit, int32_t *noise, int32_t *with_signal)
{
    const VifState state = {.n_limits = 1, .gain_limits = {gain_limit}};
    const Limits limits = sort_limits(&state);
    Quad quads[] = {all(moments.ref_variance), all(moments.dist_variance), all(moments.covariance)};
    Inverses inverses;
    Powers powers = {0};
    Totals totals = {0};

    /* The other vectors share their division with the last. */
    for (int i = 0; i < 3; i++) {
        quads[0].at[i] = vset_i32(i ? VIF_NOISE + moments.ref_variance / (i + 1) : 0);
        quads[2].at[i] = vzero();
    }
    const unsigned textured = add_held(quads, 1, &inverses, &powers, &totals);
    add_kept(&limits, (Moments){&quads[0], &quads[1], &quads[2], &inverses}, 1, textured, &powers,
             &totals);
    *noise = (int32_t)(vsum_u32(powers.noise.values[3]) / LANES_32);
    *with_signal = (int32_t)(vsum_u32(powers.with_signal[0].values[3]) / LANES_32);
}
