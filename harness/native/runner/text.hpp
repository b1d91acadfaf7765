// Bytes as hex, and quantities as people read them.
#pragma once

#include "kernels/variant.hpp"

#include <array>
#include <cstdio>
#include <span>

namespace cipherbench::harness {

inline Bytes from_hex(const std::string& hex) {
    Bytes bytes;
    for (std::size_t at = 0; at + 1 < hex.size(); at += 2) {
        bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(at, 2), nullptr, 16)));
    }
    return bytes;
}

inline std::string to_hex(std::span<const std::uint8_t> bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    for (const std::uint8_t byte : bytes) {
        hex += digits[byte >> 4U];
        hex += digits[byte & 15U];
    }
    return hex;
}

inline std::string one_decimal(double value) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%.1f", value);
    return text.data();
}

inline std::string gibibytes(std::uint64_t bytes) {
    return one_decimal(static_cast<double>(bytes) / (1U << 30U)) + " GiB";
}

} // namespace cipherbench::harness
