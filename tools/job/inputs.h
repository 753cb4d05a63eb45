/* A job's two inputs, read as a sequence of pairs. */

#ifndef VMAF_JOB_INPUTS_H
#define VMAF_JOB_INPUTS_H

#include "libvmaf/trace.h"
#include "media/reader.h"

enum {
    VMAF_INPUT_REF,
    VMAF_INPUT_DIST,
    VMAF_INPUT_COUNT
};

typedef struct VmafInputConfig {
    const char *path; /* "-" is standard input */
    unsigned skip;    /* leading frames to discard */
} VmafInputConfig;

/* The path "-" is standard input. */
typedef struct VmafInputsConfig {
    const char *reference;
    const char **distorted;
    unsigned n_distorted;
    unsigned skip_reference, skip_distorted; /* leading frames to discard */
} VmafInputsConfig;

typedef struct VmafInput {
    VmafSource source;
    VmafReader reader;
    unsigned skip;
    unsigned planes; /* those to be read; the job sets it */
    VmafActivity *reading;
} VmafInput;

typedef struct VmafInputs {
    VmafInput at[VMAF_INPUT_COUNT];
    VmafPictureFormat format; /* in which they are scored */
    unsigned n_pairs;         /* read so far */
    VmafMessages *messages;
} VmafInputs;

/* Opens both and refuses formats that do not match. Close them after a failure too. */
int vmaf_inputs_open(VmafInputs *inputs, const VmafInputConfig configs[VMAF_INPUT_COUNT],
                     const VmafReaderConfig *reading, bool mixed_depths, VmafMessages *messages);

/* An estimate of how many pairs there are in all; 0 when there is none. */
uint64_t vmaf_inputs_length(const VmafInputs *inputs);

/* Fills one picture from each input. Returns 1, 0 at the end, or a negative errno. Unequal lengths
 * are a warning, and no pair at all is an error. */
int vmaf_inputs_read(VmafInputs *inputs, VmafPicture pictures[VMAF_INPUT_COUNT]);

/* Accepts zeroed inputs. */
void vmaf_inputs_close(VmafInputs *inputs);

#endif
