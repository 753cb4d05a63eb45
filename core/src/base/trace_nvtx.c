/* With no tool attached, each NVTX call is a test of a null pointer. */

#include "base/trace_nvtx.h"

#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DETAIL_DOMAIN "libvmaf"

enum {
    /* A host program numbers its own categories in the default domain, most likely from 1. */
    FIRST_CATEGORY = 0x564d00
};

typedef struct Style {
    nvtxDomainHandle_t domain;
    const char *category;
    nvtxEventAttributes_t attributes;
} Style;

static nvtxDomainHandle_t detail_domain, main_domain; /* NULL is the default domain */
static Style styles[VMAF_MAX_ACTIVITIES];

bool vmaf_nvtx_open(void)
{
    const char *disable = getenv("NVTX_DISABLE"), *name = getenv("VMAF_NVTX_DOMAIN");
    if (disable && disable[0] && strcmp(disable, "0") != 0)
        return false;
    detail_domain = nvtxDomainCreateA(DETAIL_DOMAIN);
    if (name && name[0])
        main_domain = strcmp(name, DETAIL_DOMAIN) != 0 ? nvtxDomainCreateA(name) : detail_domain;
    return true;
}

/* An FNV-1a hash, so the same in every run, with each channel in 96..223 to keep labels legible. */
static uint32_t colour_of(const char *name)
{
    uint32_t hash = 2166136261U;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 16777619U;
    return 0xff606060U + (hash & 0x7f7f7f);
}

static uint32_t category_of(const Style *style)
{
    for (const Style *other = styles; other < style; other++) {
        if (other->domain == style->domain && !strcmp(other->category, style->category))
            return other->attributes.category;
    }
    const uint32_t category = FIRST_CATEGORY + (uint32_t)(style - styles);
    nvtxDomainNameCategoryA(style->domain, category, style->category);
    return category;
}

void vmaf_nvtx_define(unsigned activity, const char *name, const char *category, bool detail)
{
    Style *style = &styles[activity];
    *style = (Style){detail ? detail_domain : main_domain, category};
    style->attributes = (nvtxEventAttributes_t){
        .version = NVTX_VERSION,
        .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
        .category = category_of(style),
        .colorType = NVTX_COLOR_ARGB,
        .color = colour_of(name),
        .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
        .message.registered = nvtxDomainRegisterStringA(style->domain, name),
    };
}

void vmaf_nvtx_push(unsigned activity, int64_t frame)
{
    nvtxEventAttributes_t attributes = styles[activity].attributes;
    attributes.payloadType = frame < 0 ? NVTX_PAYLOAD_UNKNOWN : NVTX_PAYLOAD_TYPE_UNSIGNED_INT64;
    attributes.payload.ullValue = (uint64_t)frame;
    nvtxDomainRangePushEx(styles[activity].domain, &attributes);
}

/* Each of these names is used once. It is registered all the same, since nsys lets no other string
 * start a capture. */
void vmaf_nvtx_push_fetch(unsigned activity, unsigned picture)
{
    static atomic_ullong counter;
    char name[48];
    snprintf(name, sizeof(name), "fetch idx %u %llu", picture, atomic_fetch_add(&counter, 1));
    nvtxEventAttributes_t attributes = styles[activity].attributes;
    attributes.message.registered = nvtxDomainRegisterStringA(styles[activity].domain, name);
    nvtxDomainRangePushEx(styles[activity].domain, &attributes);
}

void vmaf_nvtx_pop(unsigned activity)
{
    nvtxDomainRangePop(styles[activity].domain);
}

void vmaf_nvtx_name_thread(const char *name)
{
    nvtxNameOsThreadA((uint32_t)syscall(SYS_gettid), name);
}

void vmaf_nvtx_name_stream(struct CUstream_st *stream, const char *name)
{
    nvtxNameCuStreamA(stream, name);
}
