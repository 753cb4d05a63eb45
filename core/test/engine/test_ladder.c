/* Joined contexts: each scores as it would alone, whatever the others do. */

#include <string.h>

#include "fixture.h"
#include "libvmaf/ladder.h"
#include "libvmaf/output.h"
#include "libvmaf/trace.h"

enum {
    MAX_RUNGS = 18,
    N_FRAMES = 6
};

/* One encode: its settings, and the frames that it has. */
typedef struct Rung {
    VmafConfiguration config;
    const char *vif_options;
    unsigned first, end; /* an `end` of 0 is the clip's */
} Rung;

static VmafContext *open_rung(const Rung *rung)
{
    VmafContext *vmaf = fixture_open(rung->config, NULL);
    assert_ok(vmaf_use_feature(vmaf, "vif", test_options(rung->vif_options)));
    assert_ok(vmaf_use_feature(vmaf, "adm", NULL));
    return vmaf;
}

static unsigned end_of(const Rung *rung)
{
    return rung->end ? rung->end : N_FRAMES;
}

static VmafPicture reference(unsigned frame)
{
    return test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, frame);
}

/* No two encodes have the same picture. */
static VmafPicture encode(unsigned rung, unsigned frame)
{
    return test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.dist, frame + rung);
}

static void submit_frame(VmafContext *const *contexts, const Rung *rungs, unsigned count,
                         unsigned frame)
{
    VmafPicture ref = reference(frame), dist[MAX_RUNGS] = {{0}};
    for (unsigned i = 0; i < count; i++) {
        if (frame >= rungs[i].first && frame < end_of(&rungs[i]))
            dist[i] = encode(i, frame);
    }
    assert_ok(vmaf_ladder_read_pictures(contexts, count, &ref, dist, frame));
    assert_null(ref.ref);
    for (unsigned i = 0; i < count; i++)
        assert_null(dist[i].ref);
}

/* Gaps must be the same too. */
static void assert_same_table(VmafContext *got, VmafContext *want)
{
    const char *name, *logged_name;
    assert_ok(vmaf_score_name_at(want, 0, &name, &logged_name));
    for (unsigned column = 0; !vmaf_score_name_at(want, column, &name, &logged_name); column++) {
        for (unsigned frame = 0; frame < N_FRAMES; frame++) {
            double a = 0, b = 0;
            assert_int_equal(vmaf_feature_score_at_index(got, name, &a, frame),
                             vmaf_feature_score_at_index(want, name, &b, frame));
            assert_near(a, b, 0);
        }
    }
}

/* Flushes and closes `got`. */
static void assert_as_alone(VmafContext *got, const Rung *rung, unsigned number)
{
    VmafContext *want = open_rung(rung);
    for (unsigned frame = rung->first; frame < end_of(rung); frame++) {
        VmafPicture ref = reference(frame), dist = encode(number, frame);
        assert_ok(vmaf_read_pictures(want, &ref, &dist, frame));
    }
    assert_ok(vmaf_read_pictures(want, NULL, NULL, 0));
    assert_ok(vmaf_read_pictures(got, NULL, NULL, 0));
    assert_same_table(got, want);
    assert_ok(vmaf_close(want));
    assert_ok(vmaf_close(got));
}

static void open_ladder(VmafContext **contexts, const Rung *rungs, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        contexts[i] = open_rung(&rungs[i]);
    assert_ok(vmaf_ladder_join(contexts, count, &FIXTURE_CLIP.format));
}

static uint64_t vif_calls(void)
{
    VmafProfileEntry entry;
    for (unsigned i = 0; !vmaf_profile_entry(i, &entry); i++) {
        if (!strcmp(entry.name, "vif"))
            return entry.calls;
    }
    return 0;
}

/* Returns how often the ladder called VIF. */
static uint64_t check_ladder(const Rung *rungs, unsigned count)
{
    VmafContext *contexts[MAX_RUNGS];
    open_ladder(contexts, rungs, count);
    vmaf_profile_enable(true);
    for (unsigned frame = 0; frame < N_FRAMES; frame++)
        submit_frame(contexts, rungs, count, frame);
    double unused;
    assert_ok(vmaf_feature_score_at_index(contexts[0], "psnr_y", &unused, N_FRAMES - 1));
    const uint64_t calls = vif_calls();
    for (unsigned i = 0; i < count; i++)
        assert_as_alone(contexts[i], &rungs[i], i);
    return calls;
}

static void equal_passes_run_once_for_all_encodes(void **state)
{
    (void)state;
    assert_int_equal(check_ladder((Rung[4]){{{0}}}, 4), N_FRAMES);
}

static void a_long_ladder_shares_in_groups(void **state)
{
    (void)state;
    assert_int_equal(check_ladder((Rung[MAX_RUNGS]){{{0}}}, MAX_RUNGS), 2 * N_FRAMES);
}

static void other_options_and_instruction_sets_are_kept(void **state)
{
    (void)state;
    const Rung rungs[] = {
        {{.n_threads = 3}},   {.vif_options = "vif_enhn_gain_limit=1"}, {{.cpumask = 255}},
        {{.n_subsample = 2}}, {.vif_options = "vif_enhn_gain_limit=1"},
    };
    check_ladder(rungs, VMAF_COUNT(rungs));
}

static void encodes_may_start_late_and_end_early(void **state)
{
    (void)state;
    for (unsigned n_threads = 0; n_threads <= 4; n_threads += 4) {
        const Rung rungs[] = {{{.n_threads = n_threads}}, {.first = 2}, {.end = 5}};
        check_ladder(rungs, VMAF_COUNT(rungs));
    }
}

static void contexts_that_are_not_joined_are_served_in_turn(void **state)
{
    (void)state;
    const Rung rungs[3] = {{{.n_threads = 2}}};
    VmafContext *contexts[] = {open_rung(&rungs[0]), open_rung(&rungs[1]), open_rung(&rungs[2])};
    assert_ok(vmaf_prepare(contexts[0], &FIXTURE_CLIP.format, NULL));
    assert_ok(
        vmaf_ladder_join((VmafContext *[]){contexts[2], contexts[0]}, 2, &FIXTURE_CLIP.format));
    for (unsigned frame = 0; frame < N_FRAMES; frame++)
        submit_frame(contexts, rungs, 3, frame);
    for (unsigned i = 0; i < 3; i++)
        assert_as_alone(contexts[i], &rungs[i], i);
}

static void the_others_go_on_when_a_busy_context_is_closed(void **state)
{
    (void)state;
    const Rung rungs[] = {{{.n_threads = 4}, .end = 3}, {{0}}};
    VmafContext *contexts[2];
    open_ladder(contexts, rungs, 2);
    for (unsigned frame = 0; frame < 3; frame++)
        submit_frame(contexts, rungs, 2, frame);
    assert_ok(vmaf_close(contexts[0]));
    for (unsigned frame = 3; frame < N_FRAMES; frame++) {
        VmafPicture ref = reference(frame), dist = encode(1, frame);
        assert_ok(vmaf_read_pictures(contexts[1], &ref, &dist, frame));
    }
    assert_as_alone(contexts[1], &rungs[1], 1);
}

static void a_context_frame_is_seen_but_not_scored(void **state)
{
    (void)state;
    const Rung rungs[2] = {{{0}}};
    VmafContext *contexts[2];
    open_ladder(contexts, rungs, 2);
    VmafPicture ref = reference(0), dist[] = {encode(0, 0), encode(1, 0)};
    assert_ok(vmaf_ladder_read_context_pictures(contexts, 2, &ref, dist, 0));
    submit_frame(contexts, rungs, 2, 1);
    for (unsigned i = 0; i < 2; i++) {
        double score;
        assert_fails(vmaf_feature_score_at_index(contexts[i], "psnr_y", &score, 0), -EINVAL,
                     "no value");
        assert_true(test_score(contexts[i], "VMAF_integer_feature_motion_sad_score", 1) > 0);
        assert_ok(vmaf_close(contexts[i]));
    }
}

static void one_bad_picture_leaves_every_context_as_it_was(void **state)
{
    (void)state;
    const Rung rungs[2] = {{{0}}};
    VmafContext *contexts[2];
    open_ladder(contexts, rungs, 2);
    VmafPictureFormat deeper = FIXTURE_CLIP.format;
    deeper.bpc = 10;
    VmafPicture ref = reference(0);
    VmafPicture dist[] = {encode(0, 0), test_picture(&deeper, FIXTURE_CLIP.dist, 0)};
    assert_fails(vmaf_ladder_read_pictures(contexts, 2, &ref, dist, 0), -EINVAL, "10-bit");
    assert_ok(vmaf_picture_unref(&ref));
    assert_ok(vmaf_picture_unref(&dist[0]));
    assert_ok(vmaf_picture_unref(&dist[1]));
    for (unsigned frame = 0; frame < N_FRAMES; frame++)
        submit_frame(contexts, rungs, 2, frame);
    for (unsigned i = 0; i < 2; i++)
        assert_as_alone(contexts[i], &rungs[i], i);
}

static void a_wrong_list_is_refused(void **state)
{
    (void)state;
    const VmafPictureFormat *format = &FIXTURE_CLIP.format;
    VmafContext *a = fixture_open((VmafConfiguration){0}, NULL);
    VmafContext *b = fixture_open((VmafConfiguration){0}, NULL);
    assert_fails(vmaf_ladder_join(NULL, 1, format), -EINVAL, "NULL");
    assert_fails(vmaf_ladder_join((VmafContext *[]){a, NULL}, 2, format), -EINVAL, "NULL");
    assert_fails(vmaf_ladder_join((VmafContext *[]){a, a}, 2, format), -EINVAL, "the same");
    fixture_submit(b, 0, 1);
    assert_fails(vmaf_ladder_join((VmafContext *[]){a, b}, 2, format), -EINVAL, "first picture");
    assert_ok(vmaf_ladder_join(&a, 1, format));
    assert_fails(vmaf_ladder_join(&a, 1, format), -EINVAL, "already in a ladder");
    assert_ok(vmaf_close(a));
    assert_ok(vmaf_close(b));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_passes_run_once_for_all_encodes),
        cmocka_unit_test(a_long_ladder_shares_in_groups),
        cmocka_unit_test(other_options_and_instruction_sets_are_kept),
        cmocka_unit_test(encodes_may_start_late_and_end_early),
        cmocka_unit_test(contexts_that_are_not_joined_are_served_in_turn),
        cmocka_unit_test(the_others_go_on_when_a_busy_context_is_closed),
        cmocka_unit_test(a_context_frame_is_seen_but_not_scored),
        cmocka_unit_test(one_bad_picture_leaves_every_context_as_it_was),
        cmocka_unit_test(a_wrong_list_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
