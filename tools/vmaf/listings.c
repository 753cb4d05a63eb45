#include "vmaf/listings.h"

#include <string.h>

#include "job/text.h"
#include "libvmaf/aggregates.h"
#include "libvmaf/catalog.h"
#include "libvmaf/output.h"

static void print_score(FILE *stream, const VmafJob *job, const char *before, double score)
{
    const int precision = job->config->precision;
    if (precision == VMAF_PRECISION_MAX)
        fprintf(stream, "%s%.17g", before, score);
    else
        fprintf(stream, "%s%.*f", before, precision < 0 ? 6 : precision, score);
}

/* With several encodes, each line starts with the one that it is about. */
static void print_name(FILE *stream, const VmafJob *job, const VmafEncode *encode, const char *name)
{
    if (job->n_encodes > 1) {
        vmaf_text_print(stream, encode->input->path);
        fputs(": ", stream);
    }
    vmaf_text_print(stream, name);
}

/* Models that share a label are told apart by their names. */
static void print_label(FILE *stream, const VmafJob *job, const VmafEncode *encode,
                        const VmafJobModel *model)
{
    unsigned uses = 0;
    for (unsigned i = 0; i < encode->metrics.n_models; i++)
        uses += !strcmp(encode->metrics.models[i].label, model->label);
    print_name(stream, job, encode, model->label);
    if (uses > 1) {
        fputs(" as ", stream);
        vmaf_text_print(stream, model->name);
    }
}

void print_model_scores(FILE *stream, const VmafJob *job, const VmafEncode *encode)
{
    const VmafMetrics *metrics = &encode->metrics;
    const bool predicted = !job->config->no_prediction && encode->n_scored;
    const VmafJobModel *end = metrics->models + (predicted ? metrics->n_models : 0);
    for (const VmafJobModel *model = metrics->models; model < end; model++) {
        print_label(stream, job, encode, model);
        print_score(stream, job, ": ", model->mean);
        fputc('\n', stream);
    }
    for (const VmafJobModel *model = metrics->models; model < end; model++) {
        if (!model->collection)
            continue;
        print_label(stream, job, encode, model);
        print_score(stream, job, ": ", model->statistics.bootstrap.bagging_score);
        print_score(stream, job, ", ci.p95: [", model->statistics.bootstrap.ci.p95.lo);
        print_score(stream, job, ", ", model->statistics.bootstrap.ci.p95.hi);
        print_score(stream, job, "], stddev: ", model->statistics.bootstrap.stddev);
        fputc('\n', stream);
    }
}

bool is_model_name(const VmafMetrics *metrics, const char *name)
{
    for (unsigned i = 0; i < metrics->n_models; i++) {
        if (!strcmp(metrics->models[i].name, name))
            return true;
    }
    return false;
}

void print_feature_scores(FILE *stream, const VmafJob *job, const VmafEncode *encode)
{
    for (const VmafScoreColumn *column = encode->columns; column; column = column->next) {
        if (is_model_name(&encode->metrics, column->name) || column->count < encode->n_scored)
            continue;
        print_name(stream, job, encode, column->logged_name);
        print_score(stream, job, ": ", column->mean);
        fputc('\n', stream);
    }
}

void print_aggregates(FILE *stream, const VmafJob *job, const VmafEncode *encode)
{
    const char *name;
    double value;
    for (unsigned i = 0; !vmaf_aggregate_at(encode->vmaf, i, &name, &value); i++) {
        print_name(stream, job, encode, name);
        print_score(stream, job, ": ", value);
        fputc('\n', stream);
    }
}

void print_features(FILE *stream)
{
    VmafExtractorInfo extractor;
    for (unsigned i = 0; !vmaf_extractor_info(i, &extractor); i++) {
        fprintf(stream, "%s%s: %s\n", i ? "\n" : "", extractor.name, extractor.help);
        VmafOptionInfo option;
        for (unsigned j = 0; !vmaf_extractor_option_info(extractor.name, j, &option); j++) {
            fprintf(stream, "  %s: %s", option.name, option.values);
            if (option.default_value)
                fprintf(stream, "; default %s", option.default_value);
            if (option.alias)
                fprintf(stream, "; \"%s\" in score names", option.alias);
            fprintf(stream, "\n      %s\n", option.help);
        }
    }
}

void print_models(FILE *stream)
{
    bool missing = false;
    VmafModelInfo model;
    for (unsigned i = 0; !vmaf_model_info(i, &model); i++) {
        const char *state = model.embedded ? "built in" : model.available ? "installed" : "missing";
        fprintf(stream, "%-28s %-10s %s\n", model.name, state, model.help);
        missing |= !model.available;
    }
    if (missing)
        fputs("\nSet VMAF_MODEL_PATH to a folder that has the missing ones from "
              "github.com/Netflix/vmaf\n"
              "or, with the Python package, run `python -m vmaf models --download`.\n",
              stream);
}
