/* A job's files: the reference, which is input 0, and then the encodes. */

#ifndef VMAF_JOB_INPUTS_H
#define VMAF_JOB_INPUTS_H

#include <stdatomic.h>

#include "job/warnings.h"
#include "libvmaf/trace.h"
#include "media/reader.h"

/* The path "-" is standard input. */
typedef struct VmafInputsConfig {
    const char *reference;
    const char **distorted;
    unsigned n_distorted;
    unsigned skip_reference, skip_distorted; /* leading frames to discard */
} VmafInputsConfig;

typedef struct VmafInputs VmafInputs;

typedef struct VmafInput {
    VmafInputs *all;
    const char *path;
    VmafSource source;
    VmafReader reader;
    unsigned skip;
    unsigned planes; /* those to be read; the job sets it */
    VmafActivity *reading;
} VmafInput;

struct VmafInputs {
    VmafInput *at;
    unsigned count;
    VmafPictureFormat format; /* in which all are read */
    VmafContext *pool;        /* lends pictures of that format; the job sets it */
    VmafWarnings *warnings;
    const atomic_bool *stop; /* may be NULL */
    double *times;           /* of the reference's frames so far, after those skipped */
    size_t times_capacity;
};

/* `inputs` must not move. Close it after a failure too. */
int vmaf_inputs_open(VmafInputs *inputs, const VmafInputsConfig *config,
                     const VmafReaderConfig *reading, const atomic_bool *stop,
                     VmafWarnings *warnings);

bool vmaf_inputs_stopped(const VmafInputs *inputs);

/* An estimate of how many reference frames have a partner; 0 when there is none. */
uint64_t vmaf_inputs_length(const VmafInputs *inputs);

/* Puts the next frame in the zeroed *picture, or discards it if `picture` is NULL. Returns 1, 0 at
 * the end, or a negative errno. To end before the first frame is an error. */
int vmaf_input_read(VmafInput *input, VmafPicture *picture);

/* Once every frame is scored: fails if a file lost bytes that were in use, and warns of one that
 * was rewritten. */
int vmaf_inputs_check_unchanged(const VmafInputs *inputs);

/* Of the compressed video that has been read, in kbit/s; NAN if there is none or it has no rate. */
double vmaf_input_bitrate(const VmafInput *input);

/* Accepts zeroed inputs. */
void vmaf_inputs_close(VmafInputs *inputs);

#endif
