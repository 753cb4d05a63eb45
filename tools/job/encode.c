#include "job/encode.h"

#include <limits.h>
#include <string.h>

void vmaf_encode_check_order(VmafEncode *encode, const VmafPicture *ref, const VmafPicture *dist,
                             const VmafSelection *selection)
{
    VmafMismatch mismatch;
    if (!encode->order || !vmaf_order_check_add(encode->order, ref, dist, &mismatch))
        return;
    const VmafInputs *inputs = encode->input->all;
    vmaf_warn_about(inputs->warnings, encode->input - inputs->at,
                    "%s is likely misaligned: its frame %u matches frame %u of %s far better than "
                    "the one it is paired with; --align pairs frames by their content",
                    encode->input->source.name, vmaf_selection_used(selection, mismatch.frame),
                    vmaf_selection_used(selection, mismatch.frame + mismatch.shift),
                    inputs->at->source.name);
}

static bool planes_differ(const VmafPicture *a, const VmafPicture *b, unsigned planes)
{
    for (unsigned p = 0; p < 3; p++) {
        for (unsigned y = 0; (planes >> p & 1) && y < a->h[p]; y++) {
            if (memcmp((const char *)a->data[p] + y * a->stride[p],
                       (const char *)b->data[p] + y * b->stride[p],
                       (size_t)a->w[p] << (a->bpc > 8)) != 0)
                return true;
        }
    }
    return false;
}

void vmaf_encode_count(VmafEncode *encode, const VmafPicture *ref, const VmafPicture *dist,
                       unsigned index)
{
    if (!encode->n_scored++)
        encode->first_scored = index;
    encode->last_scored = index;
    encode->differs =
        encode->differs ||
        planes_differ(ref, dist, encode->input->all->at->planes & encode->input->planes);
}

static void clear_results(VmafEncode *encode)
{
    vmaf_column_free(encode->columns);
    json_decref(encode->verdicts);
    encode->columns = NULL;
    encode->verdicts = NULL;
}

int vmaf_encode_judge(VmafEncode *encode, bool predict, const VmafGates *gates,
                      VmafMessages *messages)
{
    clear_results(encode);
    encode->judged = true;
    encode->passed = encode->n_scored;
    if (!encode->n_scored)
        return 0;
    int err = predict ? vmaf_metrics_predict(&encode->metrics, encode->vmaf, messages) : 0;
    if (!err)
        err = vmaf_messages_relay(messages,
                                  vmaf_score_columns(encode->vmaf, &encode->columns, 0, UINT_MAX));
    return err ? err
               : vmaf_gates_apply(gates, encode->columns, &encode->verdicts, &encode->passed,
                                  messages);
}

void vmaf_encode_clear(VmafEncode *encode)
{
    if (encode->vmaf)
        vmaf_close(encode->vmaf);
    vmaf_metrics_clear(&encode->metrics);
    vmaf_order_check_free(encode->order);
    clear_results(encode);
    *encode = (VmafEncode){.input = encode->input};
}
