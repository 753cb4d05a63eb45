/* Control over how logs are written. An addition to the libvmaf 3 interface. */

#ifndef LIBVMAF_OUTPUT_H
#define LIBVMAF_OUTPUT_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VMAF_PRECISION_DEFAULT = -1, /* six decimals; sixteen when the fraction is below 1e-6 */
    VMAF_PRECISION_MAX = -2,     /* enough digits to read the same double back */
    VMAF_PRECISION_LIMIT = 17,
};

/* Sets the decimals of every score in the context's logs: 0 to VMAF_PRECISION_LIMIT,
 * VMAF_PRECISION_DEFAULT or VMAF_PRECISION_MAX. */
VMAF_API int vmaf_set_output_precision(VmafContext *vmaf, int precision);

/* vmaf_write_output() to an open stream, which is flushed and left open. */
VMAF_API int vmaf_write_output_stream(VmafContext *vmaf, FILE *stream, enum VmafOutputFormat fmt);

/* Writes a file of the caller's as logs are written: a regular file is replaced whole or not at
 * all, and a device or pipe is written in place. `print` runs in the C locale, and returns 0 or a
 * negative errno; it need not check the stream for errors. */
VMAF_API int vmaf_write_file(const char *path, int (*print)(FILE *stream, void *user), void *user);

/* Finds out whether a log or other file could be written to `path`, and changes nothing. This
 * and the call above leave a failure's cause in vmaf_last_error(), and print nothing. */
VMAF_API int vmaf_check_writable(const char *path);

/* Names column `position` of the log, counting from 0, after waiting for submitted work. *name is
 * the full name, for vmaf_feature_score_at_index(); *logged_name is what logs call it. Both live as
 * long as the context. Past the last column: -ENOENT, with no message. */
VMAF_API int vmaf_score_name_at(VmafContext *vmaf, unsigned position, const char **name,
                                const char **logged_name);

#ifdef __cplusplus
}
#endif

#endif
