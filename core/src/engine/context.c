/* Opening and closing a context, and its messages. */

#include "engine/context.h"

#include <stdarg.h>

#include "base/dictionary.h"
#include "libvmaf/output.h"

enum {
    MAX_THREADS = 1024
};

const char *vmaf_version(void)
{
    return VMAF_VERSION;
}

int vmaf_init(VmafContext **vmaf, VmafConfiguration cfg)
{
    vmaf_log_set_thread_level(cfg.log_level);
    if (!vmaf)
        return vmaf_log_result(NULL, vmaf_fail_null());
    if (!(*vmaf = malloc(sizeof(**vmaf))))
        return vmaf_log_result(NULL, vmaf_fail_memory());
    cfg.n_threads = VMAF_MIN(cfg.n_threads, MAX_THREADS);
    cfg.n_subsample = VMAF_MAX(cfg.n_subsample, 1);
#ifdef VMAF_BUILD_CPUMASK
    cfg.cpumask |= VMAF_BUILD_CPUMASK;
#endif
    **vmaf = (VmafContext){
        .crew = &(*vmaf)->alone,
        .alone = {PTHREAD_MUTEX_INITIALIZER, &(*vmaf)->self, &(*vmaf)->offer, .size = 1},
        .self = *vmaf,
        .config = cfg,
        .log = {cfg.log_level},
        .precision = VMAF_PRECISION_DEFAULT,
    };
    return 0;
}

int vmaf_close(VmafContext *vmaf)
{
    if (!vmaf)
        return vmaf_fail_null();
    if (vmaf->crew != &vmaf->alone)
        vmaf_ladder_leave(vmaf);
    vmaf_crew_stop(&vmaf->alone);
    vmaf_collector_destroy(vmaf->collector);
    vmaf_picture_pool_close(vmaf->pool);
    if (vmaf->accelerator)
        vmaf->accelerator->ops->close(vmaf->accelerator);
    vmaf_plan_close(&vmaf->plan);
    vmaf_plan_truncate(&vmaf->plan, 0);
    vmaf_table_clear(&vmaf->table);
    vmaf_series_clear(&vmaf->submitted);
    vmaf_feature_dictionary_free(&vmaf->warnings);
    free(vmaf);
    return 0;
}

int vmaf_leave(VmafContext *vmaf, int err)
{
    vmaf_log_result(&vmaf->log, err);
    pthread_mutex_unlock(&vmaf->crew->lock);
    return err;
}

void vmaf_warn_once(VmafContext *vmaf, const char *format, ...)
{
    char line[VMAF_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vmaf_format_line(line, format, arguments);
    va_end(arguments);
    if (vmaf_dictionary_get(vmaf->warnings, line))
        return;
    vmaf_dictionary_set_text(&vmaf->warnings, line, ""); /* without memory, it is only repeated */
    vmaf_log(&vmaf->log, VMAF_LOG_LEVEL_WARNING, "%s", line);
}

int vmaf_set_log_handler(VmafContext *vmaf, enum VmafLogLevel level, VmafLogHandler handler,
                         void *user)
{
    if (vmaf_enter(vmaf, true))
        return -EINVAL;
    vmaf->log = (VmafLog){level, handler, user};
    return vmaf_leave(vmaf, 0);
}
