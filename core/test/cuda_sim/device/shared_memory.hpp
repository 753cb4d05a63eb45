// Finds the statics that stand for __shared__ variables, so that each block can start on garbage.
#pragma once

#include "device/kernel.hpp"

#include <vector>

namespace cuda_sim
{

struct SharedVariable {
    void *start;
    size_t size;
};

// Those of the whole module that `kernel` is in.
const std::vector<SharedVariable> &shared_variables(const Kernel &kernel);

} // namespace cuda_sim
