/* The extractors of this build. Each metric's meson.build adds its own to the list. */

#ifndef VMAF_FEATURE_REGISTRY_H
#define VMAF_FEATURE_REGISTRY_H

#include "feature/feature_extractor.h"

/* Each of these gives NULL when there is none. */
const VmafExtractor *vmaf_extractor_at(unsigned position);

/* A twin's name, such as "vif_cuda", finds the extractor too. */
const VmafExtractor *vmaf_extractor_named(const char *name);

/* The extractor that supplies a model's feature, by raw name. `output` may be NULL. */
const VmafExtractor *vmaf_extractor_supplying(const char *feature, const VmafOutput **output);

/* What logs call the series with this full name: its alias, or `name` itself. */
const char *vmaf_logged_name(const char *name);

#endif
