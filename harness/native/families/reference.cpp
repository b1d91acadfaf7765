#include "harness/native/families/reference.hpp"

#include "harness/native/families/probe_models.hpp"
#include "harness/native/runner/parallel.hpp"
#include "kernels/hash/keccak.hpp"

namespace cipherbench::harness {
namespace {

constexpr std::uint64_t piece_bytes = 256U << 10U;

EvpCipher same_key(const Request& request, const char* mode, Direction direction) {
    Request other;
    other.algorithm = "aes-" + std::to_string(8 * request.key.size()) + "-" + mode;
    other.key = request.key;
    other.direction = direction;
    return EvpCipher(other);
}

/// OpenSSL's GCM cannot start in the middle. But its first block of keystream, decrypted, is its
/// first counter, and from there on it is CTR in which only the last 32 bits count.
void apply_gcm(const Request& request, std::uint64_t offset, std::span<std::uint8_t> data) {
    Bytes first(16);
    EvpCipher gcm(request);
    gcm.restart(request.iv.data());
    gcm.update(first.data(), first.data(), first.size());
    same_key(request, "ecb", Direction::decrypt).update(first.data(), first.data(), first.size());

    EvpCipher ctr = same_key(request, "ctr", Direction::encrypt);
    while (!data.empty()) {
        Bytes counter = counter_at(first, offset / 16);
        std::copy_n(first.begin(), 12, counter.begin());
        std::uint64_t low = 0;
        for (std::size_t i = 12; i < 16; ++i) {
            low = low << 8U | counter[i];
        }
        const std::uint64_t bytes = lesser(data.size(), 16 * ((std::uint64_t{1} << 32U) - low));
        ctr.restart(counter.data());
        ctr.update(data.data(), data.data(), bytes);
        data = data.subspan(bytes);
        offset += bytes;
    }
}

void apply_xts(const Request& request, std::uint64_t offset, std::span<std::uint8_t> data) {
    EvpCipher cipher(request);
    const Bytes big_endian(request.iv.rbegin(), request.iv.rend());
    in_pieces(data.size(), request.message_bytes, [&](std::uint64_t at, std::uint64_t bytes) {
        Bytes tweak = counter_at(big_endian, (offset + at) / request.message_bytes);
        std::ranges::reverse(tweak);
        cipher.restart(tweak.data());
        cipher.update(&data[at], &data[at], bytes);
    });
}

} // namespace

Bytes counter_at(Bytes counter, std::uint64_t blocks) {
    std::uint64_t carry = blocks;
    for (std::size_t i = counter.size(); i-- > 0; carry >>= 8U) {
        carry += counter[i];
        counter[i] = static_cast<std::uint8_t>(carry);
    }
    return counter;
}

void apply_reference(const Request& request, std::uint64_t offset, std::span<std::uint8_t> data,
                     const Chain& chain) {
    if (request.mode == Mode::gcm) {
        apply_gcm(request, offset, data);
    } else if (request.mode == Mode::xts) {
        apply_xts(request, offset, data);
    } else if (!apply_probe_model(request, offset, data)) {
        EvpCipher cipher(request);
        if (request.mode == Mode::ctr) {
            cipher.restart(counter_at(request.iv, offset / 16).data());
        } else if (request.mode == Mode::cbc) {
            cipher.restart(chain.data());
        }
        cipher.update(data.data(), data.data(), data.size());
    }
}

Bytes reference_tag(const Request& request, const Reader& read) {
    Request encrypting = request;
    encrypting.direction = Direction::encrypt;
    EvpCipher sealing(encrypting);
    EvpCipher opening(request); // OpenSSL gives the tag only of what it has encrypted
    sealing.restart(request.iv.data());
    opening.restart(request.iv.data());
    sealing.associate(request.associated_data);
    Bytes piece(piece_bytes);
    in_pieces(request.bytes, piece.size(), [&](std::uint64_t offset, std::uint64_t count) {
        read(offset, {piece.data(), count});
        if (request.direction == Direction::decrypt) {
            opening.update(piece.data(), piece.data(), count);
        }
        sealing.update(piece.data(), piece.data(), count);
    });
    Bytes tag(request.tag.size());
    sealing.make_tag(tag.data(), tag.size());
    return tag;
}

ReferenceHash::ReferenceHash(const Request& request, Reader read)
    : request_(request), read_(std::move(read)), piece_(piece_bytes) {
    if (request.mode != Mode::keccak) {
        openssl_.emplace(request);
    }
}

Bytes ReferenceHash::digest(std::uint64_t start, std::uint64_t bytes) {
    Bytes digest(request_.digest_bytes);
    if (!openssl_) {
        keccak_digest(start, bytes, digest.data());
        return digest;
    }
    EvpDigest& hash = *openssl_;
    hash.start();
    in_pieces(bytes, piece_.size(), [&](std::uint64_t offset, std::uint64_t count) {
        read_(start + offset, {piece_.data(), count});
        hash.update(piece_.data(), count);
    });
    hash.finish(digest.data());
    return digest;
}

void ReferenceHash::keccak_digest(std::uint64_t start, std::uint64_t bytes, std::uint8_t* digest) {
    namespace keccak = hash::keccak;
    hash::Work work = hash::work_of({.in = piece_.data(), .out = digest}, request_);
    const std::uint64_t blocks = piece_.size() / keccak::rate_of(work);
    const std::uint64_t step = blocks * keccak::rate_of(work);
    keccak::State state{};
    for (std::uint64_t offset = 0;; offset += step) {
        work.bytes = std::min(step, bytes - offset);
        read_(start + offset, {piece_.data(), work.bytes});
        if (work.bytes < step) {
            keccak::digest(work, keccak::round_constants, state);
            return;
        }
        keccak::absorb(state, work, blocks, keccak::round_constants);
    }
}

} // namespace cipherbench::harness
