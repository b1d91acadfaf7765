// A team of OpenMP threads, which wait between calls where new threads would have to start.
#pragma once

#include "harness/native/runner/parallel.hpp"
#include "kernels/variant.hpp"

#include <omp.h>

namespace cipherbench::harness {

template <class Work> void on_openmp_threads(unsigned count, const Work& work) {
    Failures failures(count);
    unsigned granted = 0;
#pragma omp parallel num_threads(count) default(none) shared(failures, work, granted)
    {
        const auto index = static_cast<unsigned>(omp_get_thread_num());
        if (index == 0) {
            granted = omp_get_num_threads();
        }
        failures.guard(index, work);
    }
    failures.rethrow();
    if (granted != count) {
        throw Declined("OpenMP gave " + std::to_string(granted) + " of " + std::to_string(count) +
                       " threads");
    }
}

/// Ends the pool, whose idle threads would otherwise spin into another case's sample.
inline void end_openmp_threads() { omp_pause_resource_all(omp_pause_soft); }

} // namespace cipherbench::harness
