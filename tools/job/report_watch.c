#include "job/report_watch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void drop_shot(VmafShot *shot)
{
    if (shot->ref.ref)
        vmaf_picture_unref(&shot->ref);
    if (shot->dist.ref)
        vmaf_picture_unref(&shot->dist);
}

static VmafShot share_shot(const VmafShot *shot)
{
    VmafShot copy = *shot;
    vmaf_picture_ref(&copy.ref, &shot->ref);
    vmaf_picture_ref(&copy.dist, &shot->dist);
    return copy;
}

static void remove_moment(VmafRanking *ranking, unsigned place)
{
    drop_shot(&ranking->at[place].shot);
    memmove(&ranking->at[place], &ranking->at[place + 1],
            (--ranking->count - place) * sizeof(VmafMoment));
}

/* Moments come in order of time. Of two that are at most `gap` frames apart only the worse is kept,
 * so that one bad scene does not take every place. Among equals the earlier wins. */
static void offer(VmafRanking *ranking, unsigned first, double quality, const VmafShot *shot,
                  unsigned last, unsigned gap)
{
    if (isnan(quality) || !ranking->limit)
        return;
    unsigned rival = ranking->count == ranking->limit ? ranking->count - 1 : VMAF_MOMENTS_MAX;
    for (unsigned i = ranking->count; i--;) {
        if ((uint64_t)ranking->at[i].last + gap >= first)
            rival = i;
    }
    if (rival < ranking->count) {
        if (quality >= ranking->at[rival].quality)
            return;
        remove_moment(ranking, rival);
    }
    unsigned place = ranking->count++;
    for (; place && quality < ranking->at[place - 1].quality; place--)
        ranking->at[place] = ranking->at[place - 1];
    ranking->at[place] = (VmafMoment){first, last, quality, share_shot(shot)};
}

/* A twentieth of the clip so far, but a quarter of a second to ten seconds. */
static unsigned gap_at(const VmafWatch *watch, unsigned index)
{
    const unsigned share = (index - watch->first_index) / 20;
    const unsigned least = watch->second / 4, most = watch->second * 10;
    return share < least ? least : share > most ? most : share;
}

/* Offers the frames from `first` to the latest, pictured by the worst of them that is still held.
 */
static void offer_stretch(VmafWatch *watch, unsigned first)
{
    double sum = 0;
    unsigned count = 0;
    for (; count < watch->second && count < watch->n_rated; count++) {
        const VmafRatedFrame *frame = &watch->recent[(watch->n_rated - 1 - count) % watch->second];
        if (frame->index < first)
            break;
        sum += frame->quality;
    }
    const VmafShot *worst = NULL;
    for (const VmafShot *half = watch->halves; half < watch->halves + VMAF_WATCH_HALVES; half++) {
        if (half->ref.ref && half->index >= first && (!worst || half->quality < worst->quality))
            worst = half;
    }
    const unsigned last = watch->recent[(watch->n_rated - 1) % watch->second].index;
    if (worst)
        offer(&watch->rankings[VMAF_MOMENT_STRETCH], first, sum / count, worst, last,
              gap_at(watch, last) - watch->second / 4);
}

static void rank(VmafWatch *watch, const VmafShot *shot)
{
    const unsigned index = shot->index, half = (watch->second + 1) / 2;
    if (!watch->n_rated)
        watch->first_index = index;
    watch->recent[watch->n_rated++ % watch->second] = (VmafRatedFrame){index, shot->quality};

    const unsigned gap = gap_at(watch, index);
    if (watch->encode.model)
        offer(&watch->rankings[VMAF_MOMENT_FRAME], index, shot->quality, shot, index, gap);
    if (shot->block_error > 0)
        offer(&watch->rankings[VMAF_MOMENT_BLOCK], index, -shot->block_error, shot, index, gap);

    VmafShot *held = &watch->halves[index / half % VMAF_WATCH_HALVES];
    if (!held->ref.ref || held->index / half != index / half || shot->quality < held->quality) {
        drop_shot(held);
        *held = share_shot(shot);
    }
    if (index - watch->first_index >= watch->second - 1)
        offer_stretch(watch, index - (watch->second - 1));
}

/* Looks up the scores of a waiting pair, ranks it, and empties its place. */
static int settle(VmafWatch *watch, VmafShot *shot)
{
    VmafContext *vmaf = watch->encode.vmaf;
    double x, y;
    int err = vmaf_feature_score_at_index(vmaf, "worst_block", &shot->block_error, shot->index);
    shot->quality = -shot->block_error;
    if (!err)
        err = vmaf_feature_score_at_index(vmaf, "worst_block_x", &x, shot->index);
    if (!err)
        err = vmaf_feature_score_at_index(vmaf, "worst_block_y", &y, shot->index);
    if (!err && watch->encode.model)
        err = vmaf_score_at_index(vmaf, watch->encode.model, &shot->quality, shot->index);
    if (!err) {
        shot->block_x = (unsigned)x;
        shot->block_y = (unsigned)y;
        rank(watch, shot);
    }
    drop_shot(shot);
    return err;
}

int vmaf_watch_init(VmafWatch *watch, const VmafJobReportEncode *encode, unsigned second,
                    const unsigned limits[VMAF_MOMENT_KINDS], VmafMessages *messages)
{
    *watch = (VmafWatch){*encode, second};
    for (int kind = 0; kind < VMAF_MOMENT_KINDS; kind++)
        watch->rankings[kind].limit = limits[kind];
    VmafInputNeeds needs;
    const int err = vmaf_prepare(encode->vmaf, &encode->format, &needs);
    if (err)
        return vmaf_messages_relay(messages, err);
    watch->lag = needs.pictures / 2 + needs.frames_after + 1;
    watch->waiting = calloc(watch->lag, sizeof(*watch->waiting));
    watch->recent = calloc(second, sizeof(*watch->recent));
    return watch->waiting && watch->recent ? 0 : vmaf_messages_fail_memory(messages);
}

int vmaf_watch_observe(VmafWatch *watch, const VmafPicture *ref, const VmafPicture *dist,
                       unsigned index, VmafMessages *messages)
{
    VmafShot *place = &watch->waiting[watch->n_observed++ % watch->lag];
    const int err = place->ref.ref ? settle(watch, place) : 0;
    *place = share_shot(&(VmafShot){*ref, *dist, index});
    return vmaf_messages_relay(messages, err);
}

void vmaf_watch_finish(VmafWatch *watch)
{
    /* A run that was stopped may have no scores for its last pairs. */
    for (unsigned i = 0; i < watch->lag; i++) {
        VmafShot *shot = &watch->waiting[(watch->n_observed + i) % watch->lag];
        if (shot->ref.ref)
            settle(watch, shot);
    }
    if (watch->n_rated && !watch->rankings[VMAF_MOMENT_STRETCH].count)
        offer_stretch(watch, watch->first_index); /* the clip is shorter than a second */
}

void vmaf_watch_clear(VmafWatch *watch)
{
    for (unsigned i = 0; watch->waiting && i < watch->lag; i++)
        drop_shot(&watch->waiting[i]);
    for (int i = 0; i < VMAF_WATCH_HALVES; i++)
        drop_shot(&watch->halves[i]);
    for (int kind = 0; kind < VMAF_MOMENT_KINDS; kind++) {
        while (watch->rankings[kind].count)
            remove_moment(&watch->rankings[kind], 0);
    }
    free(watch->waiting);
    free(watch->recent);
}
