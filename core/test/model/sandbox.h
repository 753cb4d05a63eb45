/* A temporary working folder for tests that use files. */

#ifndef VMAF_TEST_SANDBOX_H
#define VMAF_TEST_SANDBOX_H

#include "support.h"

/* A test that runs in an empty folder of its own, with the library's messages off. */
#define sandbox_test(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, sandbox_leave)
int sandbox_enter(void **state);
int sandbox_leave(void **state);

/* Also makes the folders on the way. */
void sandbox_write(const char *path, const char *text);

/* Valid until the next call. */
const char *sandbox_read(const char *path);

/* Gives the process a decimal comma until the test ends, or skips the test. */
void sandbox_use_decimal_comma(void);

#endif
