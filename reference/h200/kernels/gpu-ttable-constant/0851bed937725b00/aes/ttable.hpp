// The T-table rounds, for any home of the tables and of the round keys.
//
// Tables give `column` and `last_column` from the four state words that supply rows 0 to 3.
// Keys give word i of the schedule as `keys[i]`.
#pragma once

#include "kernels/aes/block.hpp"
#include "kernels/aes/tables.hpp"

namespace cipherbench::aes::ttable {

/// One copy of the tables, wherever it lies.
struct PlainTables {
    const TTables& tables;

    [[nodiscard]] CIPHERBENCH_PORTABLE Word column(const Block& rows) const {
        return tables.mixed[0][byte_of(rows[0], 0)] ^ tables.mixed[1][byte_of(rows[1], 1)] ^
               tables.mixed[2][byte_of(rows[2], 2)] ^ tables.mixed[3][byte_of(rows[3], 3)];
    }

    [[nodiscard]] CIPHERBENCH_PORTABLE Word last_column(const Block& rows) const {
        const Table& s = tables.substituted;
        return s[byte_of(rows[0], 0)] | (s[byte_of(rows[1], 1)] << 8U) |
               (s[byte_of(rows[2], 2)] << 16U) | (s[byte_of(rows[3], 3)] << 24U);
    }
};

template <class F, class Tables, class Keys> struct Cipher {
    const Tables& tables;
    const Keys& keys;

    /// Round 0 adds the first key, and round F::rounds has no MixColumns.
    [[nodiscard]] CIPHERBENCH_PORTABLE Block round(const Block& state, int number) const {
        constexpr int step = F::inverse ? 3 : 1; // ShiftRows, or its inverse
        Block next;
        CIPHERBENCH_UNROLL
        for (int c = 0; c < 4; ++c) {
            const Block rows = {state[c], state[(c + step) % 4], state[(c + 2 * step) % 4],
                                state[(c + 3 * step) % 4]};
            if (number == 0) {
                next[c] = state[c];
            } else {
                next[c] = number < F::rounds ? tables.column(rows) : tables.last_column(rows);
            }
            next[c] ^= keys[4 * number + c];
        }
        return next;
    }

    template <int First> [[nodiscard]] CIPHERBENCH_PORTABLE Block from_round(Block state) const {
        CIPHERBENCH_UNROLL
        for (int number = First; number <= F::rounds; ++number) {
            state = round(state, number);
        }
        return state;
    }

    CIPHERBENCH_PORTABLE Block operator()(const Block& in) const { return from_round<0>(in); }
};

template <class F, class Tables, class Keys>
CIPHERBENCH_PORTABLE Cipher<F, Tables, Keys> cipher(const Tables& tables, const Keys& keys) {
    return {tables, keys};
}

} // namespace cipherbench::aes::ttable
