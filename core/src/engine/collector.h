/* Turns measured frames, in order, into rows of the score table: it calls the extractors' `score`,
 * `derive` and `aggregate` hooks. */

#ifndef VMAF_ENGINE_COLLECTOR_H
#define VMAF_ENGINE_COLLECTOR_H

#include "engine/frame.h"
#include "score/table.h"

typedef struct VmafCollector VmafCollector;

/* Adds the plan's series to the table, in the order of the logs. Both outlive the collector. */
int vmaf_collector_create(VmafCollector **collector, const VmafPlan *plan, VmafScoreTable *table);

/* Accepts NULL. */
void vmaf_collector_destroy(VmafCollector *collector);

/* Stores the frame's values, and those of earlier frames that were waiting for it. */
int vmaf_collector_add(VmafCollector *collector, const VmafFrameInFlight *frame);

/* Ends the clip: stores the last derived values and the aggregates. */
int vmaf_collector_finish(VmafCollector *collector);

#endif
