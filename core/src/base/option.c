#include "base/option.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/dictionary.h"
#include "base/log.h"

typedef union Value {
    bool boolean;
    int integer;
    double real;
    const char *string;
} Value;

static size_t value_size(VmafOptionType type)
{
    return type == VMAF_OPTION_BOOL     ? sizeof(bool)
           : type == VMAF_OPTION_DOUBLE ? sizeof(double)
           : type == VMAF_OPTION_STRING ? sizeof(char *)
                                        : sizeof(int);
}

static Value value_of(const VmafOption *option, const void *options)
{
    Value value = {.real = 0};
    memcpy(&value, (const char *)options + option->offset, value_size(option->type));
    return value;
}

static bool equal(const VmafOption *option, Value a, Value b)
{
    switch (option->type) {
    case VMAF_OPTION_BOOL:
        return a.boolean == b.boolean;
    case VMAF_OPTION_DOUBLE:
        return a.real == b.real;
    case VMAF_OPTION_STRING:
        return a.string && b.string ? !strcmp(a.string, b.string) : a.string == b.string;
    default:
        return a.integer == b.integer;
    }
}

/* A number may have text after it, and an integer a fraction: both are dropped, as libvmaf does. */
static bool parse_number(const VmafOption *option, const char *text, Value *value)
{
    char *end;
    const locale_t previous = vmaf_c_locale_enter();
    double number = strtod(text, &end);
    vmaf_c_locale_leave(previous);
    if (option->type == VMAF_OPTION_INT)
        number = trunc(number);
    if (end == text || !(number >= option->min && number <= option->max))
        return false;
    if (option->type == VMAF_OPTION_INT)
        value->integer = (int)number;
    else
        value->real = number;
    return true;
}

static bool parse(const VmafOption *option, const char *text, Value *value)
{
    switch (option->type) {
    case VMAF_OPTION_BOOL:
        value->boolean = !strcmp(text, "true") || !strcmp(text, "1");
        return value->boolean || !strcmp(text, "false") || !strcmp(text, "0");
    case VMAF_OPTION_CHOICE:
        for (value->integer = 0; option->choices[value->integer]; value->integer++) {
            if (!strcmp(option->choices[value->integer], text))
                return true;
        }
        return false;
    case VMAF_OPTION_STRING:
        value->string = text;
        return true;
    default:
        return parse_number(option, text, value);
    }
}

/* A default may lie outside the range, to stand for "not set". */
static Value default_of(const VmafOption *option)
{
    VmafOption unbounded = *option;
    unbounded.min = -DBL_MAX;
    unbounded.max = DBL_MAX;
    Value value = {.real = 0};
    if (option->default_value)
        parse(&unbounded, option->default_value, &value);
    return value;
}

const VmafOption *vmaf_option_find(const VmafOption *table, const char *name)
{
    for (const VmafOption *option = table; option && option->name; option++) {
        if (!strcmp(option->name, name))
            return option;
    }
    return NULL;
}

int vmaf_options_parse(const VmafOption *table, const VmafFeatureDictionary *dict, void *options)
{
    for (const VmafOption *option = table; option && option->name; option++) {
        const char *text = vmaf_dictionary_get(dict, option->name);
        Value value = default_of(option);
        if (text && !parse(option, text, &value)) {
            char accepted[128];
            vmaf_option_describe(option, accepted, sizeof(accepted));
            return vmaf_fail(-EINVAL, "%s must be %s, not \"%s\"", option->name, accepted, text);
        }
        memcpy((char *)options + option->offset, &value, value_size(option->type));
    }
    return 0;
}

bool vmaf_option_equal(const VmafOption *option, const void *options_a, const void *options_b)
{
    return equal(option, value_of(option, options_a), value_of(option, options_b));
}

const char *vmaf_option_text(const VmafOption *option, const void *options)
{
    return value_of(option, options).string;
}

static void print_suffix(const VmafOption *option, Value value, char *text, size_t size)
{
    switch (option->type) {
    case VMAF_OPTION_BOOL:
        snprintf(text, size, "_%s", option->alias);
        break;
    case VMAF_OPTION_INT:
        snprintf(text, size, "_%s_%d", option->alias, value.integer);
        break;
    case VMAF_OPTION_DOUBLE:
        snprintf(text, size, "_%s_%g", option->alias, value.real);
        break;
    case VMAF_OPTION_CHOICE:
        snprintf(text, size, "_%s_%s", option->alias, option->choices[value.integer]);
        break;
    case VMAF_OPTION_STRING:
        snprintf(text, size, "_%s_%s", option->alias, value.string);
        break;
    }
}

void vmaf_options_suffix(const VmafOption *table, const void *options, char *suffix, size_t size)
{
    const locale_t previous = vmaf_c_locale_enter();
    suffix[0] = '\0';
    for (const VmafOption *option = table; option && option->name; option++) {
        const Value value = value_of(option, options);
        const size_t used = strlen(suffix);
        if (option->alias && !equal(option, value, default_of(option)))
            print_suffix(option, value, suffix + used, size - used);
    }
    vmaf_c_locale_leave(previous);
}

static void describe_choices(const char *const *choices, char *text, size_t size)
{
    text[0] = '\0';
    for (unsigned i = 0; choices[i]; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s",
                 !i               ? ""
                 : choices[i + 1] ? ", "
                                  : " or ",
                 choices[i]);
    }
}

void vmaf_option_describe(const VmafOption *option, char *text, size_t size)
{
    const char *kind = option->type == VMAF_OPTION_INT ? "an integer" : "a number";
    const locale_t previous = vmaf_c_locale_enter();
    if (option->type == VMAF_OPTION_BOOL)
        snprintf(text, size, "true or false");
    else if (option->type == VMAF_OPTION_STRING)
        snprintf(text, size, "any text");
    else if (option->type == VMAF_OPTION_CHOICE)
        describe_choices(option->choices, text, size);
    else if (option->max >= FLT_MAX)
        snprintf(text, size, "%s of at least %g", kind, option->min);
    else
        snprintf(text, size, "%s from %g to %g", kind, option->min, option->max);
    vmaf_c_locale_leave(previous);
}
