#include "libvmaf/aggregates.h"

#include <string.h>

#include "engine/context.h"

int vmaf_aggregate_at(VmafContext *vmaf, unsigned position, const char **name, double *value)
{
    if (vmaf_enter(vmaf, name && value))
        return -EINVAL;
    const bool found = position < vmaf->table.n_aggregates;
    if (found) {
        *name = vmaf->table.aggregates[position].name;
        *value = vmaf->table.aggregates[position].value;
    }
    vmaf_leave(vmaf, 0);
    return found ? 0 : -ENOENT;
}

int vmaf_import_aggregate(VmafContext *vmaf, const char *name, double value)
{
    if (vmaf_enter(vmaf, name))
        return -EINVAL;
    for (unsigned i = 0; i < vmaf->table.n_aggregates; i++) {
        if (!strcmp(vmaf->table.aggregates[i].name, name))
            return vmaf_leave(vmaf, vmaf_fail(-EINVAL, "\"%s\" already has a value", name));
    }
    return vmaf_leave(vmaf, vmaf_table_add_aggregate(&vmaf->table, name, value));
}
