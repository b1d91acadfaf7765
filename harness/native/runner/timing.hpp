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
        auto& slot = slots_[static_cast<std::size_t>(phase)];
        slot = slot.value_or(0) + nanoseconds;
    }

    void add(const Timings& other) {
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            if (const auto value = other.slots_[i]) {
                add(static_cast<Phase>(i), *value);
            }
        }
    }

    [[nodiscard]] std::optional<std::int64_t> operator[](Phase phase) const {
        return slots_[static_cast<std::size_t>(phase)];
    }

  private:
    std::array<std::optional<std::int64_t>, phase_names.size()> slots_;
};

inline std::int64_t now_ns(clockid_t clock = CLOCK_MONOTONIC) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

inline double seconds(std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) * 1e-9; }

class Stopwatch {
  public:
    explicit Stopwatch(clockid_t clock = CLOCK_MONOTONIC) : clock_(clock), last_(now_ns(clock)) {}

    [[nodiscard]] std::int64_t elapsed() const { return now_ns(clock_) - last_; }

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
template <class Work> void on_the_clock(Timings& timings, const Work& work) {
    const Stopwatch cpu(CLOCK_PROCESS_CPUTIME_ID);
    const Stopwatch wall;
    work();
    timings.add(Phase::wall, wall.elapsed());
    timings.add(Phase::cpu, cpu.elapsed());
}

} // namespace cipherbench::harness
