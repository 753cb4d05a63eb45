/* Prediction, for other files of the engine. */

#ifndef VMAF_ENGINE_QUERY_H
#define VMAF_ENGINE_QUERY_H

#include "engine/context.h"

/* Adds to `scores` the model's score for each selected frame from `low` to `high` whose features
 * are all in the table. */
int vmaf_predict_present(VmafContext *vmaf, const VmafModel *model, unsigned low, unsigned high,
                         VmafSeries *scores);

#endif
