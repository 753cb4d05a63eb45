/* Scores depend on the last bit of a weight, so each rounding to single precision is deliberate. */

#include "feature/adm/adm_csf.h"

#include <math.h>

#include "feature/adm/adm_geometry.h"

float vmaf_adm_resolution(double distance, int height)
{
    return (float)(distance * height * M_PI / 180);
}

float vmaf_adm_csf_watson(float resolution, int scale, bool diagonal)
{
    static const float basis_amplitude[2][ADM_SCALES] = {
        {0.67234f, 0.41317f, 0.22727f, 0.11792f},
        {0.72709f, 0.49428f, 0.28688f, 0.15214f},
    };
    const double orientation = diagonal ? 0.534f : 1.0f;
    const float decades = (float)log10((double)(2 << scale) * 0.401f * orientation / resolution);
    const double threshold = 2.0 * 0.495f * pow(10, (double)(0.466f * decades * decades));
    return 1 / (float)(threshold / basis_amplitude[diagonal][scale]);
}

/* The modulation transfer function of the eye's optics. */
static float optical_transfer(double frequency)
{
    static const struct {
        float share, decay;
    } terms[] = {
        {0.424838603f, 0.028f},
        {0.572435081f, 0.37f},
        {0.000167576232f, 37},
        {0.00255872356f, 360},
    };
    float sum = 0;
    for (size_t i = 0; i < VMAF_COUNT(terms); i++)
        sum = (float)(sum + terms[i].share * exp(-(double)(float)(terms[i].decay * frequency)));
    return sum;
}

float vmaf_adm_csf_barten(float resolution, int scale, double gain)
{
    const double frequency = (double)resolution / (2 << scale);
    const float high_cut = (float)(1 + pow((double)(float)(0.382407725f * frequency), 2.9807415f));
    const double inhibition = 1 - exp(-pow((double)(float)(frequency / 7), 2));
    const float low_cut = (float)(1 / pow(inhibition, 1.147156f));
    const float neural = (float)(7.25679541f / sqrt((double)(high_cut * low_cut)));
    return (float)(neural * optical_transfer(frequency) * 30.1219521f * gain);
}

/* By mode, then H and V or D, then scale. */
typedef double Weights[2][2][ADM_SCALES];

static const Weights at_3240 = {
    {{0.01183, 0.025026, 0.04295, 0.058621}, {0.004302, 0.011778, 0.023918, 0.035901}},
    {{0.011249, 0.022606, 0.03593, 0.045673}, {0.004097, 0.010921, 0.02143, 0.031313}},
};
static const Weights at_3600 = {
    {{0.010144, 0.022561, 0.040309, 0.05672}, {0.003463, 0.010282, 0.021839, 0.034641}},
    {{0.009689, 0.020577, 0.034162, 0.044523}, {0.003302, 0.009579, 0.019661, 0.030318}},
};
static const Weights at_5400 = {
    {{0.004212, 0.014809, 0.029642, 0.047464}, {0.000984, 0.005852, 0.0146, 0.027574}},
    {{0.004052, 0.013939, 0.026298, 0.038833}, {0.000927, 0.005544, 0.013415, 0.024515}},
};
static const Weights at_6480 = {
    {{0.00226, 0.01183, 0.025026, 0.04295}, {0.000479, 0.004302, 0.011778, 0.023918}},
    {{0.002166, 0.011249, 0.022606, 0.03593}, {0.000447, 0.004097, 0.010921, 0.02143}},
};
static const Weights at_10800 = {
    {{0.000092, 0.004212, 0.014809, 0.029642}, {0.00005, 0.000984, 0.005852, 0.0146}},
    {{0.000077, 0.004052, 0.013939, 0.026298}, {0.000045, 0.000927, 0.005544, 0.013415}},
};

bool vmaf_adm_csf_table(int mode, double distance, int height, int scale, bool diagonal,
                        float *weight)
{
    static const struct {
        int height;
        double distance;
        const Weights *weights;
    } rows[] = {
        {720, 5, &at_3600},    {1080, 3, &at_3240}, {1080, 5, &at_5400},
        {2160, 1.5, &at_3240}, {2160, 3, &at_6480}, {2160, 5, &at_10800},
    };
    for (size_t i = 0; i < VMAF_COUNT(rows); i++) {
        if (rows[i].height == height && rows[i].distance == distance) {
            *weight = (float)(*rows[i].weights)[mode - ADM_CSF_TABLE_A][diagonal][scale];
            return true;
        }
    }
    return false;
}
