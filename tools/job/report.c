#include "job/report.h"

#include <math.h>
#include <stdlib.h>

#include "job/report_gallery.h"
#include "job/report_page.h"
#include "job/report_series.h"
#include "job/text.h"

enum {
    DEFAULT_RATE = 25, /* for the length of a stretch, when the reference has no rate */
    MAX_RATE = 1000,
    SHORT_CLIP = 1500, /* scored frames */
    FEW_ENCODES = 4,
    MAX_HELD_SAMPLES = 200000000, /* of luma, in all the distorted frames of a LONG layout */
};

/* How much is shown of each encode. A map takes as long as scoring several frames, and a kept frame
 * takes memory, so short clips and large ladders get fewer. */
typedef struct Layout {
    unsigned moments[VMAF_MOMENT_KINDS];
    unsigned side; /* of a whole frame's image */
} Layout;

static const Layout LONG = {{6, 5, 3}, 960}, SHORT = {{3, 2, 2}, 960}, LADDER = {{2, 1, 1}, 640};

struct VmafJobReport {
    VmafJobReportConfig config; /* without its list */
    VmafMessages *messages;
    const Layout *layout;
    size_t n_frames; /* up to the last one observed */
    VmafWatch watches[];
};

static unsigned count_moments(const Layout *layout)
{
    return layout->moments[VMAF_MOMENT_FRAME] + layout->moments[VMAF_MOMENT_STRETCH] +
           layout->moments[VMAF_MOMENT_BLOCK];
}

static const Layout *choose_layout(const VmafJobReportConfig *config)
{
    const VmafPictureFormat *format = &config->encodes->format;
    const uint64_t samples = (uint64_t)format->w * format->h * config->n_encodes;
    if (config->n_encodes > FEW_ENCODES)
        return &LADDER;
    return samples * count_moments(&LONG) > MAX_HELD_SAMPLES ? &SHORT : &LONG;
}

/* 0 when it is unknown. */
static double rate_of(const VmafStreamFacts *facts)
{
    return facts->rate_den ? (double)facts->rate_num / facts->rate_den : 0;
}

int vmaf_job_report_register(VmafContext *vmaf, VmafMessages *messages)
{
    return vmaf_messages_relay(messages, vmaf_use_feature(vmaf, "worst_block", NULL));
}

int vmaf_job_report_open(VmafJobReport **report, const VmafJobReportConfig *config,
                         VmafMessages *messages)
{
    VmafJobReport *r = *report = calloc(1, sizeof(*r) + config->n_encodes * sizeof(VmafWatch));
    if (!r)
        return vmaf_messages_fail_memory(messages);
    r->config = *config;
    r->config.encodes = NULL;
    r->messages = messages;
    r->layout = choose_layout(config);

    const double rate = rate_of(&config->reference);
    const unsigned second =
        rate > 0 ? (unsigned)fmin(fmax(round(rate), 1), MAX_RATE) : DEFAULT_RATE;
    int err = 0;
    for (unsigned i = 0; i < config->n_encodes && !err; i++)
        err = vmaf_watch_init(&r->watches[i], &config->encodes[i], second, r->layout->moments,
                              messages);
    if (err) {
        vmaf_job_report_close(r);
        *report = NULL;
    }
    return err;
}

int vmaf_job_report_observe(VmafJobReport *report, unsigned encode, const VmafPicture *ref,
                            const VmafPicture *dist, unsigned index)
{
    if (index >= report->n_frames)
        report->n_frames = (size_t)index + 1;
    return vmaf_watch_observe(&report->watches[encode], ref, dist, index, report->messages);
}

typedef struct Exhibits {
    VmafExhibit *at;
    unsigned count;
} Exhibits;

/* Gives a frame its object in `shots`, once however many moments show it. */
static int add_shot(json_t *shots, const VmafShot *shot, Exhibits *exhibits)
{
    char key[16];
    snprintf(key, sizeof(key), "%u", shot->index);
    if (json_object_get(shots, key))
        return 0;
    json_t *object = json_object();
    exhibits->at[exhibits->count++] = (VmafExhibit){shot, object};
    return json_object_set_new(shots, key, object);
}

/* An encode's rankings, whose shots are still empty. NULL when memory runs out. */
static json_t *describe_moments(const VmafWatch *watch, const Layout *layout, Exhibits *exhibits)
{
    static const char *const names[VMAF_MOMENT_KINDS] = {"frames", "stretches", "blocks"};
    json_t *object = json_pack("{s{} s[] s[] s[]}", "shots", names[0], names[1], names[2]);
    for (int kind = 0; kind < VMAF_MOMENT_KINDS && object; kind++) {
        const VmafRanking *ranking = &watch->rankings[kind];
        const double sign = kind != VMAF_MOMENT_BLOCK && watch->encode.model ? 1 : -1;
        for (unsigned i = 0; i < ranking->count && i < layout->moments[kind]; i++) {
            const VmafMoment *m = &ranking->at[i];
            json_t *moment = json_pack("{sI sI sI so}", "first", (json_int_t)m->first, "last",
                                       (json_int_t)m->last, "shot", (json_int_t)m->shot.index,
                                       "value", vmaf_number_json(sign * m->quality));
            if (json_array_append_new(json_object_get(object, names[kind]), moment) ||
                add_shot(json_object_get(object, "shots"), &m->shot, exhibits)) {
                json_decref(object);
                return NULL;
            }
        }
    }
    return object;
}

static int describe_encodes(VmafJobReport *report, json_t *list)
{
    const unsigned n_encodes = report->config.n_encodes;
    Exhibits exhibits = {calloc(n_encodes, count_moments(report->layout) * sizeof(VmafExhibit))};
    int err = exhibits.at ? 0 : vmaf_messages_fail_memory(report->messages);
    for (unsigned i = 0; i < n_encodes && !err; i++) {
        VmafWatch *watch = &report->watches[i];
        vmaf_watch_finish(watch);
        const Layout *layout =
            report->layout == &LONG && watch->n_rated < SHORT_CLIP ? &SHORT : report->layout;
        json_t *object = describe_moments(watch, layout, &exhibits);
        err = json_array_append_new(list, object)
                  ? vmaf_messages_fail_memory(report->messages)
                  : vmaf_series_describe(object, &watch->encode, n_encodes, report->messages);
    }
    if (!err &&
        !vmaf_gallery_draw(exhibits.at, exhibits.count, report->layout->side, &report->config))
        err = vmaf_messages_fail_memory(report->messages);
    free(exhibits.at);
    return err;
}

int vmaf_job_report_write(VmafJobReport *report, const json_t *summary, const double *times,
                          const char *path)
{
    const VmafStreamFacts *reference = &report->config.reference;
    json_t *data =
        json_pack("{sO so sf si sb s[]}", "summary", summary, "times",
                  vmaf_series_times(times, report->n_frames), "rate", rate_of(reference), "second",
                  report->watches[0].second, "hdr", vmaf_facts_hdr(reference), "encodes");
    int err = data ? describe_encodes(report, json_object_get(data, "encodes"))
                   : vmaf_messages_fail_memory(report->messages);
    if (!err)
        err = vmaf_messages_relay(report->messages, vmaf_page_write(path, data));
    json_decref(data);
    return err;
}

void vmaf_job_report_close(VmafJobReport *report)
{
    for (unsigned i = 0; report && i < report->config.n_encodes; i++)
        vmaf_watch_clear(&report->watches[i]);
    free(report);
}
