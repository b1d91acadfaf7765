// Keccak-f[1600] and its sponge as FIPS 202 writes them, with the whole state on one thread.
// Keccak and SHA-3 differ only in the first byte of padding.
#pragma once

#include "kernels/hash/message.hpp"

#include <array>

namespace cipherbench::hash::keccak {

using Lane = std::uint64_t;
inline constexpr int lanes = 25;
inline constexpr int rounds = 24;

/// Lane (x, y) is at x + 5y.
using State = std::array<Lane, lanes>;
using RoundConstants = std::array<Lane, rounds>;

/// Algorithms 5 and 6.
constexpr RoundConstants make_round_constants() {
    RoundConstants constants{};
    unsigned shift_register = 1;
    for (Lane& constant : constants) {
        for (unsigned j = 0; j < 7; ++j) {
            constant |= Lane{shift_register & 1U} << ((1U << j) - 1);
            shift_register = (shift_register << 1U) ^ ((shift_register >> 7U) * 0x171U);
        }
    }
    return constants;
}

inline constexpr RoundConstants round_constants = make_round_constants();

/// Algorithm 2.
CIPHERBENCH_PORTABLE constexpr unsigned rho_offset(int lane) {
    for (int t = 0, x = 1, y = 0; t < rounds; ++t) {
        if (x + 5 * y == lane) {
            return (t + 1) * (t + 2) / 2 % 64;
        }
        const int next = (2 * x + 3 * y) % 5;
        x = y;
        y = next;
    }
    return 0;
}

/// Algorithm 3: the lane that pi moves to (x, y).
CIPHERBENCH_PORTABLE constexpr int pi_source(int x, int y) { return (x + 3 * y) % 5 + 5 * x; }

template <int... Index>
CIPHERBENCH_PORTABLE void permute(State& a, const RoundConstants& constants,
                                  std::integer_sequence<int, Index...> /*lanes*/) {
    for (int round = 0; round < rounds; ++round) {
        std::array<Lane, 5> parity{};
        ((parity[Index % 5] ^= a[Index]), ...);
        const State theta = {
            (a[Index] ^ parity[(Index + 4) % 5] ^ rotate_left(parity[(Index + 1) % 5], 1))...};
        const State rho = {rotate_left(
            theta[Index], std::integral_constant<unsigned, rho_offset(Index)>::value)...};
        const State pi = {rho[pi_source(Index % 5, Index / 5)]...};
        a = {(pi[Index] ^ (~pi[Index / 5 * 5 + (Index + 1) % 5] &
                           pi[Index / 5 * 5 + (Index + 2) % 5]))...}; // chi
        a[0] ^= constants[round];                                     // iota
    }
}

CIPHERBENCH_PORTABLE std::uint64_t rate_of(const Work& work) { return 200 - 2 * work.digest_bytes; }

CIPHERBENCH_PORTABLE std::uint64_t blocks_of(const Work& work) {
    return work.bytes / rate_of(work) + 1;
}

/// What a block of the padded message adds to one lane.
CIPHERBENCH_PORTABLE Lane absorbed(const Work& work, std::uint64_t block, int lane) {
    const std::uint64_t rate = rate_of(work);
    const std::uint64_t start = sizeof(Lane) * lane;
    if (start >= rate) {
        return 0;
    }
    const bool last = start + sizeof(Lane) == rate && (block + 1) * rate > work.bytes;
    return padded_word<Lane>(work, block * rate + start) ^ (last ? Lane{1} << 63U : 0);
}

/// Writes as much of one lane as belongs to the digest.
CIPHERBENCH_PORTABLE void squeeze(const Work& work, int lane, Lane value) {
    for (unsigned at = 8 * lane; at < work.digest_bytes && at < 8U * lane + 8; ++at) {
        work.out[at] = static_cast<std::uint8_t>(value >> (8 * (at % 8)));
    }
}

CIPHERBENCH_PORTABLE void absorb(State& state, const Work& work, std::uint64_t blocks,
                                 const RoundConstants& constants) {
    for (std::uint64_t block = 0; block < blocks; ++block) {
        const std::uint64_t rate = rate_of(work);
        if ((block + 1) * rate <= work.bytes) { // with no branch between them, the loads overlap
            CIPHERBENCH_UNROLL
            for (unsigned lane = 0; lane < lanes; ++lane) {
                const std::uint64_t at = sizeof(Lane) * lane;
                state[lane] ^= at < rate ? message_word<Lane>(work, block * rate + at) : 0;
            }
        } else {
            CIPHERBENCH_UNROLL
            for (int lane = 0; lane < lanes; ++lane) {
                state[lane] ^= absorbed(work, block, lane);
            }
        }
        permute(state, constants, std::make_integer_sequence<int, lanes>());
    }
}

/// Absorbs the end of a message into `state`, which may hold its earlier blocks, and writes the
/// digest: all of it, or the part in `only_lane`.
CIPHERBENCH_PORTABLE void digest(const Work& work, const RoundConstants& constants,
                                 State state = {}, int only_lane = -1) {
    absorb(state, work, blocks_of(work), constants);
    CIPHERBENCH_UNROLL
    for (int lane = 0; lane < 8; ++lane) {
        if (only_lane < 0 || only_lane == lane) {
            squeeze(work, lane, state[lane]);
        }
    }
}

} // namespace cipherbench::hash::keccak
