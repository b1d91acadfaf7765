// A case made ready to run: a variant, a message and a path for each direction and each of its
// concurrent messages.
#pragma once

#include "harness/native/runner/module.hpp"
#include "harness/native/transfers/path.hpp"

namespace cipherbench::harness {

class Case {
  public:
    explicit Case(const Job& job);

    [[nodiscard]] bool on_gpu() const { return device_ == Device::gpu; }
    [[nodiscard]] Resolved resolved() const;

    /// The shortest start of the message that has `bytes` and can be run by itself.
    [[nodiscard]] std::uint64_t start_of(std::uint64_t bytes) const;

    void poison();
    void verify();

    /// Seconds for one pass over the first `bytes`.
    double rehearse(std::uint64_t bytes);

    /// Every sample repeats the one-time costs of the set-up that it ran under.
    Timings sample(bool steady);

  private:
    struct Unit {
        std::unique_ptr<Variant> variant;
        std::unique_ptr<Message> message;
        std::unique_ptr<TagSlot> tag;
        std::unique_ptr<Path> path;
    };
    /// One direction.
    using Leg = std::vector<Unit>;

    void open_device(const Module& module);
    Unit prepare(const Registered& registered, Request request, unsigned index);
    static Timings run(Leg& leg, std::uint64_t bytes, std::uint64_t passes, bool steady);

    const Job& job_;
    Device device_ = Device::cpu;
    Timings setup_;
    std::vector<Leg> legs_;
};

} // namespace cipherbench::harness
