/* The text of the four logs. */

#include <limits.h>
#include <math.h>
#include <string.h>

#include "model/sandbox.h"
#include "report/report.h"

#define XML VMAF_OUTPUT_FORMAT_XML
#define JSON VMAF_OUTPUT_FORMAT_JSON
#define CSV VMAF_OUTPUT_FORMAT_CSV
#define SUB VMAF_OUTPUT_FORMAT_SUB
#define BAD "\xEF\xBF\xBD" /* U+FFFD */

static VmafScoreTable table;
static VmafSeries submitted;
static VmafReport report;

static int set_up(void **state)
{
    report = (VmafReport){
        .table = &table,
        .submitted = &submitted,
        .subsample = 1,
        .width = 64,
        .height = 48,
        .fps = 12.5,
        .precision = VMAF_PRECISION_DEFAULT,
        .version = "1.2",
    };
    return sandbox_enter(state);
}

static int tear_down(void **state)
{
    vmaf_table_clear(&table);
    vmaf_series_clear(&submitted);
    return sandbox_leave(state);
}

static VmafSeries *column(const char *name, const char *logged_name)
{
    VmafSeries *series;
    assert_int_equal(vmaf_table_series(&table, name, logged_name, &series), 0);
    return series;
}

static void put(const char *name, unsigned index, double value)
{
    assert_int_equal(vmaf_series_set(column(name, name), index, value), 0);
}

static const char *log_text(enum VmafOutputFormat format)
{
    assert_int_equal(vmaf_report_to_path(&report, format, "log"), 0);
    return sandbox_read("log");
}

static void assert_log_has(enum VmafOutputFormat format, const char *part)
{
    const char *text = log_text(format);
    if (!strstr(text, part))
        fail_msg("no %s in %s", part, text);
}

/* "b" lacks the first frame, and "unused" has no value at all. */
static void put_example(void)
{
    column("unused", "unused");
    column("a", "alias");
    put("a", 3, 1);
    put("a", 4, 3);
    put("b", 4, 0.5);
    assert_int_equal(vmaf_table_add_aggregate(&table, "x", 2), 0);
    assert_int_equal(vmaf_table_add_aggregate(&table, "y", -INFINITY), 0);
}

static void xml_has_libvmafs_layout(void **state)
{
    (void)state;
    put_example();
    assert_string_equal(log_text(XML),
                        "<VMAF version=\"1.2\">\n"
                        "  <params qualityWidth=\"64\" qualityHeight=\"48\" />\n"
                        "  <fyi fps=\"12.50\" />\n"
                        "  <frames>\n"
                        "    <frame frameNum=\"3\" alias=\"1.000000\" />\n"
                        "    <frame frameNum=\"4\" alias=\"3.000000\" b=\"0.500000\" />\n"
                        "  </frames>\n"
                        "  <pooled_metrics>\n"
                        "    <metric name=\"alias\" min=\"1.000000\" max=\"3.000000\" "
                        "mean=\"2.000000\" harmonic_mean=\"1.666667\" />\n"
                        "    <metric name=\"b\" />\n"
                        "  </pooled_metrics>\n"
                        "  <aggregate_metrics x=\"2.000000\" y=\"-inf\" />\n"
                        "</VMAF>\n");
}

static void json_has_libvmafs_layout(void **state)
{
    (void)state;
    put_example();
    assert_string_equal(log_text(JSON), "{\n"
                                        "  \"version\": \"1.2\",\n"
                                        "  \"fps\": 12.50,\n"
                                        "  \"frames\": [\n"
                                        "    {\n"
                                        "      \"frameNum\": 3,\n"
                                        "      \"metrics\": {\n"
                                        "        \"alias\": 1.000000\n"
                                        "      }\n"
                                        "    },\n"
                                        "    {\n"
                                        "      \"frameNum\": 4,\n"
                                        "      \"metrics\": {\n"
                                        "        \"alias\": 3.000000,\n"
                                        "        \"b\": 0.500000\n"
                                        "      }\n"
                                        "    }\n"
                                        "  ],\n"
                                        "  \"pooled_metrics\": {\n"
                                        "    \"alias\": {\n"
                                        "      \"min\": 1.000000,\n"
                                        "      \"max\": 3.000000,\n"
                                        "      \"mean\": 2.000000,\n"
                                        "      \"harmonic_mean\": 1.666667\n"
                                        "    },\n"
                                        "    \"b\": {\n"
                                        "    }\n"
                                        "  },\n"
                                        "  \"aggregate_metrics\": {\n"
                                        "    \"x\": 2.000000,\n"
                                        "    \"y\": null\n"
                                        "  }\n"
                                        "}\n");
}

static void csv_and_subtitles_have_libvmafs_layouts(void **state)
{
    (void)state;
    put_example();
    assert_string_equal(log_text(CSV), "Frame,alias,b,\n3,1.000000,,\n4,3.000000,0.500000,\n");
    assert_string_equal(log_text(SUB), "{3}{4}frame: 3|alias: 1.000000|\n"
                                       "{4}{5}frame: 4|alias: 3.000000|b: 0.500000|\n");
}

static void an_empty_table_gives_well_formed_logs(void **state)
{
    (void)state;
    report.fps = NAN;
    assert_log_has(JSON, "\"fps\": null,\n  \"frames\": [\n  ],\n  \"pooled_metrics\": {\n  },\n"
                         "  \"aggregate_metrics\": {\n  }\n}\n");
    assert_log_has(XML, "  <frames>\n  </frames>\n  <pooled_metrics>\n  </pooled_metrics>\n"
                        "  <aggregate_metrics />\n");
    assert_string_equal(log_text(CSV), "Frame,\n");
    assert_string_equal(log_text(SUB), "");
}

static void no_line_ends_after_a_frames_null(void **state)
{
    (void)state;
    put("a", 0, NAN);
    put("b", 0, 1);
    put("c", 0, INFINITY);
    assert_log_has(JSON, "{\n        \"a\": null,        \"b\": 1.000000,\n"
                         "        \"c\": null      }\n");
    assert_log_has(CSV, "0,nan,1.000000,inf,\n");
}

static void tiny_fractions_get_sixteen_decimals(void **state)
{
    (void)state;
    const double values[] = {1e-6, 9.99e-7, 5.0000005, 4.9999999, 1e-20, -0.0, -9.99e-7};
    for (unsigned i = 0; i < VMAF_COUNT(values); i++)
        put("a", i, values[i]);
    assert_log_has(CSV, "0,0.000001,\n1,0.0000009990000000,\n2,5.0000004999999996,\n3,5.000000,\n"
                        "4,0.0000000000000000,\n5,-0.000000,\n6,-0.0000009990000000,\n");
}

static void precision_applies_to_scores_but_not_to_fps(void **state)
{
    (void)state;
    put("a", 0, 0.1 + 0.2);
    report.precision = 0;
    assert_log_has(JSON, "\"mean\": 0,");
    assert_log_has(JSON, "\"fps\": 12.50,");
    report.precision = 3;
    assert_log_has(XML, " a=\"0.300\" ");
    report.precision = VMAF_PRECISION_MAX;
    assert_log_has(CSV, "0,0.30000000000000004,");
}

static void the_locale_changes_no_number(void **state)
{
    (void)state;
    sandbox_use_decimal_comma();
    put("a", 0, 0.5);
    assert_log_has(XML, "fps=\"12.50\"");
    assert_log_has(CSV, "0,0.500000,");
}

static void only_selected_frames_are_logged_and_pooled(void **state)
{
    (void)state;
    for (unsigned i = 1; i < 8; i++)
        put("a", i, i * i);
    report.subsample = 3;
    report.precision = 1;
    assert_string_equal(log_text(SUB), "{3}{4}frame: 3|a: 9.0|\n{6}{7}frame: 6|a: 36.0|\n");
    assert_log_has(XML, "min=\"9.0\" max=\"36.0\" mean=\"22.5\"");
}

static void pooling_covers_the_submitted_frames(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 3; i++)
        put("a", i, i);
    assert_int_equal(vmaf_series_set(&submitted, 1, 0), 0);
    assert_log_has(XML, "min=\"1.000000\" max=\"1.000000\"");
    assert_int_equal(vmaf_series_set(&submitted, 7, 0), 0);
    assert_log_has(XML, "<metric name=\"a\" />");
}

static void frames_may_lie_far_apart(void **state)
{
    (void)state;
    put("a", UINT_MAX, 1);
    put("b", 5, 2);
    report.precision = 0;
    assert_string_equal(log_text(SUB), "{5}{6}frame: 5|b: 2|\n"
                                       "{4294967295}{4294967296}frame: 4294967295|a: 1|\n");
}

static void any_name_is_escaped(void **state)
{
    (void)state;
    static const struct {
        enum VmafOutputFormat format;
        const char *name, *text;
    } cases[] = {
        {JSON, "a\"b\\c\n\xC3\xA9", " \"a\\\"b\\\\c\\u000a\xC3\xA9\": 1"},
        {JSON, "\xE9t\xC0\x80\xF0\x9F\x8E\xA5", "\"" BAD "t" BAD BAD "\xF0\x9F\x8E\xA5\""},
        {JSON, "\xED\xA0\x80-\xF4\x90\x80\x80-\xE2\x82",
         "\"" BAD BAD BAD "-" BAD BAD BAD BAD "-" BAD BAD "\""},
        {XML, "v0.6-neg_1", " v0.6-neg_1=\"1"},
        {XML, "4k a:\xC3\xA9", " _x0034_k_x0020_a_x003A__x00E9_=\"1"},
        {XML, "", " _=\"1"},
        {XML, "xmlns", " _x0078_mlns=\"1"},
        {XML, "frameNum", " frameNum_2=\"1"},
        {XML, "<\"&\n\x01\xEF\xBF\xBF\xC3\xA9", "name=\"&#60;&#34;&#38;&#10;" BAD BAD "\xC3\xA9\""},
        {CSV, "a,\"b\"", "Frame,\"a,\"\"b\"\"\",\n"},
        {CSV, "=1+1", "Frame,'=1+1,\n"},
        {CSV, "+a", ",'+a,"},
        {CSV, "-a", ",'-a,"},
        {CSV, "@SUM(1,2)", ",\"'@SUM(1,2)\","},
        {SUB, "a|{b}\nc", "|a__b__c: 1"},
    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++) {
        vmaf_table_clear(&table);
        put(cases[i].name, 0, 1);
        assert_log_has(cases[i].format, cases[i].text);
    }
}

static void columns_that_would_share_a_label_are_numbered(void **state)
{
    (void)state;
    column("full", "a");
    put("full", 0, 1);
    put("a", 0, 2);
    report.precision = 0;
    assert_log_has(XML, "<frame frameNum=\"0\" a=\"1\" a_2=\"2\" />");
    assert_log_has(JSON, "\"a_2\": 2\n");
}

#define layout_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        layout_test(xml_has_libvmafs_layout),
        layout_test(json_has_libvmafs_layout),
        layout_test(csv_and_subtitles_have_libvmafs_layouts),
        layout_test(an_empty_table_gives_well_formed_logs),
        layout_test(no_line_ends_after_a_frames_null),
        layout_test(tiny_fractions_get_sixteen_decimals),
        layout_test(precision_applies_to_scores_but_not_to_fps),
        layout_test(the_locale_changes_no_number),
        layout_test(only_selected_frames_are_logged_and_pooled),
        layout_test(pooling_covers_the_submitted_frames),
        layout_test(frames_may_lie_far_apart),
        layout_test(any_name_is_escaped),
        layout_test(columns_that_would_share_a_label_are_numbered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
