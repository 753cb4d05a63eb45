/* Parts of input files in memory, so that the kernels read the system's cache with no copy between.
 *
 * Touching a mapped page raises SIGBUS if the file has shrunk or its storage fails. So only a
 * program that hands over that signal gets mappings. A lost page then reads as zeros, and
 * vmaf_mapping_check() says that the results must not be used. */

#ifndef VMAF_MEDIA_MAPPING_H
#define VMAF_MEDIA_MAPPING_H

#include "media/source.h"

/* Takes over SIGBUS, for the life of a process that runs one job. Call it before threads start. */
void vmaf_mapping_allow(void);

/* Shows the next `size` bytes of a source without consuming them, and fetches the first `urgent`
 * ones. Returns a handle, or NULL if the bytes must be read instead. */
void *vmaf_mapping_open(const VmafSource *source, size_t size, size_t urgent,
                        const uint8_t **bytes);

/* From any thread, also after the source is closed. */
void vmaf_mapping_close(void *mapping);

/* Fails if bytes of the source were lost while they were mapped. Call it when the work is done. */
int vmaf_mapping_check(const VmafSource *source);

#endif
