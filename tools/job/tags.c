#include "job/tags.h"

#include <math.h>
#include <string.h>

/* Half the step from 29.97 to 30; containers that count in milliseconds err by less. */
static const double rate_tolerance = 5e-4;

bool vmaf_tags_full_range(const VmafStreamFacts *facts)
{
    return facts->range == VMAF_RANGE_FULL && !facts->rgb;
}

const char *vmaf_tags_matrix_name(unsigned matrix)
{
    static const char *const names[] = {
        [VMAF_MATRIX_BT709] = "BT.709",
        [4] = "FCC",
        [VMAF_MATRIX_BT470BG] = "BT.601",
        [VMAF_MATRIX_BT601] = "BT.601",
        [7] = "SMPTE 240M",
        [8] = "YCgCo",
        [VMAF_MATRIX_BT2020] = "BT.2020",
        [10] = "BT.2020 constant-luminance",
        [14] = "ICtCp",
    };
    return matrix < VMAF_TOOLS_COUNT(names) && names[matrix] ? names[matrix] : "uncommon";
}

static const char *range_text(const VmafStreamFacts *facts)
{
    return facts->range == VMAF_RANGE_FULL      ? "full range"
           : facts->range == VMAF_RANGE_LIMITED ? "limited range"
                                                : "no range tag, which means limited";
}

static const char *transfer_name(const VmafStreamFacts *facts)
{
    return !vmaf_facts_hdr(facts) ? "SDR" : facts->transfer == VMAF_TRANSFER_PQ ? "PQ" : "HLG";
}

/* NAN when there is none. */
static double rate_of(const VmafStreamFacts *facts)
{
    return facts->rate_num && facts->rate_den ? (double)facts->rate_num / facts->rate_den : NAN;
}

static void compare(const VmafInputs *inputs, unsigned i, bool converting, bool aligning)
{
    const VmafStreamFacts *a = &inputs->at->reader.facts, *b = &inputs->at[i].reader.facts;
    const char *ref = inputs->at->source.name, *dist = inputs->at[i].source.name;
    if (!converting && !a->rgb && !b->rgb && vmaf_tags_full_range(a) != vmaf_tags_full_range(b))
        vmaf_warn_about(inputs->warnings, i,
                        "the ranges differ: %s has %s, but %s has %s; samples are scored as "
                        "stored, and --convert brings them to the reference's range",
                        ref, range_text(a), dist, range_text(b));

    const char *matrix_a = vmaf_tags_matrix_name(a->matrix);
    const char *matrix_b = vmaf_tags_matrix_name(b->matrix);
    if (a->matrix && b->matrix && strcmp(matrix_a, matrix_b) != 0)
        vmaf_warn_about(inputs->warnings, i,
                        "the colour matrices differ: %s has the %s matrix, but %s has the %s "
                        "matrix; neither is converted",
                        ref, matrix_a, dist, matrix_b);
    if (a->transfer && b->transfer && strcmp(transfer_name(a), transfer_name(b)) != 0)
        vmaf_warn_about(inputs->warnings, i,
                        "the transfer curves differ: %s is %s, but %s is %s; neither is converted",
                        ref, transfer_name(a), dist, transfer_name(b));
    if (!aligning && fabs(rate_of(b) / rate_of(a) - 1) > rate_tolerance)
        vmaf_warn_about(inputs->warnings, i,
                        "the frame rates differ: %s has %.5g fps, but %s has %.5g; frames are "
                        "paired in order, and --align pairs them by time",
                        ref, rate_of(a), dist, rate_of(b));
}

void vmaf_tags_compare(const VmafInputs *inputs, bool converting, bool aligning)
{
    for (unsigned i = 1; i < inputs->count; i++)
        compare(inputs, i, converting, aligning);
}

/* A model file does not say what it was trained on, so its name has to. */
static const VmafJobModel *first_sdr_model(const VmafMetrics *metrics)
{
    for (unsigned i = 0; i < metrics->n_models; i++) {
        if (!strcasestr(basename(metrics->models[i].label), "hdr"))
            return &metrics->models[i];
    }
    return NULL;
}

void vmaf_tags_check_hdr(const VmafInputs *inputs, const VmafMetrics *metrics)
{
    const VmafJobModel *model = first_sdr_model(metrics);
    for (unsigned i = 0; model && i < inputs->count; i++) {
        const VmafStreamFacts *facts = &inputs->at[i].reader.facts;
        if (!vmaf_facts_hdr(facts))
            continue;
        vmaf_warn_about(inputs->warnings, i,
                        "%s is HDR (%s), but %s is a model for SDR, so its scores may mislead",
                        inputs->at[i].source.name, transfer_name(facts), model->label);
        if (!i)
            return; /* that concerns every encode */
    }
}
