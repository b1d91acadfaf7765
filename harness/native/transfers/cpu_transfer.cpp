// A CPU variant needs no copies: its threads each take a contiguous share of the call.
#include "harness/native/transfers/openmp.hpp"
#include "harness/native/transfers/transfer.hpp"

namespace cipherbench::harness {
namespace {

class CpuTransfer final : public Transfer {
  public:
    explicit CpuTransfer(const TransferPlan& plan)
        : variant_(plan.variant), message_(plan.message), chunk_(plan.chunk),
          threads_(plan.job.threads), threading_(plan.job.threading) {}

    ~CpuTransfer() override {
        if (threading_ == Threading::openmp) {
            end_openmp_threads();
        }
    }

    [[nodiscard]] std::uint64_t call_bytes() const override { return chunk_; }

    void begin(const Range& range, Timings& timings) override {
        const auto work = [&](unsigned lane) {
            const Share share = share_of(range.bytes, variant_.split_bytes(), lane, threads_);
            if (share.bytes != 0 || lane == 0) {
                Range part = message_.part(range, share.offset, share.bytes);
                part.lane = lane;
                variant_.enqueue(part);
            }
        };
        const Stopwatch watch;
        switch (threading_) {
        case Threading::serial:
            variant_.enqueue(range);
            break;
        case Threading::openmp:
            on_openmp_threads(threads_, work);
            break;
        case Threading::pthreads:
            on_new_threads(threads_, work);
            break;
        }
        timings.add(Phase::kernel, watch.elapsed());
    }

  private:
    Variant& variant_;
    const Message& message_;
    std::uint64_t chunk_;
    unsigned threads_;
    Threading threading_;
};

} // namespace

std::unique_ptr<Transfer> make_cpu_transfer(const TransferPlan& plan) {
    return std::make_unique<CpuTransfer>(plan);
}

} // namespace cipherbench::harness
