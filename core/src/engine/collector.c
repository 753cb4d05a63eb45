#include "engine/collector.h"

#include "base/log.h"

enum {
    RECENT = 2 * VMAF_MAX_REACH + 1, /* a frame that waits for `derive`, and its neighbours */
    LOG_GROUPS = 3,
};

/* The results of one request. */
typedef struct Channel {
    const VmafPlannedRequest *planned;
    const VmafPlannedPass *source;
    VmafSeries *series[VMAF_MAX_OUTPUTS]; /* NULL where an output is off or not stored by frame */
    double recent[RECENT][VMAF_MAX_OUTPUTS];
    double totals[VMAF_MAX_OUTPUTS];
    uint64_t n_totalled, n_derived;
} Channel;

typedef struct Label {
    unsigned index;
    VmafFrameRole role;
} Label;

struct VmafCollector {
    VmafScoreTable *table;
    Label recent[RECENT];
    uint64_t n_frames;
    unsigned n_channels;
    Channel channels[];
};

static const VmafOutput *outputs_of(const Channel *channel)
{
    return channel->source->pass.extractor->outputs;
}

static bool is_on(const Channel *channel, unsigned output)
{
    return channel->source->pass.needs.outputs[channel->planned->variant] >> output & 1;
}

static bool is_written(const VmafCollector *collector, const VmafSeries *series)
{
    for (unsigned c = 0; c < collector->n_channels; c++) {
        for (unsigned i = 0; i < VMAF_MAX_OUTPUTS; i++) {
            if (collector->channels[c].series[i] == series)
                return true;
        }
    }
    return false;
}

static int add_series(VmafCollector *collector, Channel *channel, unsigned log_group)
{
    const VmafOutput *outputs = outputs_of(channel);
    const VmafRequest *request = &channel->planned->request;
    for (unsigned i = 0; outputs[i].name; i++) {
        if (!is_on(channel, i) || outputs[i].log_group != log_group ||
            (outputs[i].flags & (VMAF_OUTPUT_HIDDEN | VMAF_OUTPUT_AGGREGATE)))
            continue;
        char name[VMAF_NAME_SIZE];
        vmaf_request_name(request, &outputs[i], name);
        VmafSeries *series;
        const int err = vmaf_table_series(
            collector->table, name,
            !request->suffix[0] && outputs[i].alias ? outputs[i].alias : name, &series);
        if (err)
            return err;
        if (is_written(collector, series))
            return vmaf_fail(-EINVAL, "%s is requested twice with options that both produce \"%s\"",
                             request->extractor->name, name);
        channel->series[i] = series;
    }
    return 0;
}

int vmaf_collector_create(VmafCollector **collector, const VmafPlan *plan, VmafScoreTable *table)
{
    VmafCollector *c = calloc(1, sizeof(*c) + plan->n_requests * sizeof(Channel));
    if (!c)
        return vmaf_fail_memory();
    c->table = table;
    c->n_channels = plan->n_requests;
    int err = 0;
    for (unsigned group = 0; group < LOG_GROUPS; group++) {
        for (unsigned i = 0; i < c->n_channels && !err; i++) {
            c->channels[i].planned = &plan->requests[i];
            c->channels[i].source = &plan->passes[plan->requests[i].pass];
            err = add_series(c, &c->channels[i], group);
        }
    }
    if (err)
        free(c);
    else
        *collector = c;
    return err;
}

void vmaf_collector_destroy(VmafCollector *collector)
{
    free(collector);
}

/* Stores either the derived outputs or the others. */
static int store(const Channel *channel, const Label *frame, const double *values, bool derived)
{
    const VmafOutput *outputs = outputs_of(channel);
    int err = 0;
    for (unsigned i = 0; outputs[i].name && frame->role != VMAF_FRAME_CONTEXT && !err; i++) {
        if (channel->series[i] && derived == (bool)(outputs[i].flags & VMAF_OUTPUT_DERIVED))
            err = vmaf_series_set(channel->series[i], frame->index, values[i]);
    }
    return err;
}

static int derive_ready_frames(const VmafCollector *collector, Channel *channel, bool ended)
{
    const VmafPass *pass = &channel->source->pass;
    int err = 0;
    for (; pass->extractor->derive && channel->n_derived < collector->n_frames && !err;
         channel->n_derived++) {
        const uint64_t position = channel->n_derived;
        const double *window[RECENT] = {NULL};
        for (int k = -(int)pass->needs.reach_before; k <= (int)pass->needs.reach_after; k++) {
            if (position + k < collector->n_frames) /* wraps to a huge number before frame 0 */
                window[VMAF_MAX_REACH + k] = channel->recent[(position + k) % RECENT];
        }
        const VmafNeighbours around = {window + VMAF_MAX_REACH, position, ended};
        double values[VMAF_MAX_OUTPUTS];
        if (!pass->extractor->derive(pass->state, channel->planned->variant, &around, values))
            break;
        err = store(channel, &collector->recent[position % RECENT], values, true);
    }
    return err;
}

static int collect(const VmafCollector *collector, Channel *channel, const VmafFrameInFlight *frame)
{
    const VmafPass *pass = &channel->source->pass;
    if (!vmaf_pass_runs(pass, frame->role))
        return 0;
    double *values = channel->recent[(collector->n_frames - 1) % RECENT];
    pass->extractor->score(pass->state, channel->planned->variant,
                           frame->sums + channel->source->sums_offset, values);
    if (pass->extractor->aggregate && frame->role != VMAF_FRAME_CONTEXT) {
        for (unsigned i = 0; i < VMAF_MAX_OUTPUTS; i++)
            channel->totals[i] += values[i];
        channel->n_totalled++;
    }
    const int err = store(channel, &(Label){frame->index, frame->role}, values, false);
    return err ? err : derive_ready_frames(collector, channel, false);
}

int vmaf_collector_add(VmafCollector *collector, const VmafFrameInFlight *frame)
{
    collector->recent[collector->n_frames++ % RECENT] = (Label){frame->index, frame->role};
    int err = 0;
    for (unsigned i = 0; i < collector->n_channels && !err; i++)
        err = collect(collector, &collector->channels[i], frame);
    return err;
}

static int store_aggregates(VmafScoreTable *table, const Channel *channel)
{
    const VmafPass *pass = &channel->source->pass;
    const VmafOutput *outputs = outputs_of(channel);
    double values[VMAF_MAX_OUTPUTS];
    pass->extractor->aggregate(pass->state, channel->planned->variant, channel->totals,
                               channel->n_totalled, values);
    int err = 0;
    for (unsigned i = 0; outputs[i].name && !err; i++) {
        if (!is_on(channel, i) || !(outputs[i].flags & VMAF_OUTPUT_AGGREGATE))
            continue;
        char name[VMAF_NAME_SIZE];
        vmaf_request_name(&channel->planned->request, &outputs[i], name);
        err = vmaf_table_add_aggregate(table, name, values[i]);
    }
    return err;
}

int vmaf_collector_finish(VmafCollector *collector)
{
    int err = 0;
    for (unsigned i = 0; i < collector->n_channels && !err; i++) {
        Channel *channel = &collector->channels[i];
        err = derive_ready_frames(collector, channel, true);
        if (!err && channel->n_totalled)
            err = store_aggregates(collector->table, channel);
    }
    return err;
}
