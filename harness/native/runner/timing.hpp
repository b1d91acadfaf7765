// The phases that a sample keeps apart, and the clocks that fill them.
#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <optional>

namespace cipherbench::harness {

enum class Phase : std::uint8_t {
    wall,
    cpu,
    startup,
    context,
    key_setup,
    allocation,
    upload,
    kernel,
    launch,
    wait,
    download,
    exclusive_or,
    file,
    encrypt,
    decrypt,
    encrypt_memory,
    decrypt_memory,
};

inline constexpr std::array phase_names = {
    "wall",   "cpu",     "startup", "context",        "key_setup",     "allocation",
    "upload", "kernel",  "launch",  "wait",           "download",      "xor",
    "file",   "encrypt", "decrypt", "encrypt_memory", "decrypt_memory"};

/// Nanoseconds in each phase. A phase that was not measured has no value, which is not zero.
class Timings {
  public:
    void add(Phase phase, std::int64_t nanoseconds) {
        add_part(phase, static_cast<double>(nanoseconds));
    }

    void add_part(Phase phase, double nanoseconds) {
        auto& slot = slots_[static_cast<std::size_t>(phase)];
        slot = slot.value_or(0) + nanoseconds;
    }

    /// Adds the times of one of `calls` calls, which `other` has timed together.
    void add(const Timings& other, std::uint64_t calls = 1) {
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            if (const auto value = other.slots_[i]) {
                add_part(static_cast<Phase>(i), *value / static_cast<double>(calls));
            }
        }
    }

    [[nodiscard]] std::optional<double> operator[](Phase phase) const {
        return slots_[static_cast<std::size_t>(phase)];
    }

  private:
    std::array<std::optional<double>, phase_names.size()> slots_;
};

inline std::int64_t now_ns(clockid_t clock = CLOCK_MONOTONIC) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

class Stopwatch {
  public:
    explicit Stopwatch(clockid_t clock = CLOCK_MONOTONIC) : clock_(clock), last_(now_ns(clock)) {}

    [[nodiscard]] std::int64_t elapsed() const { return now_ns(clock_) - last_; }

    [[nodiscard]] double seconds() const { return static_cast<double>(elapsed()) * 1e-9; }

    /// The time since the last lap.
    std::int64_t lap() {
        const std::int64_t time = elapsed();
        last_ += time;
        return time;
    }

  private:
    clockid_t clock_;
    std::int64_t last_;
};

/// Runs `work` under the wall clock and the process's CPU clock.
template <class Work> void on_the_clock(Timings& timings, Work work) {
    const Stopwatch cpu(CLOCK_PROCESS_CPUTIME_ID);
    const Stopwatch wall;
    work();
    const std::int64_t elapsed = wall.elapsed();
    timings.add(Phase::wall, elapsed);
    timings.add(Phase::cpu, cpu.elapsed());
}

/// The clock of this core at this moment, from a chain of additions that take one cycle each. The
/// time-stamp counter will not do, since it ticks at a fixed rate.
inline double core_clock_mhz() {
    constexpr int additions = 32'768;
    std::uint64_t sum = 0;
    std::uint64_t step = 1;
    const Stopwatch watch;
#pragma GCC unroll 32
    for (int done = 0; done < additions; ++done) {
        asm volatile("" : "+r"(sum), "+r"(step));
        sum += step;
    }
    asm volatile("" : "+r"(sum));
    return additions * 1e-6 / watch.seconds();
}

} // namespace cipherbench::harness
