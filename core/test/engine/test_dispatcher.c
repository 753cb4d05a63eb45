/* The dispatcher, driven by an extractor that the tests can hold up or make fail. */

#include <semaphore.h>

#include "engine/context.h"
#include "fixture.h"

static sem_t entered, released;
static pthread_t measuring_thread;

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    (void)state, (void)setup;
    needs->sums_size = sizeof(unsigned);
    return 0;
}

static int measure_held(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    (void)state, (void)scratch;
    sem_post(&entered);
    sem_wait(&released);
    *(unsigned *)sums = frame->index;
    return 0;
}

static int measure_failing(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    (void)state, (void)scratch, (void)sums;
    if (!frame->index)
        measuring_thread = pthread_self();
    return frame->index >= 3 ? vmaf_fail(-EIO, "the disk is on fire") : 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    (void)state, (void)variant;
    values[0] = *(const unsigned *)sums;
}

static const VmafOutput OUTPUTS[] = {{"probe"}, {NULL}};
static const VmafExtractor HELD = {"held", .outputs = OUTPUTS, .init = init,
                                   .measure = measure_held, .score = score};
static const VmafExtractor FAILING = {"failing", .outputs = OUTPUTS, .init = init,
                                      .measure = measure_failing, .score = score};

static VmafContext *open_with(const VmafExtractor *extractor, unsigned n_threads)
{
    VmafContext *vmaf;
    VmafRequest request;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.n_threads = n_threads}));
    assert_ok(vmaf_request_init(&request, extractor, NULL));
    assert_ok(vmaf_plan_add(&vmaf->plan, &request));
    return vmaf;
}

static void frames_run_in_parallel_and_a_bounded_number_are_in_flight(void **state)
{
    (void)state;
    sem_init(&entered, 0, 0);
    sem_init(&released, 0, 0);
    VmafContext *vmaf = open_with(&HELD, 3);
    fixture_submit(vmaf, 0, 3);
    for (unsigned i = 0; i < 3; i++)
        sem_wait(&entered);
    assert_false(vmaf_dispatcher_full(vmaf->crew->dispatcher));
    fixture_submit(vmaf, 3, 4);
    assert_true(vmaf_dispatcher_full(vmaf->crew->dispatcher));

    for (unsigned i = 0; i < 30; i++)
        sem_post(&released);
    fixture_submit(vmaf, 4, 30);
    assert_true(vmaf_table_find(&vmaf->table, "probe")->n_values >= 30 - 4);
    for (unsigned i = 0; i < 30; i++)
        assert_near(test_score(vmaf, "probe", i), i, 0);
    vmaf_close(vmaf);
}

static void the_first_error_of_a_worker_reaches_the_caller_and_stays(void **state)
{
    (void)state;
    for (unsigned n_threads = 0; n_threads <= 4; n_threads += 4) {
        VmafContext *vmaf = open_with(&FAILING, n_threads);
        int err = 0;
        for (unsigned frame = 0; frame < 10 && !err; frame++)
            err = test_submit(vmaf, &FIXTURE_CLIP, frame);
        assert_fails(err, -EIO, "failing, frame 3: the disk is on fire");
        assert_int_equal(pthread_equal(measuring_thread, pthread_self()) != 0, n_threads == 0);

        double value;
        vmaf_set_error("%s", "");
        assert_fails(vmaf_feature_score_at_index(vmaf, "probe", &value, 3), -EIO, "frame 3");
        assert_fails(vmaf_read_pictures(vmaf, NULL, NULL, 0), -EIO, "frame 3");
        assert_fails(vmaf_write_output(vmaf, "/dev/null", VMAF_OUTPUT_FORMAT_XML), -EIO, "frame 3");
        vmaf_close(vmaf);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_run_in_parallel_and_a_bounded_number_are_in_flight),
        cmocka_unit_test(the_first_error_of_a_worker_reaches_the_caller_and_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
