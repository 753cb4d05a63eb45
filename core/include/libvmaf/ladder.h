/* Scoring several encodes against one reference. An addition to the libvmaf 3 interface.
 *
 * Each encode has a context of its own, which is set up, queried, flushed and closed as usual, and
 * gives exactly the scores that it would give alone. Joined, the contexts share one set of worker
 * threads, and an extractor that they use with equal options does the reference's share of its work
 * once for up to 16 of them. */

#ifndef LIBVMAF_LADDER_H
#define LIBVMAF_LADDER_H

#include "frames.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Joins `count` contexts, after registration and before their first picture, and fixes their format
 * as vmaf_prepare() does. No other thread may be using them during the call. They get as many
 * workers as the largest `n_threads` among them. From then on their calls take turns, and a frame
 * that fails in one fails them all. A context that has a GPU keeps to itself. Contexts whose
 * `heatmaps_path` is the same folder give -EEXIST. After a failure none is joined, but some may
 * have their format fixed. */
VMAF_API int vmaf_ladder_join(VmafContext *const *contexts, unsigned count,
                              const VmafPictureFormat *format);

/* vmaf_read_pictures() of `ref` and dist[i] for each contexts[i]. A zeroed dist[i] leaves that
 * context out, as when its encode has ended; the others then share less. Pictures that are taken
 * are zeroed, which on success is all of them. Contexts that are not joined are served in turn. */
VMAF_API int vmaf_ladder_read_pictures(VmafContext *const *contexts, unsigned count,
                                       VmafPicture *ref, VmafPicture *dist, unsigned index);

/* The same for vmaf_read_context_pictures(). */
VMAF_API int vmaf_ladder_read_context_pictures(VmafContext *const *contexts, unsigned count,
                                               VmafPicture *ref, VmafPicture *dist, unsigned index);

#ifdef __cplusplus
}
#endif

#endif
