/* The NVTX side of trace.c, which is its only caller. An activity is known by its number. */

#ifndef VMAF_BASE_TRACE_NVTX_H
#define VMAF_BASE_TRACE_NVTX_H

#include "base/trace.h"

/* Makes the domains, before any other call. False when the environment turns ranges off. */
bool vmaf_nvtx_open(void);

/* One call at a time. The texts must last. `detail` selects the library's own domain. */
void vmaf_nvtx_define(unsigned activity, const char *name, const char *category, bool detail);

void vmaf_nvtx_push(unsigned activity, int64_t frame);
void vmaf_nvtx_push_fetch(unsigned activity, unsigned picture);
void vmaf_nvtx_pop(unsigned activity);

void vmaf_nvtx_name_thread(const char *name);
void vmaf_nvtx_name_stream(struct CUstream_st *stream, const char *name);

#endif
