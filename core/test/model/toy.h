/* Small hand-written models. In their JSON, ' stands for ". */

#ifndef VMAF_TEST_TOY_H
#define VMAF_TEST_TOY_H

#include "libvmaf/catalog.h"
#include "model/model.h"
#include "model/sandbox.h"

#define TOY_PATH "toy.json"

/* A model_dict that scores x + 2y. A member that is stated again replaces the earlier one. */
#define TOY_SVM(header, vectors) "'model': 'svm_type nu_svr\\n" header "\\nSV\\n" vectors "'"
#define TOY_LINEAR(vectors) TOY_SVM("kernel_type linear\\ntotal_sv 1\\nrho 0", vectors)
#define TOY_MEMBERS                                                             \
    "'model_type': 'LIBSVMNUSVR', 'norm_type': 'none', 'feature_names': ['x', " \
    "'y'], " TOY_LINEAR("1 1:1 2:2")
#define TOY(changes) "{'model_dict': {" TOY_MEMBERS ", " changes "}}"
#define TOY_PLAIN "{'model_dict': {" TOY_MEMBERS "}}"
#define TOY_BOOTSTRAP(changes) TOY("'model_type': 'BOOTSTRAP_LIBSVMNUSVR', " changes)

void toy_write(const char *path, const char *json);

/* Writes the model to TOY_PATH and loads it. */
VmafModel *toy_load(const char *json, uint64_t flags);

/* The final score for the features x and y. */
double toy_score(const char *json, uint64_t flags, double x, double y);

#endif
