/* Support vector regression, from a model in libsvm's text format. */

#ifndef VMAF_MODEL_SVM_H
#define VMAF_MODEL_SVM_H

#include "base/common.h"

typedef enum VmafSvmKernel {
    VMAF_SVM_LINEAR,
    VMAF_SVM_POLYNOMIAL,
    VMAF_SVM_RBF,
    VMAF_SVM_SIGMOID,
} VmafSvmKernel;

typedef struct VmafSvm {
    VmafSvmKernel kernel;
    unsigned degree;
    double gamma, coef0, rho;
    unsigned n_inputs, n_vectors;
    double *coefficients; /* one per support vector */
    double *vectors;      /* n_vectors rows of n_inputs */
} VmafSvm;

/* Needs the C locale. The message of a failure gives the line. Clear `svm` either way. */
int vmaf_svm_parse(VmafSvm *svm, const char *text, unsigned n_inputs);
void vmaf_svm_clear(VmafSvm *svm);

double vmaf_svm_predict(const VmafSvm *svm, const double *inputs);

#endif
