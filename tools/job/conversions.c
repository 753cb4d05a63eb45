#include "job/conversions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "job/tags.h"

static int richness(enum VmafPixelFormat pix_fmt)
{
    return pix_fmt == VMAF_PIX_FMT_YUV400P ? 0 : (int)pix_fmt;
}

/* One format serves all, so that the reference is converted once. */
static VmafConversion choose_target(const VmafConversionConfig *config, const VmafInputs *inputs)
{
    const VmafStreamFacts *ref = &inputs->at->reader.facts;
    VmafConversion target = {
        .format = ref->format,
        .range = vmaf_tags_full_range(ref) ? VMAF_RANGE_FULL : VMAF_RANGE_LIMITED,
        .scaler = config->scaler,
    };
    if (config->w) {
        target.format.w = config->w;
        target.format.h = config->h;
    }
    for (unsigned i = 0; i < inputs->count; i++) {
        const VmafStreamFacts *facts = &inputs->at[i].reader.facts;
        target.format.bpc = MAX(target.format.bpc, facts->format.bpc);
        if (richness(facts->format.pix_fmt) > richness(target.format.pix_fmt))
            target.format.pix_fmt = facts->format.pix_fmt;
        if (!target.matrix)
            target.matrix = facts->matrix;
    }
    return target;
}

static int check_alike(const VmafInput *ref, const VmafInput *dist, bool mixed_depths)
{
    const VmafPictureFormat *a = &ref->reader.format, *b = &dist->reader.format;
    const VmafPictureFormat shifted = {b->pix_fmt, mixed_depths ? a->bpc : b->bpc, b->w, b->h};
    if (vmaf_format_same(a, &shifted))
        return 0;
    return vmaf_messages_fail(ref->source.messages, -EINVAL,
                              "videos are incompatible: %s is %s, but %s is %s; --convert brings "
                              "them to one format",
                              ref->source.name, vmaf_format_name(a).text, dist->source.name,
                              vmaf_format_name(b).text);
}

static unsigned shift_x(enum VmafPixelFormat pix_fmt)
{
    return pix_fmt == VMAF_PIX_FMT_YUV420P || pix_fmt == VMAF_PIX_FMT_YUV422P;
}

static unsigned shift_y(enum VmafPixelFormat pix_fmt)
{
    return pix_fmt == VMAF_PIX_FMT_YUV420P;
}

static int plan_crop(VmafConversions *plan, VmafMessages *messages)
{
    const VmafRegion *crop = &plan->crop;
    const VmafPictureFormat *whole = &plan->target.format;
    if ((uint64_t)crop->x + crop->w > whole->w || (uint64_t)crop->y + crop->h > whole->h)
        return vmaf_messages_fail(messages, -EINVAL,
                                  "the crop %ux%u+%u+%u does not fit in frames of %ux%u", crop->w,
                                  crop->h, crop->x, crop->y, whole->w, whole->h);
    if ((crop->x & shift_x(whole->pix_fmt)) || (crop->y & shift_y(whole->pix_fmt)))
        return vmaf_messages_fail(messages, -EINVAL,
                                  "a crop at %u,%u would split the chroma samples of %s; start it "
                                  "at even positions",
                                  crop->x, crop->y, vmaf_format_name(whole).text);
    plan->scored.w = crop->w;
    plan->scored.h = crop->h;
    return 0;
}

int vmaf_conversions_plan(VmafConversions *plan, const VmafConversionConfig *config,
                          bool mixed_depths, VmafInputs *inputs)
{
    *plan = (VmafConversions){
        .active = config->convert || config->w,
        .target = choose_target(config, inputs),
        .crop = config->crop,
    };
    inputs->format = plan->scored = plan->target.format;
    for (unsigned i = 0; i < inputs->count; i++) {
        VmafInput *input = &inputs->at[i];
        const int result = plan->active ? vmaf_reader_convert(&input->reader, &plan->target)
                                        : check_alike(inputs->at, input, mixed_depths);
        if (result < 0)
            return result;
    }
    return plan->crop.w ? plan_crop(plan, &inputs->warnings->messages) : 0;
}

static unsigned share_of(unsigned size, unsigned part, unsigned whole)
{
    return MAX((size * part + whole / 2) / whole, 1);
}

VmafPictureFormat vmaf_conversions_coded(const VmafConversions *plan, const VmafInput *input)
{
    VmafPictureFormat coded = input->reader.facts.format;
    coded.w = share_of(coded.w, plan->scored.w, plan->target.format.w);
    coded.h = share_of(coded.h, plan->scored.h, plan->target.format.h);
    return coded;
}

static void release_whole(void *whole)
{
    vmaf_picture_unref(whole);
    free(whole);
}

int vmaf_conversions_crop(const VmafConversions *plan, VmafPicture *picture, VmafMessages *messages)
{
    if (!plan->crop.w)
        return 0;
    VmafPicture *whole = malloc(sizeof(*whole));
    if (!whole)
        return vmaf_messages_fail_memory(messages);
    *whole = *picture;
    void *data[3] = {NULL};
    for (unsigned p = 0; p < 3 && whole->data[p]; p++) {
        const ptrdiff_t x = plan->crop.x >> (p ? shift_x(whole->pix_fmt) : 0);
        const ptrdiff_t y = plan->crop.y >> (p ? shift_y(whole->pix_fmt) : 0);
        data[p] = (uint8_t *)whole->data[p] + y * whole->stride[p] + (x << (whole->bpc > 8));
    }
    VmafPicture region;
    const int err =
        vmaf_picture_wrap(&region, &plan->scored, data, whole->stride, release_whole, whole);
    if (err)
        free(whole);
    else
        *picture = region;
    return vmaf_messages_relay(messages, err);
}

typedef struct List {
    json_t *entries;
    const char *input;
    int err;
} List;

/* Takes `from` and `to`, and adds nothing if they are equal. */
static void add(List *list, const char *kind, json_t *from, json_t *to, const char *method)
{
    if (!json_equal(from, to))
        list->err |= json_array_append_new(
            list->entries, json_pack("{ss ss sO sO ss*}", "input", list->input, "kind", kind,
                                     "from", from, "to", to, "method", method));
    json_decref(from);
    json_decref(to);
}

static json_t *size_text(const VmafPictureFormat *format)
{
    return json_sprintf("%ux%u", format->w, format->h);
}

static json_t *chroma_text(enum VmafPixelFormat pix_fmt)
{
    return json_string(pix_fmt == VMAF_PIX_FMT_YUV400P ? "4:0:0"
                       : shift_y(pix_fmt)              ? "4:2:0"
                       : shift_x(pix_fmt)              ? "4:2:2"
                                                       : "4:4:4");
}

static void add_input(List *list, const VmafConversions *plan, const VmafReader *reader)
{
    const VmafStreamFacts *facts = &reader->facts;
    const VmafPictureFormat *from = &facts->format, *to = &plan->target.format;
    const char *scaler = vmaf_scaler_name(plan->target.scaler);
    const char *range = plan->target.range == VMAF_RANGE_FULL ? "full" : "limited";
    add(list, "size", size_text(from), size_text(to), scaler);
    add(list, "depth", json_sprintf("%u-bit", from->bpc), json_sprintf("%u-bit", to->bpc),
        plan->active ? NULL : "shift");
    add(list, "chroma", chroma_text(from->pix_fmt), chroma_text(to->pix_fmt), scaler);
    if (facts->rgb) {
        const unsigned matrix = plan->target.matrix ? plan->target.matrix : VMAF_MATRIX_BT601;
        add(list, "colour", json_string("RGB"), json_sprintf("%s-range YUV", range),
            vmaf_tags_matrix_name(matrix));
    } else if (plan->active) {
        add(list, "range", json_string(vmaf_tags_full_range(facts) ? "full" : "limited"),
            json_string(range), NULL);
    }
    if (reader->range_changed_at && plan->active)
        add(list, "later frames",
            json_sprintf("%s range (from frame %" PRIu64 ")",
                         facts->range == VMAF_RANGE_FULL ? "limited" : "full",
                         reader->range_changed_at),
            json_sprintf("%s range", range), NULL);
    if (reader->changed_at)
        add(list, "later frames",
            json_sprintf("%s (from frame %" PRIu64 ")", vmaf_format_name(&reader->changed_to).text,
                         reader->changed_at),
            json_string(vmaf_format_name(to).text), scaler);
}

json_t *vmaf_conversions_list(const VmafConversions *plan, const VmafInputs *inputs,
                              const VmafInput *encode)
{
    List list = {json_array(), "reference"};
    add_input(&list, plan, &inputs->at->reader);
    list.input = "distorted";
    add_input(&list, plan, &encode->reader);
    list.input = "both";
    const VmafRegion *crop = &plan->crop;
    if (crop->w)
        add(&list, "crop", size_text(&plan->target.format),
            json_sprintf("%ux%u+%u+%u", crop->w, crop->h, crop->x, crop->y), NULL);
    if (list.err)
        json_decref(list.entries);
    return list.err ? NULL : list.entries;
}
