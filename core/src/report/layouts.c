#include "report/layouts.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *name;
    enum VmafPoolingMethod method;
} poolings[] = {
    {"min", VMAF_POOL_METHOD_MIN},
    {"max", VMAF_POOL_METHOD_MAX},
    {"mean", VMAF_POOL_METHOD_MEAN},
    {"harmonic_mean", VMAF_POOL_METHOD_HARMONIC_MEAN},
};

/* Sixteen when six would hide the whole fraction. The threshold is that of six roundings, which is
 * not quite a comparison with 1e-6. */
static int default_decimals(double value)
{
    double fraction = fabs(value - trunc(value));
    for (int i = 0; i < 6; i++)
        fraction *= 10;
    return fraction > 0 && fraction < 1 ? 16 : 6;
}

static void print_number(FILE *out, double value, int precision)
{
    if (precision == VMAF_PRECISION_MAX)
        fprintf(out, "%.17g", value);
    else if (precision == VMAF_PRECISION_DEFAULT)
        fprintf(out, "%.*f", default_decimals(value), value);
    else
        fprintf(out, "%.*f", precision, value);
}

/* What follows the name of an attribute. */
static void print_xml_value(FILE *out, double value, int precision)
{
    fputs("=\"", out);
    print_number(out, value, precision);
    fputs("\" ", out);
}

static void print_xml_frames(FILE *out, const VmafSheet *sheet)
{
    unsigned index;
    for (uint64_t cursor = 0; vmaf_sheet_next_frame(sheet, &cursor, &index);) {
        fprintf(out, "    <frame frameNum=\"%u\" ", index);
        for (unsigned i = 0; i < sheet->n_columns; i++) {
            double value;
            if (vmaf_series_get(sheet->columns[i].series, index, &value)) {
                fputs(sheet->columns[i].label, out);
                print_xml_value(out, value, sheet->report->precision);
            }
        }
        fputs("/>\n", out);
    }
}

static void print_xml_pooled(FILE *out, const VmafSheet *sheet)
{
    for (unsigned i = 0; i < sheet->n_columns; i++) {
        const VmafColumn *column = &sheet->columns[i];
        fputs("    <metric name=\"", out);
        vmaf_escape_xml_value(out, column->series->logged_name);
        fputs("\" ", out);
        for (size_t p = 0; column->pooling.count && p < VMAF_COUNT(poolings); p++) {
            fputs(poolings[p].name, out);
            print_xml_value(out, vmaf_pooling_result(&column->pooling, poolings[p].method),
                            sheet->report->precision);
        }
        fputs("/>\n", out);
    }
}

static void print_xml(FILE *out, const VmafSheet *sheet)
{
    const VmafReport *report = sheet->report;
    fprintf(out, "<VMAF version=\"%s\">\n", report->version);
    fprintf(out, "  <params qualityWidth=\"%u\" qualityHeight=\"%u\" />\n", report->width,
            report->height);
    fprintf(out, "  <fyi fps=\"%.2f\" />\n  <frames>\n", report->fps);
    print_xml_frames(out, sheet);
    fputs("  </frames>\n  <pooled_metrics>\n", out);
    print_xml_pooled(out, sheet);
    fputs("  </pooled_metrics>\n  <aggregate_metrics ", out);
    for (unsigned i = 0; i < report->table->n_aggregates; i++) {
        vmaf_escape_xml_name(out, report->table->aggregates[i].name);
        print_xml_value(out, report->table->aggregates[i].value, report->precision);
    }
    fputs("/>\n</VMAF>\n", out);
}

static void print_json_number(FILE *out, double value, int precision)
{
    if (isfinite(value))
        print_number(out, value, precision);
    else
        fputs("null", out);
}

static void print_json_metrics(FILE *out, const VmafSheet *sheet, unsigned index)
{
    const char *comma = "", *newline = "\n";
    for (unsigned i = 0; i < sheet->n_columns; i++) {
        double value;
        if (!vmaf_series_get(sheet->columns[i].series, index, &value))
            continue;
        fprintf(out, "%s%s        \"%s\": ", comma, newline, sheet->columns[i].label);
        print_json_number(out, value, sheet->report->precision);
        comma = ",";
        newline = isfinite(value) ? "\n" : ""; /* libvmaf ends no line after a null here */
    }
    fputs(newline, out);
}

static void print_json_frames(FILE *out, const VmafSheet *sheet)
{
    const char *comma = "";
    unsigned index;
    for (uint64_t cursor = 0; vmaf_sheet_next_frame(sheet, &cursor, &index); comma = ",") {
        fprintf(out, "%s\n    {\n      \"frameNum\": %u,\n      \"metrics\": {", comma, index);
        print_json_metrics(out, sheet, index);
        fputs("      }\n    }", out);
    }
}

static void print_json_pooled(FILE *out, const VmafSheet *sheet)
{
    for (unsigned i = 0; i < sheet->n_columns; i++) {
        const VmafColumn *column = &sheet->columns[i];
        fprintf(out, "%s\n    \"%s\": {", i ? "," : "", column->label);
        for (size_t p = 0; column->pooling.count && p < VMAF_COUNT(poolings); p++) {
            fprintf(out, "%s\n      \"%s\": ", p ? "," : "", poolings[p].name);
            print_json_number(out, vmaf_pooling_result(&column->pooling, poolings[p].method),
                              sheet->report->precision);
        }
        fputs("\n    }", out);
    }
}

static void print_json(FILE *out, const VmafSheet *sheet)
{
    const VmafReport *report = sheet->report;
    fprintf(out, "{\n  \"version\": \"%s\",\n  \"fps\": ", report->version);
    print_json_number(out, report->fps, 2);
    fputs(",\n  \"frames\": [", out);
    print_json_frames(out, sheet);
    fputs("\n  ],\n  \"pooled_metrics\": {", out);
    print_json_pooled(out, sheet);
    fputs("\n  },\n  \"aggregate_metrics\": {", out);
    for (unsigned i = 0; i < report->table->n_aggregates; i++) {
        fputs(i ? ",\n    \"" : "\n    \"", out);
        vmaf_escape_json(out, report->table->aggregates[i].name);
        fputs("\": ", out);
        print_json_number(out, report->table->aggregates[i].value, report->precision);
    }
    fputs("\n  }\n}\n", out);
}

static void print_csv(FILE *out, const VmafSheet *sheet)
{
    fputs("Frame,", out);
    for (unsigned i = 0; i < sheet->n_columns; i++)
        fprintf(out, "%s,", sheet->columns[i].label);
    fputc('\n', out);

    unsigned index;
    for (uint64_t cursor = 0; vmaf_sheet_next_frame(sheet, &cursor, &index);) {
        fprintf(out, "%u,", index);
        for (unsigned i = 0; i < sheet->n_columns; i++) {
            double value;
            if (vmaf_series_get(sheet->columns[i].series, index, &value))
                print_number(out, value, sheet->report->precision);
            fputc(',', out);
        }
        fputc('\n', out);
    }
}

static void print_sub(FILE *out, const VmafSheet *sheet)
{
    unsigned index;
    for (uint64_t cursor = 0; vmaf_sheet_next_frame(sheet, &cursor, &index);) {
        fprintf(out, "{%u}{%" PRIu64 "}frame: %u|", index, (uint64_t)index + 1, index);
        for (unsigned i = 0; i < sheet->n_columns; i++) {
            double value;
            if (vmaf_series_get(sheet->columns[i].series, index, &value)) {
                fprintf(out, "%s: ", sheet->columns[i].label);
                print_number(out, value, sheet->report->precision);
                fputc('|', out);
            }
        }
        fputc('\n', out);
    }
}

const VmafLayout *vmaf_layout(enum VmafOutputFormat format)
{
    static const VmafLayout layouts[] = {
        [VMAF_OUTPUT_FORMAT_XML] = {vmaf_escape_xml_name, "frameNum", print_xml},
        [VMAF_OUTPUT_FORMAT_JSON] = {vmaf_escape_json, NULL, print_json},
        [VMAF_OUTPUT_FORMAT_CSV] = {vmaf_escape_csv, "Frame", print_csv},
        [VMAF_OUTPUT_FORMAT_SUB] = {vmaf_escape_sub, NULL, print_sub},
    };
    const size_t i = (size_t)format;
    return i < VMAF_COUNT(layouts) && layouts[i].print ? &layouts[i] : NULL;
}
