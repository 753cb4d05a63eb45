#include "vmaf/results.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "job/text.h"
#include "vmaf/listings.h"

enum {
    RUNS_SHOWN = 5
};

/* One encode's part of the summary, on its way to a stream. */
typedef struct View {
    FILE *stream;
    const VmafJob *job;
    const VmafEncode *encode;
    json_t *result;
    bool in_table;
} View;

static View view_of(FILE *stream, const VmafJob *job, unsigned encode, bool in_table)
{
    return (View){stream, job, &job->encodes[encode],
                  json_array_get(json_object_get(job->summary, "results"), encode), in_table};
}

static double number_of(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double number_at(const json_t *object, const char *key)
{
    return number_of(json_object_get(object, key));
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

/* Under a table's heading a line needs no name. */
static void begin_line(const View *view, const char *kind)
{
    if (view->in_table) {
        fputs("  ", view->stream);
        return;
    }
    fprintf(view->stream, "vmaf: %s: ", kind);
    vmaf_text_print(view->stream, view->encode->input->source.name);
    fputs(": ", view->stream);
}

static void print_moment(FILE *stream, double frame, double seconds)
{
    fprintf(stream, "frame %.0f", frame);
    if (!isfinite(seconds))
        return;
    const long long ms = llround(fmax(seconds, 0) * 1000);
    fprintf(stream, ", %lld:%02lld:%02lld.%03lld", ms / 3600000, ms / 60000 % 60, ms / 1000 % 60,
            ms % 1000);
}

/* Models, what gates test and what --feature names; not the features inside a model. */
static bool is_main(const View *view, const char *name)
{
    const VmafJobConfig *config = view->job->config;
    const json_t *gates = json_object_get(view->result, "gates");
    for (size_t i = 0; i < json_array_size(gates); i++) {
        if (!strcmp(text_at(json_array_get(gates, i), "metric"), name))
            return true;
    }
    if (is_model_name(&view->encode->metrics, name))
        return true;
    if (!strncmp(name, "worst_block", strlen("worst_block")))
        return false; /* it has a line of its own */
    for (unsigned i = 0; i < config->recipe.n_features; i++) {
        const char *extractor = config->recipe.features[i].name;
        if (memmem(name, strlen(name), extractor, vmaf_backend_base_length(extractor)))
            return true;
    }
    return config->no_prediction;
}

static void print_rows(const View *view)
{
    json_t *metrics = json_object_get(view->result, "metrics"), *metric;
    const char *name;
    int width = 0;
    json_object_foreach(metrics, name, metric) width =
        is_main(view, name) ? MAX(width, (int)strlen(name)) : width;
    if (width)
        fprintf(view->stream, "  %*s %9s %9s %9s %9s\n", width, "", "mean", "harmonic", "p5",
                "min");
    json_object_foreach(metrics, name, metric)
    {
        if (!is_main(view, name))
            continue;
        fputs("  ", view->stream);
        vmaf_text_print(view->stream, name);
        fprintf(view->stream, "%*s %9.3f %9.3f %9.3f %9.3f  at ", width - (int)strlen(name), "",
                number_at(metric, "mean"), number_at(metric, "harmonic_mean"),
                number_at(metric, "p5"), number_at(metric, "min"));
        print_moment(view->stream, number_at(metric, "min_frame"), number_at(metric, "min_time"));
        fputc('\n', view->stream);
    }
}

static void print_intervals(const View *view)
{
    const char *name;
    json_t *metric;
    json_object_foreach(json_object_get(view->result, "metrics"), name, metric)
    {
        const json_t *interval = json_object_get(metric, "mean_ci95");
        if (!interval || !is_main(view, name))
            continue;
        begin_line(view, "note");
        fprintf(view->stream, "sampled 1 frame in %u: ", view->job->config->frames.sample);
        vmaf_text_print(view->stream, name);
        const double low = number_of(json_array_get(interval, 0));
        if (isnan(low))
            fputs(" has too few values for a 95% interval\n", view->stream);
        else
            fprintf(view->stream, " has a 95%% interval for the mean of %.3f to %.3f\n", low,
                    number_of(json_array_get(interval, 1)));
    }
}

static void print_worst_block(const View *view)
{
    const json_t *block = json_object_get(view->result, "worst_block");
    if (!json_is_object(block))
        return;
    begin_line(view, "note");
    fputs("worst block: ", view->stream);
    print_moment(view->stream, number_at(block, "frame"), number_at(block, "time"));
    fprintf(view->stream, ", at x=%.0f y=%.0f, with an error of %.1f\n", number_at(block, "x"),
            number_at(block, "y"), number_at(block, "error"));
}

static void print_conversions(const View *view)
{
    const json_t *conversions = json_object_get(view->result, "conversions");
    for (size_t i = 0; i < json_array_size(conversions); i++) {
        const json_t *entry = json_array_get(conversions, i);
        const char *method = text_at(entry, "method");
        begin_line(view, "note");
        fprintf(view->stream, "converted %s: %s %s to %s%s%s\n", text_at(entry, "input"),
                text_at(entry, "kind"), text_at(entry, "from"), text_at(entry, "to"),
                method ? ", " : "", method ? method : "");
    }
}

static void print_runs(FILE *stream, const char *what, const VmafFrameRuns *frames)
{
    fprintf(stream, ", %" PRIu64 " %s", frames->n_frames, what);
    for (size_t i = 0; i < MIN(frames->n_runs, RUNS_SHOWN); i++) {
        const VmafFrameRun *run = &frames->runs[i];
        fprintf(stream, "%s%" PRIu64,
                i                      ? ", "
                : frames->n_frames > 1 ? " (frames "
                                       : " (frame ",
                run->first);
        if (run->count > 1)
            fprintf(stream, "-%" PRIu64, run->first + run->count - 1);
    }
    if (frames->n_runs)
        fputs(frames->n_runs > RUNS_SHOWN ? ", ...)" : ")", stream);
}

static void print_alignment(const View *view)
{
    const VmafJob *job = view->job;
    const VmafAlignment *done = vmaf_pairs_alignment(&job->pairs, view->encode - job->encodes);
    const bool changed =
        done->offset || done->by_time || done->dropped.n_frames || done->repeated.n_frames;
    if (!changed && !(view->in_table && job->config->align))
        return;
    begin_line(view, "note");
    fprintf(view->stream, "aligned%s: offset %d", done->by_time ? " by time" : "", done->offset);
    print_runs(view->stream, "dropped", &done->dropped);
    print_runs(view->stream, "repeated", &done->repeated);
    fputc('\n', view->stream);
}

static void print_identity(const View *view)
{
    if (!json_is_true(json_object_get(view->result, "identical")))
        return;
    begin_line(view, "note");
    fputs("the inputs are identical in every sample that was scored", view->stream);
    if (!view->job->config->no_prediction)
        fputs("; even so, VMAF can be below 100, as v0.6.1 is when there is little motion",
              view->stream);
    fputc('\n', view->stream);
}

void print_table(FILE *stream, const VmafJob *job, unsigned encode)
{
    const View view = view_of(stream, job, encode, true);
    vmaf_text_print(stream, view.encode->input->source.name);
    fprintf(stream, ": %u frame%s", view.encode->n_scored, plural(view.encode->n_scored));
    const double bitrate = number_at(view.result, "bitrate_kbps");
    if (!isnan(bitrate))
        fprintf(stream, ", %.1f kbit/s", bitrate);
    fputc('\n', stream);
    print_rows(&view);
    print_intervals(&view);
    print_worst_block(&view);
    print_conversions(&view);
    print_alignment(&view);
    print_identity(&view);
}

void print_notes(FILE *stream, const VmafJob *job, unsigned encode, bool with_scores)
{
    const View view = view_of(stream, job, encode, false);
    print_intervals(&view);
    print_alignment(&view);
    if (with_scores) {
        print_worst_block(&view);
        print_identity(&view);
    }
}

static void print_failed_gate(const View *view, const json_t *gate)
{
    const char *metric = text_at(gate, "metric"), *statistic = text_at(gate, "statistic");
    const double value = number_at(gate, "value"), limit = number_at(gate, "limit");
    begin_line(view, "failed");
    vmaf_text_print(view->stream, metric);
    if (isnan(value)) {
        fprintf(view->stream, ".%s is not a finite number\n", statistic);
        return;
    }
    fprintf(view->stream, ".%s is %f, which is %g %s the limit of %.15g", statistic, value,
            fabs(value - limit), text_at(gate, "fail"), limit);
    const json_t *pooled = json_object_get(json_object_get(view->result, "metrics"), metric);
    const bool is_min = !strcmp(statistic, "min");
    if (is_min || !strcmp(statistic, "max")) {
        fputs(", at ", view->stream);
        print_moment(view->stream, number_at(pooled, is_min ? "min_frame" : "max_frame"),
                     number_at(pooled, is_min ? "min_time" : "max_time"));
    }
    fputc('\n', view->stream);
}

static void print_partial_files(FILE *stream, const VmafJob *job)
{
    fputs("vmaf: interrupted: the results cover only the frames that were done", stream);
    const char *before = "; they are in ";
    for (unsigned i = 0; i < VMAF_FILE_LOGS + job->n_encodes; i++) {
        if (!job->outputs.paths[i])
            continue;
        fputs(before, stream);
        vmaf_text_print(stream, job->outputs.paths[i]);
        before = ", ";
    }
    fputc('\n', stream);
}

void print_failures(FILE *stream, const VmafJob *job)
{
    for (unsigned i = 0; i < job->n_encodes; i++) {
        const View view = view_of(stream, job, i, false);
        const json_t *gates = json_object_get(view.result, "gates");
        for (size_t k = 0; k < json_array_size(gates); k++) {
            if (json_is_false(json_object_get(json_array_get(gates, k), "passed")))
                print_failed_gate(&view, json_array_get(gates, k));
        }
        const json_t *warnings = json_object_get(view.result, "warnings");
        for (size_t k = 0; k < json_array_size(warnings) && job->config->gates.strict; k++) {
            begin_line(&view, "failed");
            fputs("--strict: ", stream);
            vmaf_text_print(stream, json_string_value(json_array_get(warnings, k)));
            fputc('\n', stream);
        }
    }
    if (job->partial)
        print_partial_files(stream, job);
}
