// Key schedules, expanded on the host.
#pragma once

#include "kernels/aes/modes.hpp"
#include "kernels/aes/textbook.hpp"

namespace cipherbench::aes {

inline textbook::Schedule<std::uint8_t> byte_schedule(const Request& request) {
    textbook::Schedule<std::uint8_t> schedule{};
    textbook::key_expansion(request.key.data(), rounds_of(request), sboxes.forward, schedule);
    return schedule;
}

/// Four words for each round, in the order in which the rounds use them.
using RoundKeys = std::array<Word, 60>;

/// For decryption this is the schedule of the equivalent inverse cipher, FIPS 197 section 5.3.5.
inline RoundKeys round_keys(const Request& request) {
    const auto schedule = byte_schedule(request);
    const int rounds = rounds_of(request);
    const bool inverse = uses_inverse_cipher(request);
    RoundKeys keys{};
    for (int round = 0; round <= rounds; ++round) {
        textbook::State<std::uint8_t> key{};
        textbook::add_round_key(key, schedule, inverse ? rounds - round : round);
        if (inverse && round > 0 && round < rounds) {
            static constexpr textbook::ByteTables tables;
            textbook::inv_mix_columns(key, tables);
        }
        std::memcpy(&keys[std::size_t{4} * round], key.data(), block_bytes);
    }
    return keys;
}

} // namespace cipherbench::aes
