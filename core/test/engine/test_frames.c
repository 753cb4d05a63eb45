/* Submitting frames: ownership, validation, order, subsampling and context frames. */

#include "engine/context.h"
#include "fixture.h"

static void flush(VmafContext *vmaf)
{
    assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
}

static VmafContext *whole_run(VmafConfiguration config, const char *motion_options,
                              unsigned n_frames)
{
    VmafContext *vmaf = fixture_open(config, motion_options);
    fixture_submit(vmaf, 0, n_frames);
    flush(vmaf);
    return vmaf;
}

static void scores_and_columns_do_not_depend_on_threads(void **state)
{
    (void)state;
    VmafContext *want = whole_run((VmafConfiguration){0}, NULL, 50);
    for (unsigned n_threads = 1; n_threads <= 9; n_threads += 4) {
        VmafContext *got = whole_run((VmafConfiguration){.n_threads = n_threads}, NULL, 50);
        test_same_scores(got, want, 0, 50);
        assert_near(got->table.aggregates[0].value, want->table.aggregates[0].value, 0);
        assert_string_equal(
            test_columns(got),
            "psnr_y VMAF_integer_feature_motion_sad_score integer_motion2 integer_motion3");
        vmaf_close(got);
    }
    vmaf_close(want);
}

static void pictures_are_taken_on_success_and_left_on_failure(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, NULL);
    VmafPictureFormat deeper = FIXTURE_CLIP.format;
    deeper.bpc = 10;
    VmafPicture ref = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, 0), dist, empty = {0};
    VmafPicture deep = test_picture(&deeper, FIXTURE_CLIP.ref, 0);
    assert_fails(vmaf_read_pictures(vmaf, &ref, &deep, 0), -EINVAL, "10-bit");
    assert_fails(vmaf_read_pictures(vmaf, &ref, NULL, 0), -EINVAL, "NULL");
    assert_fails(vmaf_read_pictures(vmaf, &ref, &empty, 0), -EINVAL, "empty");
    assert_ok(vmaf_picture_ref(&dist, &ref));
    assert_ok(vmaf_read_pictures(vmaf, &ref, &dist, 0));
    assert_memory_equal(&ref, &empty, sizeof(ref));
    assert_memory_equal(&dist, &empty, sizeof(dist));

    assert_fails(vmaf_read_pictures(vmaf, &deep, &deep, 1), -EINVAL,
                 "set up for 40x36 4:2:0 8-bit");
    assert_fails(test_submit(vmaf, &FIXTURE_CLIP, 0), -EINVAL, "submitted before");
    assert_int_equal(vmaf->submitted.n_values, 1);
    flush(vmaf);
    assert_fails(test_submit(vmaf, &FIXTURE_CLIP, 1), -EINVAL, "flushed");
    assert_fails(vmaf_read_pictures(vmaf, NULL, NULL, 0), -EINVAL, "flushed");
    assert_ok(vmaf_picture_unref(&deep));
    vmaf_close(vmaf);
}

static void the_first_pair_submitted_starts_the_clip(void **state)
{
    (void)state;
    VmafContext *want = whole_run((VmafConfiguration){0}, NULL, 4);
    VmafContext *got = fixture_open((VmafConfiguration){0}, NULL);
    static const unsigned indices[] = {7, 9, 4000000000U, 2};
    for (unsigned i = 0; i < 4; i++) {
        VmafPicture pic = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, i), same;
        assert_ok(vmaf_picture_ref(&same, &pic));
        assert_ok(vmaf_read_pictures(got, &pic, &same, indices[i]));
    }
    flush(got);
    for (unsigned i = 0; i < 4; i++)
        assert_near(test_score(got, MOTION2, indices[i]), test_score(want, MOTION2, i), 0);
    vmaf_close(got);
    vmaf_close(want);
}

static void subsampling_changes_no_value(void **state)
{
    (void)state;
    VmafContext *want = whole_run((VmafConfiguration){0}, NULL, 10);
    VmafContext *got = whole_run((VmafConfiguration){.n_subsample = 3, .n_threads = 2}, NULL, 10);
    for (unsigned frame = 0; frame < 10; frame += 3)
        test_same_scores(got, want, frame, frame + 1);
    assert_near(got->table.aggregates[0].value, want->table.aggregates[0].value, 0);
    vmaf_close(got);
    vmaf_close(want);
}

static void check_range(VmafContext *whole, const char *options, unsigned first, unsigned end,
                        unsigned n_frames)
{
    VmafContext *part = fixture_open((VmafConfiguration){.n_threads = first % 2}, options);
    VmafInputNeeds needs;
    assert_ok(vmaf_prepare(part, &FIXTURE_CLIP.format, &needs));
    for (unsigned i = first - VMAF_MIN(first, needs.frames_before);
         i < VMAF_MIN(end + needs.frames_after, n_frames); i++) {
        VmafPicture ref = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, i);
        VmafPicture dist = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.dist, i);
        assert_ok((i >= first && i < end ? vmaf_read_pictures
                                         : vmaf_read_context_pictures)(part, &ref, &dist, i));
    }
    flush(part);
    test_same_scores(part, whole, first, end);
    for (unsigned i = 0; i < part->table.n_series; i++)
        assert_int_equal(part->table.series[i]->n_values, end - first);
    if (end - first == 1)
        assert_near(part->table.aggregates[0].value, test_score(part, "psnr_y", first), 1e-12);
    vmaf_close(part);
}

static void a_range_between_context_frames_scores_as_in_the_whole_clip(void **state)
{
    (void)state;
    static const char *const options[] = {
        "", "motion_moving_average=true", "motion_five_frame_window=true",
        "motion_five_frame_window=true:motion_moving_average=true"};
    for (unsigned o = 0; o < VMAF_COUNT(options); o++) {
        VmafContext *whole = whole_run((VmafConfiguration){0}, options[o], 9);
        for (unsigned first = 0; first < 9; first++) {
            for (unsigned end = first + 1; end <= 9; end++)
                check_range(whole, options[o], first, end, 9);
        }
        vmaf_close(whole);
    }
}

static void the_smallest_pool_is_never_starved_by_history(void **state)
{
    (void)state;
    for (unsigned n_threads = 0; n_threads <= 3; n_threads += 3) {
        VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = n_threads},
                                         "motion_five_frame_window=true");
        VmafPicture ref, dist;
        assert_fails(vmaf_fetch_preallocated_picture(vmaf, &ref), -EINVAL, "no picture pool");
        assert_fails(vmaf_preallocate_pictures(
                         vmaf, (VmafPictureConfiguration){{8, 8, 8, VMAF_PIX_FMT_YUV420P}}),
                     -EINVAL, "pic_cnt");
        assert_ok(vmaf_preallocate_pictures(
            vmaf, (VmafPictureConfiguration){{8, 8, 8, VMAF_PIX_FMT_YUV420P}, 1}));
        for (unsigned i = 0; i < 20; i++) {
            assert_ok(vmaf_fetch_preallocated_picture(vmaf, &ref));
            assert_ok(vmaf_fetch_preallocated_picture(vmaf, &dist));
            assert_ok(vmaf_read_pictures(vmaf, &ref, &dist, i));
        }
        assert_ok(vmaf_fetch_preallocated_picture(vmaf, &ref));
        assert_ok(vmaf_close(vmaf));
        assert_ok(vmaf_picture_unref(&ref));
    }
}

static void a_context_can_be_flushed_empty_or_closed_busy(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = 4}, NULL);
    flush(vmaf);
    assert_string_equal(test_columns(vmaf), "");
    assert_ok(vmaf_close(vmaf));

    vmaf = fixture_open((VmafConfiguration){.n_threads = 4}, NULL);
    fixture_submit(vmaf, 0, 6);
    assert_ok(vmaf_close(vmaf));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_and_columns_do_not_depend_on_threads),
        cmocka_unit_test(pictures_are_taken_on_success_and_left_on_failure),
        cmocka_unit_test(the_first_pair_submitted_starts_the_clip),
        cmocka_unit_test(subsampling_changes_no_value),
        cmocka_unit_test(a_range_between_context_frames_scores_as_in_the_whole_clip),
        cmocka_unit_test(the_smallest_pool_is_never_starved_by_history),
        cmocka_unit_test(a_context_can_be_flushed_empty_or_closed_busy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
