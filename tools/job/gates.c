#include "job/gates.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "job/nearest.h"
#include "job/text.h"
#include "libvmaf/catalog.h"

typedef struct Statistic {
    const char *name;
    size_t field; /* in a column; 0 for a percentile */
    double percent;
} Statistic;

static const Statistic statistics[] = {
    {"mean", offsetof(VmafScoreColumn, mean)},
    {"harmonic_mean", offsetof(VmafScoreColumn, harmonic_mean)},
    {"min", offsetof(VmafScoreColumn, min)},
    {"max", offsetof(VmafScoreColumn, max)},
    {"stddev", offsetof(VmafScoreColumn, stddev)},
    {"median", .percent = 50},
};

typedef struct Parsed {
    const char *dot, *equals; /* after the metric, and after the statistic */
    Statistic statistic;
    double limit;
} Parsed;

static bool parse_statistic(const char *name, const char *end, Statistic *statistic)
{
    const size_t length = end - name;
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(statistics); i++) {
        *statistic = statistics[i];
        if (strlen(statistic->name) == length && !strncmp(name, statistic->name, length))
            return true;
    }
    if (name[0] != 'p' || !isdigit((unsigned char)name[1]))
        return false;
    char *stop;
    *statistic = (Statistic){.percent = strtod(name + 1, &stop)};
    return stop == end && statistic->percent <= 100;
}

/* A metric's name may hold dots and equals signs, and a percentile a dot. */
static int parse(const VmafGate *gate, Parsed *parsed, VmafMessages *messages)
{
    const char *equals = strrchr(gate->text, '=');
    char *end = NULL;
    *parsed = (Parsed){.equals = equals, .limit = equals ? strtod(equals + 1, &end) : NAN};
    if (isfinite(parsed->limit) && end > equals + 1 && !*end) {
        for (parsed->dot = equals; parsed->dot > gate->text; parsed->dot--) {
            if (*parsed->dot == '.' && parse_statistic(parsed->dot + 1, equals, &parsed->statistic))
                return 0;
        }
    }
    return vmaf_messages_fail(messages, -EINVAL,
                              "the gate \"%s\" is not METRIC.STATISTIC=NUMBER, such as "
                              "vmaf.mean=90; the statistics are mean, harmonic_mean, min, max, "
                              "median, stddev and p0 to p100",
                              gate->text);
}

int vmaf_gates_add(VmafGates *gates, const char *text, bool is_ceiling, VmafMessages *messages)
{
    if (gates->count == VMAF_GATES_MAX)
        return vmaf_messages_fail(messages, -EINVAL, "the limit is %d gates", VMAF_GATES_MAX);
    gates->at[gates->count] = (VmafGate){text, is_ceiling};
    const int err = parse(&gates->at[gates->count], &(Parsed){0}, messages);
    gates->count += !err;
    return err;
}

/* `nearest->word` is the gate's whole text, which starts with the metric. */
static void explain_unknown(const VmafNearest *nearest, VmafMessages *messages)
{
    const char *gate = nearest->word, *extractor = "", *likely = vmaf_nearest_likely(nearest);
    VmafExtractorInfo info;
    for (unsigned i = 0; !vmaf_extractor_info(i, &info); i++) {
        if (strlen(info.name) > strlen(extractor) && !strncmp(gate, info.name, strlen(info.name)))
            extractor = info.name;
    }
    vmaf_messages_set_error(messages, "the gate \"%s\" names no metric of this run", gate);
    if (likely)
        vmaf_messages_set_error(messages, "%s; the nearest is %s", messages->error, likely);
    vmaf_messages_set_error(messages, "%s; --feature %s adds more", messages->error,
                            *extractor ? extractor : "or --model");
}

/* Options lengthen a column's name, differently for each rung of a ladder, so a name may stop at
 * an underscore if only one column starts that way. */
static int find_column(const char *metric, size_t length, const VmafScoreColumn *columns,
                       const VmafScoreColumn **found, VmafMessages *messages)
{
    const VmafScoreColumn *rival = NULL;
    VmafNearest nearest = {metric, length};
    *found = NULL;
    for (const VmafScoreColumn *column = columns; column; column = column->next) {
        const char *name = column->logged_name;
        vmaf_nearest_offer(&nearest, name);
        if (strncmp(name, metric, length) != 0)
            continue;
        if (!name[length]) {
            *found = column;
            return 0;
        }
        if (name[length] == '_' && !rival)
            *(*found ? &rival : found) = column;
    }
    if (rival)
        return vmaf_messages_fail(messages, -ENOENT,
                                  "the gate \"%s\" is ambiguous; its metric could be %s or %s",
                                  metric, (*found)->logged_name, rival->logged_name);
    if (*found)
        return 0;
    explain_unknown(&nearest, messages);
    return -ENOENT;
}

static int apply(const VmafGate *gate, const VmafScoreColumn *columns, json_t *verdicts,
                 bool *passed, VmafMessages *messages)
{
    Parsed parsed;
    const VmafScoreColumn *column;
    int err = parse(gate, &parsed, messages);
    if (err || (err = find_column(gate->text, parsed.dot - gate->text, columns, &column, messages)))
        return err;

    double value;
    if (parsed.statistic.field)
        memcpy(&value, (const char *)column + parsed.statistic.field, sizeof(value));
    else if ((err = vmaf_column_percentiles(column, &parsed.statistic.percent, &value, 1)))
        return vmaf_messages_relay(messages, err);
    /* A NaN passes neither. */
    const bool within = gate->is_ceiling ? value <= parsed.limit : value >= parsed.limit;
    *passed &= within;
    json_t *verdict =
        json_pack("{so ss% ss sf so sb}", "metric", vmaf_text_json(column->logged_name),
                  "statistic", parsed.dot + 1, (size_t)(parsed.equals - parsed.dot - 1), "fail",
                  gate->is_ceiling ? "above" : "below", "limit", parsed.limit, "value",
                  vmaf_number_json(value), "passed", within);
    return json_array_append_new(verdicts, verdict) ? vmaf_messages_fail_memory(messages) : 0;
}

int vmaf_gates_apply(const VmafGates *gates, const VmafScoreColumn *columns, json_t **verdicts,
                     bool *passed, VmafMessages *messages)
{
    int err = (*verdicts = json_array()) ? 0 : vmaf_messages_fail_memory(messages);
    for (unsigned i = 0; i < gates->count && !err; i++)
        err = apply(&gates->at[i], columns, *verdicts, passed, messages);
    return err;
}
