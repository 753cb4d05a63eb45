/* json_pack() fails when one of its values is NULL, and releases the others, so a lack of memory
 * anywhere comes out as NULL at the top. */

#include "job/summary.h"

#include <string.h>

#include "job/text.h"
#include "libvmaf/aggregates.h"
#include "libvmaf/output.h"

enum {
    FORMAT = 1
};

/* These two take both values, and return the container or NULL. */
static json_t *append(json_t *array, json_t *value)
{
    if (!json_array_append_new(array, value))
        return array;
    json_decref(array);
    return NULL;
}

static json_t *put(json_t *object, const char *key, json_t *value)
{
    if (!json_object_set_new(object, key, value))
        return object;
    json_decref(object);
    return NULL;
}

/* As in logs, a name that is taken gets _2, _3 and so on. */
static json_t *put_named(json_t *object, const char *name, json_t *value)
{
    json_t *base = vmaf_text_json(name), *key = json_incref(base);
    for (unsigned n = 2; key && json_object_get(object, json_string_value(key)); n++) {
        json_decref(key);
        key = json_sprintf("%s_%u", json_string_value(base), n);
    }
    object = put(object, json_string_value(key), value);
    json_decref(key);
    json_decref(base);
    return object;
}

static json_t *count_or_null(unsigned count, bool known)
{
    return known ? json_integer(count) : json_null();
}

static json_t *metric_json(const VmafJob *job, const VmafScoreColumn *column)
{
    static const double percents[] = {50, 1, 5};
    double at[VMAF_TOOLS_COUNT(percents)];
    if (vmaf_column_percentiles(column, percents, at, VMAF_TOOLS_COUNT(percents)))
        return NULL;
    const double *times = job->inputs.times;
    json_t *metric = json_pack(
        "{so so so so so so so so sI so sI so}", "mean", vmaf_number_json(column->mean),
        "harmonic_mean", vmaf_number_json(column->harmonic_mean), "min",
        vmaf_number_json(column->min), "max", vmaf_number_json(column->max), "median",
        vmaf_number_json(at[0]), "p1", vmaf_number_json(at[1]), "p5", vmaf_number_json(at[2]),
        "stddev", vmaf_number_json(column->stddev), "min_frame", (json_int_t)column->min_index,
        "min_time", vmaf_number_json(times[column->min_index]), "max_frame",
        (json_int_t)column->max_index, "max_time", vmaf_number_json(times[column->max_index]));

    const unsigned sample = job->config->frames.sample;
    if (sample < 2)
        return metric;
    const double margin = vmaf_sample_margin(column->values, column->count, sample);
    return put(metric, "mean_ci95",
               json_pack("[oo]", vmaf_number_json(column->mean - margin),
                         vmaf_number_json(column->mean + margin)));
}

static json_t *metrics_json(const VmafJob *job, const VmafEncode *encode)
{
    json_t *metrics = json_object();
    for (const VmafScoreColumn *column = encode->columns; column; column = column->next)
        metrics = put_named(metrics, column->logged_name, metric_json(job, column));
    return metrics;
}

/* A result without aggregates has no member for them. */
static json_t *put_aggregates(json_t *result, const VmafEncode *encode)
{
    const char *name;
    double value;
    if (vmaf_aggregate_at(encode->vmaf, 0, &name, &value))
        return result;
    json_t *aggregates = json_object();
    for (unsigned i = 0; !vmaf_aggregate_at(encode->vmaf, i, &name, &value); i++)
        aggregates = put_named(aggregates, name, vmaf_number_json(value));
    return put(result, "aggregates", aggregates);
}

static const VmafScoreColumn *column_named(const VmafEncode *encode, const char *name)
{
    const VmafScoreColumn *column = encode->columns;
    while (column && strcmp(column->name, name) != 0)
        column = column->next;
    return column;
}

/* The most damaged block of the whole run, placed in the uncropped frame. */
static json_t *worst_block_json(const VmafJob *job, const VmafEncode *encode)
{
    const VmafScoreColumn *error = column_named(encode, "worst_block");
    double x, y;
    if (!error || !(error->max > 0) ||
        vmaf_feature_score_at_index(encode->vmaf, "worst_block_x", &x, error->max_index) ||
        vmaf_feature_score_at_index(encode->vmaf, "worst_block_y", &y, error->max_index))
        return json_null();
    const VmafRegion *crop = &job->conversions.crop;
    return json_pack("{sI so sI sI sf}", "frame", (json_int_t)error->max_index, "time",
                     vmaf_number_json(job->inputs.times[error->max_index]), "x",
                     (json_int_t)x + crop->x, "y", (json_int_t)y + crop->y, "error", error->max);
}

static json_t *put_cambi(json_t *options, const char *key, unsigned number)
{
    return number ? put(options, key, json_sprintf("%u", number)) : options;
}

static json_t *model_json(const VmafJobModel *model)
{
    const VmafRecipeEntry *entry = model->entry;
    json_t *options = json_object();
    if (entry->flags & VMAF_MODEL_FLAG_ENABLE_TRANSFORM)
        options = put(options, "enable_transform", json_string("true"));
    if (entry->flags & VMAF_MODEL_FLAG_DISABLE_CLIP)
        options = put(options, "disable_clip", json_string("true"));
    for (unsigned i = 0; i < entry->n_options; i++) {
        char key[VMAF_LINE_SIZE];
        snprintf(key, sizeof(key), "%s.%s", entry->options[i].extractor, entry->options[i].key);
        options = put(options, key, vmaf_text_json(entry->options[i].value));
    }
    options = put_cambi(options, "cambi.enc_width", model->cambi.w);
    options = put_cambi(options, "cambi.enc_height", model->cambi.h);
    options = put_cambi(options, "cambi.enc_bitdepth", model->cambi.bpc);
    return json_pack("{so so so}", "name", vmaf_text_json(model->name),
                     entry->version ? "version" : "path", vmaf_text_json(model->label), "options",
                     options);
}

static json_t *models_json(const VmafJob *job, const VmafEncode *encode)
{
    json_t *models = json_array();
    for (unsigned i = 0; i < encode->metrics.n_models && !job->config->no_prediction; i++)
        models = append(models, model_json(&encode->metrics.models[i]));
    return models;
}

static json_t *runs_json(const VmafFrameRuns *frames)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < frames->n_runs; i++)
        runs = append(runs, json_pack("{sI sI}", "first", (json_int_t)frames->runs[i].first,
                                      "count", (json_int_t)frames->runs[i].count));
    return runs;
}

static json_t *alignment_json(const VmafJob *job, unsigned encode)
{
    const VmafAlignment *done = vmaf_pairs_alignment(&job->pairs, encode);
    const char *method = done->by_time ? "time" : job->config->align ? "content" : "order";
    return json_pack("{ss si sI sI so so}", "method", method, "offset", done->offset, "dropped",
                     (json_int_t)done->dropped.n_frames, "repeated",
                     (json_int_t)done->repeated.n_frames, "dropped_runs", runs_json(&done->dropped),
                     "repeated_runs", runs_json(&done->repeated));
}

static json_t *warnings_json(const VmafJob *job, unsigned encode)
{
    json_t *lines = job->warnings.incomplete ? NULL : json_array();
    for (const VmafWarning *warning = job->warnings.first; warning; warning = warning->next) {
        if (!warning->input || warning->input == encode + 1)
            lines = append(lines, vmaf_text_json(warning->line));
    }
    return lines;
}

static json_t *result_json(const VmafJob *job, unsigned i)
{
    const VmafEncode *encode = &job->encodes[i];
    const VmafStreamFacts *facts = &encode->input->reader.facts;
    const bool any = encode->n_scored;
    json_t *warnings = warnings_json(job, i);
    const bool passed = encode->passed && !job->partial &&
                        !(job->config->gates.strict && json_array_size(warnings));

    json_t *r = json_object();
    r = put(r, "distorted", vmaf_text_json(encode->input->path));
    r = put(r, "name", vmaf_text_json(job->outputs.names[i]));
    r = put(r, "log", vmaf_text_json(job->outputs.paths[VMAF_FILE_LOGS + i]));
    r = put(r, "codec", vmaf_text_json(facts->codec[0] ? facts->codec : NULL));
    r = put(r, "width", json_integer(facts->format.w));
    r = put(r, "height", json_integer(facts->format.h));
    r = put(r, "bitrate_kbps", vmaf_number_json(vmaf_input_bitrate(encode->input)));
    r = put(r, "frames", json_integer(encode->n_scored));
    r = put(r, "first_frame", count_or_null(encode->first_scored, any));
    r = put(r, "last_frame", count_or_null(encode->last_scored, any));
    r = put(r, "identical", json_boolean(any && !encode->differs));
    r = put(r, "backend", json_string(job->backend.uses_gpu ? "cuda" : "cpu"));
    r = put(r, "models", models_json(job, encode));
    r = put(r, "conversions",
            vmaf_conversions_list(&job->conversions, &job->inputs, encode->input));
    r = put(r, "alignment", alignment_json(job, i));
    r = put(r, "warnings", warnings);
    r = put(r, "gates", encode->verdicts ? json_incref(encode->verdicts) : json_array());
    r = put(r, "passed", json_boolean(passed));
    r = put(r, "worst_block", worst_block_json(job, encode));
    r = put(r, "metrics", metrics_json(job, encode));
    return put_aggregates(r, encode);
}

static json_t *settings_json(const VmafJob *job)
{
    const VmafJobConfig *config = job->config;
    const VmafSelectionConfig *frames = &config->frames;
    const VmafConversions *plan = &job->conversions;
    const unsigned subsample = config->context.n_subsample;
    json_t *s = json_object();
    s = put(s, "scored_as", json_string(vmaf_format_name(&plan->scored).text));
    s = put(s, "scaler",
            vmaf_text_json(plan->active ? vmaf_scaler_name(plan->target.scaler) : NULL));
    s = put(s, "film_grain", json_boolean(!config->reading.no_film_grain));
    s = put(s, "frame_skip_ref", json_integer(config->inputs.skip_reference));
    s = put(s, "frame_skip_dist", json_integer(config->inputs.skip_distorted));
    s = put(s, "frame_cnt", count_or_null(frames->limit, frames->limit));
    s = put(s, "frames",
            json_pack("[Io]", (json_int_t)frames->first, count_or_null(frames->end, frames->end)));
    s = put(s, "subsample", count_or_null(subsample, subsample > 1));
    s = put(s, "sample", count_or_null(frames->sample, frames->sample > 1));
    s = put(s, "seed", count_or_null(frames->seed, frames->sample > 1));
    return put(s, "strict", json_boolean(config->gates.strict));
}

json_t *vmaf_summary_make(const VmafJob *job)
{
    bool passed = true;
    json_t *results = json_array();
    for (unsigned i = 0; i < job->n_encodes; i++) {
        json_t *result = result_json(job, i);
        passed &= json_is_true(json_object_get(result, "passed"));
        results = append(results, result);
    }
    return json_pack("{si ss so sb sb so so}", "format", FORMAT, "version", vmaf_version(),
                     "reference", vmaf_text_json(job->inputs.at->path), "partial", job->partial,
                     "passed", passed, "settings", settings_json(job), "results", results);
}

/* The stream's own errors are found by the caller. */
static int print_summary(FILE *stream, void *summary)
{
    const bool failed = json_dumpf(summary, stream, JSON_INDENT(2));
    fputc('\n', stream);
    return failed && !ferror(stream) ? -ENOMEM : 0;
}

int vmaf_summary_write(json_t *summary, const char *path, VmafMessages *messages)
{
    return vmaf_messages_relay(messages, vmaf_write_file(path, print_summary, summary));
}
