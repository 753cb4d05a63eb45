/* What writing a log does to files, links, pipes and descriptors. */

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/sandbox.h"
#include "report/report.h"

#define LOG "Frame,\n"

static const VmafScoreTable table;
static const VmafReport report = {.table = &table, .subsample = 1};

static int write_log(const char *path)
{
    return vmaf_report_to_path(&report, VMAF_OUTPUT_FORMAT_CSV, path);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void assert_no_hidden_files(void)
{
    glob_t found;
    assert_int_equal(glob(".[!.]*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static void a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(void **state)
{
    (void)state;
    const mode_t mask = umask(027);
    assert_int_equal(write_log("new"), 0);
    assert_int_equal(mode_of("new") & 0777, 0640);

    sandbox_write("old", "an earlier and longer log");
    assert_int_equal(chmod("old", 0606), 0);
    assert_int_equal(write_log("old"), 0);
    assert_int_equal(mode_of("old") & 0777, 0606);
    assert_string_equal(sandbox_read("old"), LOG);
    assert_no_hidden_files();
    umask(mask);
}

static void a_failed_write_leaves_the_earlier_file(void **state)
{
    (void)state;
    sandbox_write("old", "earlier");
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){3, limit.rlim_max}), 0);
    const int new_result = write_log("new"), old_result = write_log("old");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);

    assert_fails(old_result, -EFBIG, "cannot write the log old");
    assert_string_equal(sandbox_read("old"), "earlier");
    assert_int_equal(new_result, -EFBIG);
    assert_int_equal(access("new", F_OK), -1);
    assert_no_hidden_files();
}

static void a_read_only_file_is_not_replaced(void **state)
{
    (void)state;
    sandbox_write("old", "earlier");
    assert_int_equal(chmod("old", 0444) || chmod(".", 0777), 0);

    /* Root may write to anything. */
    const uid_t user = geteuid(), nobody = 65534;
    if (!user && seteuid(nobody)) {
        print_message("# root is the only user here\n");
        skip();
    }
    const int result = write_log("old");
    assert_int_equal(seteuid(user), 0);
    assert_fails(result, -EINVAL, "old: Permission denied");
    assert_string_equal(sandbox_read("old"), "earlier");
}

static void a_bad_format_touches_nothing(void **state)
{
    (void)state;
    sandbox_write("old", "earlier");
    assert_fails(vmaf_report_to_path(&report, VMAF_OUTPUT_FORMAT_NONE, "old"), -EINVAL, "format 0");
    assert_fails(vmaf_report_to_stream(&report, VMAF_OUTPUT_FORMAT_NONE, stdout), -EINVAL,
                 "format 0");
    assert_string_equal(sandbox_read("old"), "earlier");
}

static void a_path_that_cannot_be_a_file_is_refused(void **state)
{
    (void)state;
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_fails(write_log("absent/log"), -EINVAL, "absent/log: No such");
    assert_fails(write_log(""), -EINVAL, "No such");
    assert_fails(write_log("."), -EINVAL, "directory");
    assert_fails(write_log("loop"), -EINVAL, "loop");
    assert_no_hidden_files();
}

static void links_are_written_through_even_when_dangling(void **state)
{
    (void)state;
    sandbox_write("folder/old", "earlier");
    assert_int_equal(symlink("folder/second", "first") || symlink("old", "folder/second") ||
                         symlink("new", "folder/dangling"),
                     0);
    assert_int_equal(write_log("first"), 0);
    assert_int_equal(write_log("folder/dangling"), 0);

    assert_true(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("folder/second")));
    assert_string_equal(sandbox_read("folder/old"), LOG);
    assert_string_equal(sandbox_read("folder/new"), LOG);
}

static void a_pipe_is_written_in_place(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(reader >= 0);
    assert_int_equal(write_log("pipe"), 0);

    char text[32] = "";
    assert_int_equal(read(reader, text, sizeof(text) - 1), sizeof(LOG) - 1);
    assert_string_equal(text, LOG);
    close(reader);
}

static void redirected_standard_output_keeps_what_surrounds_the_log(void **state)
{
    (void)state;
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO), file = creat("out", 0600);
    assert_true(saved >= 0 && file >= 0);
    dup2(file, STDOUT_FILENO);
    fputs("before ", stdout);
    const int result = write_log("/dev/stdout");
    fputs("after", stdout);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);

    assert_int_equal(result, 0);
    assert_string_equal(sandbox_read("out"), "before " LOG "after");
}

static void a_streams_write_error_is_reported(void **state)
{
    (void)state;
    sandbox_write("old", "");
    FILE *stream = fopen("old", "r");
    assert_non_null(stream);
    assert_fails(vmaf_report_to_stream(&report, VMAF_OUTPUT_FORMAT_CSV, stream), -EBADF,
                 "cannot write the log");
    fclose(stream);
}

static int print_and_return(FILE *stream, void *result)
{
    fputs("mine", stream);
    return *(int *)result;
}

static void a_callers_file_is_replaced_only_when_it_is_whole(void **state)
{
    (void)state;
    sandbox_write("old", "earlier");
    assert_int_equal(vmaf_check_writable("old"), 0);
    assert_int_equal(vmaf_check_writable("new"), 0);
    assert_fails(vmaf_check_writable("nowhere/new"), -ENOENT, "nowhere/new");
    assert_fails(vmaf_write_file("old", print_and_return, &(int){-EIO}), -EIO, "write file: old");
    assert_string_equal(sandbox_read("old"), "earlier");
    assert_int_equal(access("new", F_OK), -1);

    assert_int_equal(vmaf_write_file("old", print_and_return, &(int){0}), 0);
    assert_string_equal(sandbox_read("old"), "mine");
    assert_no_hidden_files();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode),
        sandbox_test(a_failed_write_leaves_the_earlier_file),
        sandbox_test(a_read_only_file_is_not_replaced),
        sandbox_test(a_bad_format_touches_nothing),
        sandbox_test(a_path_that_cannot_be_a_file_is_refused),
        sandbox_test(links_are_written_through_even_when_dangling),
        sandbox_test(a_pipe_is_written_in_place),
        sandbox_test(redirected_standard_output_keeps_what_surrounds_the_log),
        sandbox_test(a_streams_write_error_is_reported),
        sandbox_test(a_callers_file_is_replaced_only_when_it_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
