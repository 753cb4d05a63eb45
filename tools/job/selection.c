#include "job/selection.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

/* The output function of SplitMix64. Positions are a promise: the same seed picks the same frames
 * in every release, and in every range of a clip. */
static uint64_t scramble(unsigned seed, unsigned run)
{
    uint64_t bits = (((uint64_t)seed << 32 | run) + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static bool is_scored(const VmafSelectionConfig *config, unsigned index)
{
    const unsigned run = MAX(config->sample, 1);
    return index >= config->first && (!config->end || index < config->end) &&
           scramble(config->seed, index / run) % run == index % run;
}

VmafFrameUse vmaf_selection_use(const VmafSelection *selection, unsigned index)
{
    if (is_scored(&selection->config, index))
        return VMAF_USE_SCORE;
    const uint64_t last = MIN((uint64_t)index + selection->before, UINT_MAX);
    for (uint64_t near = index - MIN(index, selection->after); near <= last; near++) {
        if (is_scored(&selection->config, near))
            return VMAF_USE_CONTEXT;
    }
    return VMAF_USE_NONE;
}

unsigned vmaf_selection_end(const VmafSelection *selection)
{
    const VmafSelectionConfig *config = &selection->config;
    const unsigned limit = config->limit ? config->limit : UINT_MAX;
    return config->end ? MIN((uint64_t)config->end + selection->after, limit) : limit;
}

unsigned vmaf_selection_used(const VmafSelection *selection, uint64_t position)
{
    const unsigned end = vmaf_selection_end(selection);
    unsigned index = 0;
    while (index < end && (!vmaf_selection_use(selection, index) || position--))
        index++;
    return index;
}

/* The 97.5th percentile of Student's t: tabulated, and then by its series in 1/df, within 0.01. */
static double student(size_t df)
{
    static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    const double x = 1 / (double)df;
    return df <= 5 ? few[df - 1] : 1.959964 + x * (2.372272 + x * (2.822499 + x * 2.555850));
}

/* Each value stands for its own run of frames, so only the spread within runs is an error. One
 * value a run cannot show that spread; the steps between neighbouring runs can, and overstate it
 * where the score drifts. Steps overlap, so that three are worth two degrees of freedom. */
double vmaf_sample_margin(const double *values, size_t count, unsigned sample)
{
    if (count < 2)
        return NAN;
    double squares = 0;
    for (size_t i = 1; i < count; i++)
        squares += (values[i] - values[i - 1]) * (values[i] - values[i - 1]);
    const double spread = squares / (2 * (double)(count - 1));
    return student(MAX(2 * (count - 1) / 3, 1)) * sqrt((1 - 1.0 / sample) * spread / (double)count);
}
