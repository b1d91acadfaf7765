// The host side that GPU hash variants share: one block of threads hashes one message.
#pragma once

#include "kernels/gpu/launcher.hpp"
#include "kernels/hash/message.hpp"

namespace cipherbench::gpu {

class HashVariant : public Variant {
  public:
    HashVariant(Request request, void (*kernel)(hash::Work), std::uint64_t threads)
        : request_(std::move(request)), launcher_({kernel, threads}, {.blocks = 1}) {}

    void enqueue(const Range& range) override {
        launcher_.launch(1, range.stream, hash::work_of(range, request_));
    }

    [[nodiscard]] std::uint64_t split_bytes() const override { return 0; }
    [[nodiscard]] Resolved resolved() const override { return launcher_.resolved(); }

  private:
    Request request_;
    Launcher<hash::Work> launcher_;
};

} // namespace cipherbench::gpu
