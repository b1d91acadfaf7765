// AES rounds with no T-tables: SubBytes on a word, then MixColumns by shifts and XORs. These give
// `column` and `last_column` to the rounds in ttable.hpp, for the forward cipher.
#pragma once

#include "kernels/aes/block.hpp"
#include "kernels/aes/tables.hpp"

namespace cipherbench::aes::direct {

inline constexpr Word low_bits = 0x01010101U;

/// `substitute` maps four bytes at once. Leaving `Mix` out makes the unmixed probe.
template <class Substitute, bool Mix = true> struct Rounds {
    Substitute substitute;

    [[nodiscard]] CIPHERBENCH_PORTABLE Word last_column(const Block& rows) const {
        return substitute(pick_bytes(pick_bytes(rows[0], rows[1], 0x0050),
                                     pick_bytes(rows[2], rows[3], 0x7200), 0x7610));
    }

    [[nodiscard]] CIPHERBENCH_PORTABLE Word column(const Block& rows) const {
        const Word s = last_column(rows);
        if constexpr (!Mix) {
            return s;
        } else {
            const Word below = rotate_bytes(s, 3);
            const Word pairs = s ^ below;
            const Word doubled =
                ((pairs & 0x7F7F7F7FU) << 1U) ^ (((pairs >> 7U) & low_bits) * 0x1BU);
            return doubled ^ below ^ rotate_bytes(pairs, 2);
        }
    }
};

struct LookedUp {
    const std::array<std::uint8_t, 256>& sbox;

    CIPHERBENCH_PORTABLE Word operator()(Word word) const {
        return Word{sbox[byte_of(word, 0)]} | (Word{sbox[byte_of(word, 1)]} << 8U) |
               (Word{sbox[byte_of(word, 2)]} << 16U) | (Word{sbox[byte_of(word, 3)]} << 24U);
    }
};

} // namespace cipherbench::aes::direct
