/* Activities, ranges and the profile, through the public calls. */

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "engine/fixture.h"
#include "libvmaf/trace.h"

static VmafProfileEntry entry_of(const char *name)
{
    VmafProfileEntry entry;
    for (unsigned i = 0; !vmaf_profile_entry(i, &entry); i++) {
        if (!strcmp(entry.name, name))
            return entry;
    }
    return (VmafProfileEntry){0};
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void each_extractor_and_frame_is_counted_once_at_any_thread_count(void **state)
{
    (void)state;
    for (unsigned n_threads = 0; n_threads <= 4; n_threads += 4) {
        vmaf_profile_enable(true);
        VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = n_threads}, NULL);
        fixture_submit(vmaf, 0, 5);
        assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
        vmaf_close(vmaf);
        assert_int_equal(entry_of("psnr").calls, 5);
        assert_int_equal(entry_of("motion").calls, 5);
        assert_int_equal(entry_of("collect").calls, 5);
        assert_int_equal(entry_of("set up").calls, 1);
        assert_string_equal(entry_of("psnr").category, "extract/cpu");
    }
}

static void only_ranges_wholly_inside_the_profile_are_counted(void **state)
{
    (void)state;
    VmafActivity *activity = vmaf_activity("switched", "test");
    vmaf_profile_enable(false);
    VmafRange range = vmaf_range_begin(activity, 0);
    vmaf_profile_enable(true);
    vmaf_range_end(range);
    vmaf_range_end(vmaf_range_begin(activity, 1));
    range = vmaf_range_begin(activity, 2);
    vmaf_profile_enable(false);
    vmaf_range_end(range);
    assert_int_equal(entry_of("switched").calls, 1);
}

static void nested_time_is_charged_once(void **state)
{
    (void)state;
    vmaf_profile_enable(true);
    const double start = now();
    const VmafRange outer = vmaf_range_begin(vmaf_activity("outer", "test"), VMAF_NO_FRAME);
    const VmafRange inner = vmaf_range_begin(vmaf_activity("inner", "test"), VMAF_NO_FRAME);
    const double inner_start = now();
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    const double slept = now() - inner_start;
    vmaf_range_end(inner);
    vmaf_range_end(outer);
    const double elapsed = now() - start;
    assert_true(entry_of("inner").seconds >= slept);
    assert_true(entry_of("inner").seconds + entry_of("outer").seconds <= elapsed);
}

static void an_activity_is_made_once_and_keeps_its_own_texts(void **state)
{
    (void)state;
    char name[] = "decode";
    const VmafActivity *activity = vmaf_activity(name, "io/read");
    name[0] = 'r';
    assert_ptr_equal(vmaf_activity("decode", "io/read"), activity);
    assert_ptr_not_equal(vmaf_activity("decode", "io/write"), activity);
}

/* It fills the table, so it comes last. */
static void an_activity_that_cannot_be_made_is_harmless(void **state)
{
    (void)state;
    char name[80];
    snprintf(name, sizeof(name), "%064d", 0);
    assert_null(vmaf_activity(name, "test"));
    assert_null(vmaf_activity("test", name));
    assert_non_null(vmaf_activity(name + 1, name + 1));
    assert_null(vmaf_activity(NULL, "test"));
    for (int i = 0; i < VMAF_MAX_ACTIVITIES; i++) {
        snprintf(name, sizeof(name), "%d", i);
        vmaf_range_end(vmaf_range_begin(vmaf_activity(name, "test"), i));
    }
    assert_null(vmaf_activity("one more", "test"));
    VmafProfileEntry entry;
    assert_ok(vmaf_profile_entry(VMAF_MAX_ACTIVITIES - 1, &entry));
    assert_int_equal(vmaf_profile_entry(VMAF_MAX_ACTIVITIES, &entry), -ENOENT);
    vmaf_close(test_run(&FIXTURE_CLIP, "float_psnr", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_extractor_and_frame_is_counted_once_at_any_thread_count),
        cmocka_unit_test(only_ranges_wholly_inside_the_profile_are_counted),
        cmocka_unit_test(nested_time_is_charged_once),
        cmocka_unit_test(an_activity_is_made_once_and_keeps_its_own_texts),
        cmocka_unit_test(an_activity_that_cannot_be_made_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
