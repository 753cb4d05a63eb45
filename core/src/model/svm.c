#include "model/svm.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

#define BLANKS " \t\r"
#define QUOTED_BYTES 40 /* of a word, in a message */

enum HeaderKey {
    SVM_TYPE,
    KERNEL_TYPE,
    TOTAL_SV,
    RHO,
    GAMMA,
    COEF0,
    DEGREE,
};

/* Those after DEGREE play no part in regression. */
static const char *const header_keys[] = {
    "svm_type", "kernel_type", "total_sv", "rho",   "gamma", "coef0", "degree",
    "nr_class", "nr_sv",       "label",    "probA", "probB", NULL,
};

static const char *const svm_types[] = {"nu_svr", "epsilon_svr", NULL};
static const char *const kernel_names[] = {"linear", "polynomial", "rbf", "sigmoid", NULL};

/* The header keys that each kernel needs beyond the first four. */
static const unsigned kernel_keys[] = {
    [VMAF_SVM_LINEAR] = 0,
    [VMAF_SVM_POLYNOMIAL] = 1 << GAMMA | 1 << COEF0 | 1 << DEGREE,
    [VMAF_SVM_RBF] = 1 << GAMMA,
    [VMAF_SVM_SIGMOID] = 1 << GAMMA | 1 << COEF0,
};

typedef struct Scanner {
    const char *word; /* the current word, which is empty at the end of a line */
    size_t length;
    unsigned line;
} Scanner;

/* False at the end of the line. */
static bool next_word(Scanner *in)
{
    in->word += in->length;
    in->word += strspn(in->word, BLANKS);
    in->length = strcspn(in->word, BLANKS "\n");
    return in->length > 0;
}

/* Moves to the first word of the next line that has one; false at the end of the text. */
static bool next_line(Scanner *in)
{
    while (!next_word(in) && *in->word) {
        in->word++;
        in->line++;
    }
    return in->length > 0;
}

static bool word_is(const Scanner *in, const char *word)
{
    return strlen(word) == in->length && !memcmp(word, in->word, in->length);
}

static int expected(const Scanner *in, const char *what)
{
    if (!in->length)
        return vmaf_fail(-EINVAL, "line %u: expected %s", in->line, what);
    return vmaf_fail(-EINVAL, "line %u: expected %s, not \"%.*s\"", in->line, what,
                     (int)VMAF_MIN(in->length, QUOTED_BYTES), in->word);
}

/* The position of the current word among `words`, or an error. */
static int read_choice(const Scanner *in, const char *const *words, const char *what)
{
    for (int i = 0; words[i]; i++) {
        if (word_is(in, words[i]))
            return i;
    }
    return expected(in, what);
}

/* Reads the current word from byte `skip` on. */
static int read_real(const Scanner *in, size_t skip, double *value)
{
    char *end;
    *value = strtod(in->word + skip, &end);
    if (skip == in->length || end != in->word + in->length || !isfinite(*value))
        return expected(in, "a finite number");
    return 0;
}

static int read_count(const Scanner *in, unsigned *count)
{
    char *end;
    const long long value = strtoll(in->word, &end, 10);
    if (!in->length || end != in->word + in->length || value < 0 || value > INT_MAX)
        return expected(in, "a count");
    *count = (unsigned)value;
    return 0;
}

static int read_header_value(Scanner *in, int key, VmafSvm *svm)
{
    next_word(in);
    switch (key) {
    case SVM_TYPE:
        return read_choice(in, svm_types, "nu_svr or epsilon_svr");
    case KERNEL_TYPE: {
        const int kernel = read_choice(in, kernel_names, "linear, polynomial, rbf or sigmoid");
        svm->kernel = (VmafSvmKernel)VMAF_MAX(kernel, 0);
        return kernel;
    }
    case TOTAL_SV:
        return read_count(in, &svm->n_vectors);
    case RHO:
        return read_real(in, 0, &svm->rho);
    case GAMMA:
        return read_real(in, 0, &svm->gamma);
    case COEF0:
        return read_real(in, 0, &svm->coef0);
    case DEGREE:
        return read_count(in, &svm->degree);
    default:
        in->length = strcspn(in->word, "\n");
        return 0;
    }
}

/* Stops on the word SV. */
static int read_header(Scanner *in, VmafSvm *svm)
{
    unsigned seen = 0;
    while (next_line(in) && !word_is(in, "SV")) {
        const int key = read_choice(in, header_keys, "a libsvm header word");
        if (key < 0 || read_header_value(in, key, svm) < 0)
            return -EINVAL;
        if (next_word(in))
            return expected(in, "the end of the line");
        seen |= 1u << key;
    }
    if (!in->length)
        return expected(in, "SV");

    const unsigned needed =
        1 << SVM_TYPE | 1 << KERNEL_TYPE | 1 << TOTAL_SV | 1 << RHO | kernel_keys[svm->kernel];
    for (unsigned key = 0; key <= DEGREE; key++) {
        if (needed & ~seen & 1u << key)
            return vmaf_fail(-EINVAL, "the header has no %s", header_keys[key]);
    }
    return 0;
}

/* Reads a line's index:value pairs into a zeroed row. */
static int read_vector(Scanner *in, unsigned n_inputs, double *vector)
{
    for (long previous = 0; next_word(in);) {
        char *colon;
        const long index = strtol(in->word, &colon, 10);
        if (*colon != ':' || index <= previous)
            return expected(in, "index:value, with indices rising from 1");
        if (index > (long)n_inputs)
            return expected(in, "an index no higher than the number of features");
        if (read_real(in, (size_t)(colon + 1 - in->word), &vector[index - 1]))
            return -EINVAL;
        previous = index;
    }
    return 0;
}

int vmaf_svm_parse(VmafSvm *svm, const char *text, unsigned n_inputs)
{
    *svm = (VmafSvm){.n_inputs = n_inputs};
    Scanner in = {.word = text, .line = 1};
    if (read_header(&in, svm))
        return -EINVAL;

    /* Counting first keeps a wrong total_sv from deciding how much is allocated. */
    unsigned n_lines = 0;
    for (Scanner ahead = in; next_line(&ahead); n_lines++)
        ahead.length = strcspn(ahead.word, "\n");
    if (n_lines != svm->n_vectors)
        return vmaf_fail(-EINVAL, "total_sv is %u, but %u support vectors follow", svm->n_vectors,
                         n_lines);
    if (!n_lines)
        return 0;

    svm->coefficients = calloc(n_lines, sizeof(double));
    svm->vectors = calloc(n_lines, n_inputs * sizeof(double));
    if (!svm->coefficients || !svm->vectors)
        return vmaf_fail_memory();

    for (size_t i = 0; next_line(&in); i++) {
        if (read_real(&in, 0, &svm->coefficients[i]) ||
            read_vector(&in, n_inputs, svm->vectors + i * n_inputs))
            return -EINVAL;
    }
    return 0;
}

void vmaf_svm_clear(VmafSvm *svm)
{
    free(svm->coefficients);
    free(svm->vectors);
}

/* By repeated squaring, which rounds differently from pow(). */
static double integer_power(double base, unsigned exponent)
{
    double power = 1;
    for (; exponent; exponent >>= 1) {
        if (exponent & 1)
            power *= base;
        base *= base;
    }
    return power;
}

static double kernel_value(const VmafSvm *svm, const double *x, const double *vector)
{
    double sum = 0;
    if (svm->kernel == VMAF_SVM_RBF) {
        for (unsigned i = 0; i < svm->n_inputs; i++)
            sum += (x[i] - vector[i]) * (x[i] - vector[i]);
        return exp(-svm->gamma * sum);
    }

    for (unsigned i = 0; i < svm->n_inputs; i++)
        sum += x[i] * vector[i];
    if (svm->kernel == VMAF_SVM_LINEAR)
        return sum;
    const double affine = svm->gamma * sum + svm->coef0;
    return svm->kernel == VMAF_SVM_SIGMOID ? tanh(affine) : integer_power(affine, svm->degree);
}

double vmaf_svm_predict(const VmafSvm *svm, const double *inputs)
{
    double sum = 0;
    for (size_t i = 0; i < svm->n_vectors; i++)
        sum += svm->coefficients[i] * kernel_value(svm, inputs, svm->vectors + i * svm->n_inputs);
    return sum - svm->rho;
}
