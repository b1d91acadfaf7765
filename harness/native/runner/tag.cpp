#include "harness/native/runner/tag.hpp"

#include "harness/native/cuda/gpu.hpp"
#include "harness/native/runner/text.hpp"

namespace cipherbench::harness {
namespace {

class HostMailbox final : public Mailbox {
  public:
    Ending ending() override { return {memory_.data()}; }

  private:
    Bytes memory_ = Bytes(mailbox_bytes);
};

} // namespace

TagSlot::TagSlot(Variant& variant, const Message& message, Device device, bool forged)
    : variant_(variant), message_(message), forged_(forged) {
    if (message.request().mode == Mode::gcm) {
        mailbox_ = device == Device::gpu ? make_gpu_mailbox() : std::make_unique<HostMailbox>();
    }
}

void TagSlot::queue(void* stream) {
    if (mailbox_) {
        variant_.finish({mailbox_->ending().out, stream});
    }
}

void TagSlot::finish() {
    if (mailbox_) {
        variant_.finish(mailbox_->ending());
        mailbox_->wait();
    }
}

void TagSlot::poison() {
    if (mailbox_) {
        std::fill_n(mailbox_->ending().out, mailbox_bytes, poison_byte);
    }
}

void TagSlot::verify() const {
    if (!mailbox_) {
        return;
    }
    const std::uint8_t* out = mailbox_->ending().out;
    if (message_.request().direction == Direction::decrypt) {
        if (*out != (forged_ ? 0 : 1)) {
            throw WrongOutput(forged_ ? "a wrong tag was not rejected"
                                      : "the right tag was not accepted");
        }
        verify_guard(out + 1);
        return;
    }
    const Bytes expected = message_.tag();
    if (!std::equal(expected.begin(), expected.end(), out)) {
        throw WrongOutput("wrong tag: expected " + to_hex(expected) + ", got " +
                          to_hex({out, expected.size()}));
    }
    verify_guard(out + expected.size());
}

} // namespace cipherbench::harness
