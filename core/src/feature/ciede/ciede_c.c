#include "feature/ciede/ciede_dsp.h"
#include "feature/ciede/ciede_math.h"

static CiedeLab colour_at(const VmafPicture *pic, int x, int y)
{
    return ciede_lab(ciede_rgb((float)ciede_sample(pic, 0, x, y), (float)ciede_sample(pic, 1, x, y),
                               (float)ciede_sample(pic, 2, x, y), pic->bpc));
}

static void add_row(const VmafFrame *frame, unsigned n_dist, int y, CiedeSums *sums)
{
    for (int x = 0; x < (int)frame->ref.at[0]->w[0]; x++) {
        const CiedeLab ref = colour_at(frame->ref.at[0], x, y);
        for (unsigned d = 0; d < n_dist; d++) {
            const CiedeLab dist = colour_at(frame->dist[d].at[0], x, y);
            sums[d].difference += lrintf(ciede_difference(ref.l, dist.l, ciede_chroma(ref, dist)));
        }
    }
}

const CiedeDsp vmaf_ciede_dsp_c = {add_row};
