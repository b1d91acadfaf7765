// Data that stays on the GPU, timed by events.
#include "harness/native/cuda/gate.hpp"
#include "harness/native/cuda/gpu.hpp"

namespace cipherbench::harness {
namespace {

constexpr std::uint64_t staging_bytes = 64U << 20U;

/// What every resident case needs, made once for the process.
struct Bench {
    Stream stream = make_stream();
    EventTimer timer;
    Gate gate;
    PinnedMemory staging = allocate_pinned(staging_bytes);
    std::uint64_t flush_bytes = 2 * gpu::attribute(cudaDevAttrL2CacheSize);
    DeviceMemory flush = gpu::allocate(flush_bytes);
};

class ResidentPath final : public Path {
  public:
    ResidentPath(const PathPlan& plan, Bench& bench)
        : job_(plan.job), message_(plan.message), variant_(plan.variant), tag_(plan.tag),
          bench_(bench), length_(message_.output_for(job_.distinct_bytes())) {
        const std::uint64_t input = message_.memory_for(job_.distinct_bytes());
        require_gpu_memory(input + length_ + variant_.scratch_bytes());
        const Stopwatch watch;
        in_ = gpu::allocate(input);
        out_ = gpu::allocate(length_ + guard_bytes);
        plan.setup.add(Phase::allocation, watch.elapsed());
        std::uint8_t* staging = bench_.staging.get();
        const std::uint64_t piece = staging_bytes / message_.memory_for(1);
        in_pieces(job_.distinct_bytes(), piece, [&](std::uint64_t offset, std::uint64_t count) {
            message_.fill(offset, count, staging);
            queue_upload(in_.get() + message_.memory_for(offset), staging,
                         message_.memory_for(count), bench_.stream);
            wait_for(bench_.stream);
        });
    }

    void poison() override {
        queue_fill(out_.get(), poison_byte, length_ + guard_bytes, bench_.stream);
        wait_for(bench_.stream);
    }

    Timings run(std::uint64_t bytes, std::uint64_t passes, bool steady) override {
        Timings timings;
        const auto work = [&] {
            bench_.timer.start(bench_.stream);
            const Range whole{.in = in_.get(), .out = out_.get(), .stream = bench_.stream.get()};
            for_each_call(
                job_, bytes, passes, job_.chunk,
                [&](auto offset, auto count) {
                    variant_.enqueue(message_.part(whole, offset, count));
                },
                [&] { tag_.queue(whole.stream); });
            bench_.timer.stop(bench_.stream);
            bench_.gate.open();
            wait_for(bench_.stream);
        };
        if (steady) { // the host's clocks would now include the flush, and are left out
            queue_fill(bench_.flush.get(), 0, bench_.flush_bytes, bench_.stream);
            bench_.gate.close(bench_.stream);
            work();
        } else {
            on_the_clock(timings, work);
        }
        timings.add(Phase::kernel, bench_.timer.elapsed_ns());
        return timings;
    }

    void verify() override {
        in_pieces(length_, message_.verifiable(staging_bytes), [&](auto at, auto length) {
            fetch(at, length);
            message_.verify(at, length, bench_.staging.get());
        });
        fetch(length_, guard_bytes);
        verify_guard(bench_.staging.get());
    }

  private:
    void fetch(std::uint64_t at, std::uint64_t length) const {
        queue_download(bench_.staging.get(), out_.get() + at, length, bench_.stream);
        wait_for(bench_.stream);
    }

    const Job& job_;
    const Message& message_;
    Variant& variant_;
    TagSlot& tag_;
    Bench& bench_;
    std::uint64_t length_; ///< Of the output.
    DeviceMemory in_;
    DeviceMemory out_;
};

} // namespace

std::unique_ptr<Path> make_resident_path(const PathPlan& plan) {
    static Bench bench;
    return std::make_unique<ResidentPath>(plan, bench);
}

} // namespace cipherbench::harness
