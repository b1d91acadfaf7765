// Tells a CBC variant the block before each range, which a transfer has often left behind.
#pragma once

#include "harness/native/runner/message.hpp"

namespace cipherbench::harness {

class Chaining final : public Variant {
  public:
    Chaining(std::unique_ptr<Variant> inner, const Message& message)
        : inner_(std::move(inner)), message_(message) {}

    void enqueue(const Range& range) override {
        Range chained = range;
        chained.previous = message_.block_before(range.offset);
        inner_->enqueue(chained);
    }

    /// Encryption is serial, whatever the variant says.
    [[nodiscard]] std::uint64_t split_bytes() const override {
        return message_.request().direction == Direction::encrypt ? 0 : inner_->split_bytes();
    }

    [[nodiscard]] std::uint64_t scratch_bytes() const override { return inner_->scratch_bytes(); }
    [[nodiscard]] Resolved resolved() const override { return inner_->resolved(); }

  private:
    std::unique_ptr<Variant> inner_;
    const Message& message_;
};

/// A variant for another mode comes back as it is.
inline std::unique_ptr<Variant> with_chaining(std::unique_ptr<Variant> variant,
                                              const Message& message) {
    if (message.request().mode != Mode::cbc) {
        return variant;
    }
    if (variant->cell_bytes() != 1) {
        throw Declined(
            "CBC is verified in plain bytes, and the variant holds each in a wider cell");
    }
    return std::make_unique<Chaining>(std::move(variant), message);
}

} // namespace cipherbench::harness
