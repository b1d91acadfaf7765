// From host memory to host memory.
#include "harness/native/runner/host_buffer.hpp"
#include "harness/native/transfers/path.hpp"

#include <cstring>

namespace cipherbench::harness {
namespace {

class MemoryPath final : public Path {
  public:
    explicit MemoryPath(const PathPlan& plan)
        : job_(plan.job), message_(plan.message), tag_(plan.tag),
          length_(message_.output_for(job_.distinct_bytes())),
          in_(message_.memory_for(job_.distinct_bytes())), out_(length_ + guard_bytes),
          transfer_(make_transfer(plan, job_.distinct_bytes())) {
        message_.fill(0, job_.distinct_bytes(), in_.data());
        poison(); // which also faults the pages in
        transfer_->adopt(in_.bytes());
        transfer_->adopt(out_.bytes());
    }

    void poison() override {
        in_parallel(length_ + guard_bytes, job_.cpus, [&](std::uint64_t at, std::uint64_t count) {
            std::memset(out_.data() + at, poison_byte, count);
        });
        transfer_->poison();
    }

    Timings run(std::uint64_t bytes, std::uint64_t passes, bool /*steady*/) override {
        Timings timings;
        const std::uint64_t call_bytes = transfer_->is_pipeline() ? 0 : transfer_->call_bytes();
        on_the_clock(timings, [&] {
            const auto call = [&](auto offset, auto count) {
                transfer_->call(message_.part({in_.data(), out_.data()}, offset, count), timings);
            };
            for_each_call(job_, bytes, passes, call_bytes, call, [&] { tag_.finish(); });
        });
        return timings;
    }

    void begin(std::uint64_t bytes, Timings& timings) override {
        if (!transfer_->is_pipeline() || job_.buffer != 0) {
            Path::begin(bytes, timings);
        }
        transfer_->begin({in_.data(), out_.data(), 0, bytes}, timings);
    }

    void end(Timings& timings) override {
        transfer_->end(timings);
        tag_.finish();
    }

    void verify() override {
        message_.verify(0, length_, out_.data());
        verify_guard(out_.data() + length_);
        transfer_->verify();
    }

    [[nodiscard]] Resolved resolved() const override { return transfer_->resolved(); }

  private:
    const Job& job_;
    const Message& message_;
    TagSlot& tag_;
    std::uint64_t length_; ///< Of the output.
    HostBuffer in_;
    HostBuffer out_;
    std::unique_ptr<Transfer> transfer_;
};

} // namespace

std::unique_ptr<Path> make_memory_path(const PathPlan& plan) {
    const std::uint64_t bytes = plan.job.distinct_bytes();
    const std::uint64_t keystream = plan.job.transfer == TransferKind::keystream ? bytes : 0;
    require_host_memory(plan.job, plan.message.memory_for(bytes + keystream) +
                                      plan.message.output_for(bytes));
    return std::make_unique<MemoryPath>(plan);
}

} // namespace cipherbench::harness
