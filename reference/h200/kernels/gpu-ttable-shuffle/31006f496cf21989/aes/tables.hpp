// The constants of AES, derived at compile time from their definitions in FIPS 197.
#pragma once

#include "kernels/portable.hpp"

#include <array>

namespace cipherbench::aes {

/// Multiplication by x in GF(2^8), section 4.2.
template <class Cell> CIPHERBENCH_PORTABLE constexpr Cell xtime(Cell value) {
    return static_cast<Cell>(((value << 1) ^ ((value >> 7) * 0x1B)) & 0xFF);
}

constexpr Word multiply(Word a, Word b) {
    Word product = 0;
    for (; b != 0; b >>= 1U, a = xtime(a)) {
        product ^= (b & 1U) * a;
    }
    return product;
}

constexpr Word affine(Word b) {
    const Word spread = b ^ (b << 1U) ^ (b << 2U) ^ (b << 3U) ^ (b << 4U);
    return (spread ^ (spread >> 8U) ^ 0x63U) & 0xFFU;
}

template <class Cell> struct SBoxes {
    std::array<Cell, 256> forward;
    std::array<Cell, 256> inverse;
};

/// Section 5.1.1: the inverse in GF(2^8), then an affine map.
template <class Cell> constexpr SBoxes<Cell> make_sboxes() {
    // 3 generates the multiplicative group, and 0xF6 is its inverse.
    std::array<Word, 256> reciprocal{};
    for (Word up = 1, down = 1; reciprocal[up] == 0;
         up = multiply(up, 3), down = multiply(down, 0xF6)) {
        reciprocal[up] = down;
    }
    SBoxes<Cell> boxes{};
    for (Word x = 0; x < 256; ++x) {
        const Word y = affine(reciprocal[x]);
        boxes.forward[x] = static_cast<Cell>(y);
        boxes.inverse[y] = static_cast<Cell>(x);
    }
    return boxes;
}

inline constexpr auto sboxes = make_sboxes<std::uint8_t>();

using Table = std::array<Word, 256>;

/// SubBytes and MixColumns in one look-up for each row. Row 0 is a word's low byte, so that a
/// block in memory is four little-endian columns and needs no byte swaps.
struct TTables {
    std::array<Table, 4> mixed;
    Table substituted;
};

constexpr TTables make_ttables(bool inverse) {
    const Word factors = inverse ? 0x0B0D090EU : 0x03010102U;
    TTables tables{};
    for (Word x = 0; x < 256; ++x) {
        const Word s = inverse ? sboxes.inverse[x] : sboxes.forward[x];
        Word column = 0;
        for (int row = 0; row < 4; ++row) {
            column |= multiply(s, byte_of(factors, row)) << (8 * row);
        }
        for (int row = 0; row < 4; ++row) {
            tables.mixed[row][x] = rotate_bytes(column, row);
        }
        tables.substituted[x] = s;
    }
    return tables;
}

/// Indexed by whether the cipher is the inverse one.
using BothTTables = std::array<TTables, 2>;
inline constexpr BothTTables ttables = {make_ttables(false), make_ttables(true)};

} // namespace cipherbench::aes
