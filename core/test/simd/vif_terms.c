#include "vif_terms.h"

#include "feature/vif/vif_simd_terms.h"

double vector_log(int32_t value)
{
    LogQueue queue;
    queue.values[0] = vset_i32(value);
    return (double)vsum_u32(queue_total(&queue, 1)) / LANES_32;
}

void vector_powers(VifMoments moments, double gain_limit, int32_t *noise, int32_t *with_signal)
{
    const VifState state = {.n_limits = 1, .gain_limits = {gain_limit}};
    const Split rows[] = {start_at(moments.ref_variance), start_at(moments.dist_variance),
                          start_at(moments.covariance)};
    const RowMoments row = {&rows[0], &rows[1], &rows[2]};
    Explained explained;
    Powers powers;
    find_explained(row, &explained);
    find_powers(&state, 1, takes_short_cut(&state), row, &explained, &powers, 0);
    *noise = (int32_t)(vsum_u32(powers.noise.values[1]) / LANES_32);
    *with_signal = (int32_t)(vsum_u32(powers.with_signal[0].values[1]) / LANES_32);
}
