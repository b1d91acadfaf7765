#include "harness/native/families/lengths.hpp"

namespace cipherbench::harness {
namespace {

/// IEEE 1619, section 5.1, and SP 800-38D, section 5.2.1.1.
constexpr std::uint64_t longest_sector = std::uint64_t{16} << 20U;
constexpr std::uint64_t longest_gcm_message = (std::uint64_t{16} << 32U) - 32;

void require(bool holds, const Request& request, const char* rule, std::uint64_t bytes) {
    if (!holds) {
        throw Declined(request.algorithm + " takes " + rule + " " + std::to_string(bytes) +
                       " bytes");
    }
}

} // namespace

void require_lengths(const Job& job, const Request& request) {
    const std::uint64_t bytes = request.bytes;
    const std::uint64_t each = request.message_bytes;
    if (!unless_mode(request,
                     {Mode::ecb, Mode::cbc, Mode::key_schedule, Mode::lookups, Mode::logic})) {
        require(bytes % 16 == 0, request, "whole 16-byte blocks, and the length is", bytes);
    } else if (request.mode == Mode::xts) {
        require(each >= 16 && each <= longest_sector, request,
                "sectors of 16 bytes to 16 MiB, and these have", each);
        require(bytes % each == 0 || bytes % each >= 16, request,
                "at least 16 bytes in a sector, and the last has", bytes % each);
    } else if (request.mode == Mode::gcm) {
        require(bytes <= longest_gcm_message, request, "under 64 GiB, and the length is", bytes);
        require(!request.iv.empty(), request, "an IV, and this one has", 0);
        require(!request.tag.empty() && request.tag.size() <= 16, request,
                "a tag of 1 to 16 bytes, and this one has", request.tag.size());
        require(job.distinct_bytes() == bytes, request, "its message whole, and the buffer has",
                job.buffer);
    }
    if (each != 0 && job.distinct_bytes() < bytes) {
        require(bytes % each == 0, request,
                "one buffer again only in whole sectors or messages, and the last has",
                bytes % each);
    }
}

} // namespace cipherbench::harness
