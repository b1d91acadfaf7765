// Takes the samples of one case, and verifies the output of the last.
#pragma once

#include "harness/native/cuda/gpu.hpp"

namespace cipherbench::harness {

struct Sample {
    Timings timings;
    GpuState gpu;
    std::optional<std::uint64_t> millijoules; ///< Of a GPU sample that is long enough.
};

struct Measurement {
    std::vector<Sample> samples;
    Resolved resolved;
    double estimate_s = 0; ///< Of one sample, from the warm-up.
};

struct TooSlow : Declined {
    using Declined::Declined;
};

/// With no samples asked for, this only warms up and estimates. `started_ns` is when `main` began.
Measurement measure(const Job& job, std::int64_t started_ns);

/// Runs the case once and compares its output.
Resolved verify_once(const Job& job);

} // namespace cipherbench::harness
