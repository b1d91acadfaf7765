// The right answer, from OpenSSL, or from a host model where OpenSSL has none.
#pragma once

#include "kernels/evp.hpp"

#include <functional>
#include <span>

namespace cipherbench::harness {

using Chain = decltype(Range::previous);

/// A big-endian counter, that many blocks on.
Bytes counter_at(Bytes counter, std::uint64_t blocks);

/// Replaces `data`, which stands at `offset` in the message, with what the request makes of it.
/// CBC goes on from the ciphertext block `chain`.
void apply_reference(const Request& request, std::uint64_t offset, std::span<std::uint8_t> data,
                     const Chain& chain);

/// Fills a piece with the message from `offset` on.
using Reader = std::function<void(std::uint64_t offset, std::span<std::uint8_t> piece)>;

/// GCM's tag. If the request is to decrypt, the message is the ciphertext.
Bytes reference_tag(const Request& request, const Reader& read);

/// From OpenSSL; or for Keccak, which older ones lack, from the plain code that `check` holds to
/// the published vectors.
class ReferenceHash {
  public:
    ReferenceHash(const Request& request, Reader read);

    Bytes digest(std::uint64_t start, std::uint64_t bytes);

  private:
    void keccak_digest(std::uint64_t start, std::uint64_t bytes, std::uint8_t* digest);

    const Request& request_;
    Reader read_;
    Bytes piece_;
    std::optional<EvpDigest> openssl_;
};

} // namespace cipherbench::harness
