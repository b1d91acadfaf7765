#include "harness/native/runner/sampler.hpp"

#include "harness/native/runner/case.hpp"
#include "harness/native/runner/text.hpp"

#include <random>

namespace cipherbench::harness {
namespace {

/// Long enough to scale up from, and to raise the clocks.
constexpr double warm_enough_s = 0.02;
/// A full-size warm-up costs more than it is worth past this.
constexpr double longest_warm_up_s = 0.1;
/// NVML's energy counter moves in steps, and would blur a shorter sample.
constexpr double shortest_metered_s = 0.5;
constexpr std::uint64_t first_rung = 64U << 10U;

/// Runs the path on ever longer starts of the message, until it is whole or has shown how slow
/// it is. Returns the estimated seconds of one sample.
double warm_up(const Job& job, Case& subject) {
    const std::uint64_t whole = job.request.bytes;
    std::uint64_t bytes = subject.start_of(first_rung);
    subject.rehearse(bytes);
    double pass_s = 0;
    for (;; bytes = subject.start_of(bytes * 4)) {
        double taken = subject.rehearse(bytes);
        if (bytes == whole) {
            pass_s = taken;
            break;
        }
        if (taken > warm_enough_s) { // a second look, lest one hiccup be scaled up
            taken = std::min(taken, subject.rehearse(bytes));
        }
        pass_s = taken * static_cast<double>(whole) / static_cast<double>(bytes);
        if (taken > warm_enough_s && pass_s > longest_warm_up_s) {
            break;
        }
    }
    constexpr int most_repeats = 8;
    double spent = pass_s;
    for (int repeat = 0; repeat < most_repeats && spent < warm_enough_s; ++repeat) {
        pass_s = subject.rehearse(whole);
        spent += pass_s;
    }
    return pass_s * static_cast<double>(job.passes);
}

std::uint64_t affordable_samples(const Sampling& sampling, double estimate_s) {
    if (sampling.budget_s <= 0 || estimate_s <= 0) {
        return sampling.samples;
    }
    const double fitting = std::max(1.0, sampling.budget_s / estimate_s);
    return static_cast<std::uint64_t>(std::min(fitting, static_cast<double>(sampling.samples)));
}

} // namespace

Measurement measure(const Job& job, std::int64_t started_ns) {
    const Sampling& sampling = job.sampling;
    Case subject(job);
    Measurement result;
    if (!sampling.cold) {
        result.estimate_s = warm_up(job, subject);
    }
    if (sampling.limit_s > 0 && result.estimate_s > sampling.limit_s) {
        throw TooSlow("one sample would take about " + one_decimal(result.estimate_s) +
                      " s, and the preset allows " + one_decimal(sampling.limit_s) + " s");
    }

    const std::uint64_t count = affordable_samples(sampling, result.estimate_s);
    const bool steady = !sampling.cold && sampling.pause_s <= 0;
    const bool metered = subject.on_gpu() && steady && result.estimate_s >= shortest_metered_s;
    std::mt19937_64 random(job.seed ^ static_cast<std::uint64_t>(now_ns()));
    std::uniform_real_distribution<double> pause(0, 2 * sampling.pause_s);
    for (std::uint64_t index = 0; index < count; ++index) {
        if (index + 1 == count) {
            subject.poison();
        }
        if (sampling.pause_s > 0) {
            std::this_thread::sleep_for(std::chrono::duration<double>(pause(random)));
        }
        const std::uint64_t before = metered ? read_gpu_millijoules().value_or(0) : 0;
        Sample sample{subject.sample(steady), {}, {}};
        const std::uint64_t after = before != 0 ? read_gpu_millijoules().value_or(0) : 0;
        if (after > before) {
            sample.millijoules = after - before;
        }
        if (sampling.cold) {
            sample.timings.add(Phase::startup, started_ns - job.spawned_ns);
        }
        if (subject.on_gpu()) {
            sample.gpu = read_gpu_state();
        }
        result.samples.push_back(sample);
    }
    if (count != 0) {
        subject.verify();
    }
    result.resolved = subject.resolved();
    return result;
}

Resolved verify_once(const Job& job) {
    Case subject(job);
    subject.poison();
    subject.sample(false);
    subject.verify();
    return subject.resolved();
}

} // namespace cipherbench::harness
