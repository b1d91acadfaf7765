// ---
// name: copy
// description: Copies one block, which is as little as a call can do.
// algorithms: [ceiling-copy]
// ---
#include "kernels/variant.hpp"

#include <cstring>

namespace cipherbench {
namespace {

struct Copy final : Variant {
    explicit Copy(const Request& /*request*/) {}

    void enqueue(const Range& range) override { std::memcpy(range.out, range.in, 16); }
};

Refusal decline(const Request& request) {
    return request.bytes == 16 ? Refusal() : "the variant copies 16 bytes";
}

const bool registered = register_variant<Copy>("copy", Device::cpu, decline);

} // namespace
} // namespace cipherbench
