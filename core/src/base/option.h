/* Option tables: one row gives an option's parsing, checking, help and share in score names. */

#ifndef VMAF_BASE_OPTION_H
#define VMAF_BASE_OPTION_H

#include "base/common.h"
#include "libvmaf/feature.h"

typedef enum VmafOptionType {
    VMAF_OPTION_BOOL,   /* the field is a bool */
    VMAF_OPTION_INT,    /* int */
    VMAF_OPTION_DOUBLE, /* double */
    VMAF_OPTION_CHOICE, /* int: the position in `choices` */
    VMAF_OPTION_STRING, /* const char *, NULL when unset */
} VmafOptionType;

/* A table ends with a row whose name is NULL. Rows with an alias are sorted by name, since that is
 * the order of their suffixes. */
typedef struct VmafOption {
    const char *name;
    const char *alias; /* when not NULL, a value other than the default enters score names */
    const char *help;
    VmafOptionType type;
    size_t offset; /* of the field in the extractor's options struct */
    const char *default_value;
    double min, max;            /* inclusive */
    const char *const *choices; /* ends with NULL */
    bool late;                  /* requests that differ only in late options share one pass */
    bool output_folder;         /* a string that names where one context's files go */
} VmafOption;

const VmafOption *vmaf_option_find(const VmafOption *table, const char *name);

/* Fills `options` from the defaults and `dict`, whose unknown keys are skipped. String fields point
 * into `dict`. */
int vmaf_options_parse(const VmafOption *table, const VmafFeatureDictionary *dict, void *options);

bool vmaf_option_equal(const VmafOption *option, const void *options_a, const void *options_b);

/* The value of a string option, or NULL if it is not set. */
const char *vmaf_option_text(const VmafOption *option, const void *options);

/* What the options add to score names, such as "_egl_1"; cut to fit `size`. */
void vmaf_options_suffix(const VmafOption *table, const void *options, char *suffix, size_t size);

/* The values that an option accepts, in words. */
void vmaf_option_describe(const VmafOption *option, char *text, size_t size);

#endif
