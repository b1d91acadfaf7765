// The last rounds of two blocks at once, in logic gates.
//
// Table rounds fill the shared-memory pipe and leave most of the logic pipe idle. Two blocks are 32
// bytes, and so one pass of the S-box circuit stands for 32 look-ups.
#pragma once

#include "kernels/aes/keys.hpp"
#include "kernels/aes/sbox_circuit.hpp"

namespace cipherbench::aes::paired {

using circuit::Planes;
using Pair = std::array<Block, 2>;

/// Bit b of byte r of word j becomes bit j of byte r of word b. Turning word j by j bits puts each
/// bit in a position of its own, and three layers of choices then move it to its word.
CIPHERBENCH_PORTABLE Planes transposed(const Planes& words) {
    Planes now;
    CIPHERBENCH_UNROLL
    for (int j = 0; j < 8; ++j) {
        now[(8 - j) % 8] = shift_pair(words[j], words[j], j);
    }
    CIPHERBENCH_UNROLL
    for (int step = 1; step < 8; step *= 2) {
        const Planes before = now;
        CIPHERBENCH_UNROLL
        for (int j = 0; j < 8; ++j) {
            now[j] =
                choose(0xFFFFFFFFU / ((1U << step) + 1), before[j], before[(j + 8 - step) % 8]);
        }
    }
    CIPHERBENCH_UNROLL
    for (int b = 1; b < 8; ++b) {
        now[b] = shift_pair(now[b], now[b], 32 - b);
    }
    return now;
}

CIPHERBENCH_PORTABLE Planes planes_of(const Pair& pair) {
    const auto& [a, b] = pair;
    return transposed({a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]});
}

template <bool Inverse> CIPHERBENCH_PORTABLE Block shift_rows(const Block& state) {
    Block half;
    Block whole;
    CIPHERBENCH_UNROLL
    for (int c = 0; c < 4; ++c) {
        half[c] = pick_bytes(state[c], state[(c + 2) % 4], 0x7610);
    }
    CIPHERBENCH_UNROLL
    for (int c = 0; c < 4; ++c) {
        whole[c] = pick_bytes(half[c], half[(c + (Inverse ? 3 : 1)) % 4], 0x7250);
    }
    return whole;
}

/// The inverse of the S-box's affine step: FIPS 197 section 5.1.1.
CIPHERBENCH_PORTABLE Planes without_affine(const Planes& x) {
    constexpr Word complement = 0x69;
    Planes y;
    CIPHERBENCH_UNROLL
    for (int bit = 0; bit < 8; ++bit) {
        const Word a = x[(bit + 2) % 8];
        const Word b = x[(bit + 5) % 8];
        const Word c = x[(bit + 7) % 8];
        y[bit] = bit == 0 || bit == 2 ? logic<complement>(a, b, c) : parity(a, b, c);
    }
    return y;
}

/// The S-box is an inversion and then the affine step, so its own circuit also serves its inverse.
template <bool Inverse> CIPHERBENCH_PORTABLE Planes substituted(const Planes& x) {
    if constexpr (Inverse) {
        return without_affine(circuit::substitute(without_affine(x)));
    } else {
        return circuit::substitute(x);
    }
}

/// MixColumns and AddRoundKey. A column's rows are the same bit of a plane's four bytes.
CIPHERBENCH_PORTABLE Planes mixed(Planes x, const Planes& key) {
    Planes below;
    Planes sums;
    CIPHERBENCH_UNROLL
    for (int bit = 0; bit < 8; ++bit) {
        below[bit] = rotate_bytes(x[bit], 3);
        sums[bit] = x[bit] ^ below[bit];
    }
    CIPHERBENCH_UNROLL
    for (int bit = 0; bit < 8; ++bit) {
        x[bit] = circuit::doubled(sums, bit) ^ below[bit] ^ rotate_bytes(sums[bit], 2) ^ key[bit];
    }
    return x;
}

/// The round keys, and the last but one again as planes.
struct Keys {
    RoundKeys words;
    Planes planes;

    CIPHERBENCH_PORTABLE Word operator[](int index) const { return words[index]; }
};

inline Keys make_keys(const Request& request) {
    Keys keys{round_keys(request), {}};
    Block key;
    std::memcpy(&key, &keys.words[std::size_t{4} * (rounds_of(request) - 1)], sizeof key);
    keys.planes = planes_of({key, key});
    return keys;
}

/// ShiftRows commutes with SubBytes, and so stays outside the planes.
template <class F, int Rounds>
CIPHERBENCH_PORTABLE Pair last_rounds(const Pair& pair, const Keys& keys) {
    constexpr bool inverse = F::inverse;
    static_assert(Rounds == 1 || (Rounds == 2 && !inverse));
    Planes planes;
    if constexpr (Rounds == 2) {
        planes = planes_of({shift_rows<inverse>(pair[0]), shift_rows<inverse>(pair[1])});
        planes = mixed(substituted<inverse>(planes), keys.planes);
    } else {
        planes = planes_of(pair);
    }
    const Planes w = transposed(substituted<inverse>(planes));
    constexpr int last = 4 * F::rounds;
    const Block key = {keys[last], keys[last + 1], keys[last + 2], keys[last + 3]};
    return {exclusive_or(shift_rows<inverse>({w[0], w[1], w[2], w[3]}), key),
            exclusive_or(shift_rows<inverse>({w[4], w[5], w[6], w[7]}), key)};
}

/// The rounds from `First` on: the last `Gated` in gates, and the others by the cipher's tables.
template <class F, int First, int Gated, class Cipher>
CIPHERBENCH_PORTABLE Pair from_round(Pair pair, const Cipher& cipher) {
    CIPHERBENCH_UNROLL
    for (int number = First; number <= F::rounds - Gated; ++number) {
        pair = {cipher.round(pair[0], number), cipher.round(pair[1], number)};
    }
    if constexpr (Gated != 0) {
        pair = last_rounds<F, Gated>(pair, cipher.keys);
    }
    return pair;
}

} // namespace cipherbench::aes::paired
