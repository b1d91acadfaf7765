// XTS of IEEE 1619 over any block cipher. A message is a run of sectors, numbered from the IV.
#pragma once

#include "kernels/aes/gf128.hpp"
#include "kernels/aes/paired.hpp"

namespace cipherbench::aes::xts {

/// A range as a kernel sees it.
struct Sectors {
    const std::uint8_t* in;
    std::uint8_t* out;
    std::uint64_t bytes;
    std::uint64_t each;
    Counter first;

    /// Little-endian, as the tweak key encrypts it.
    [[nodiscard]] CIPHERBENCH_PORTABLE Block number(std::uint64_t index) const {
        const Counter n = first.plus(index);
        return {static_cast<Word>(n.low), static_cast<Word>(n.low >> 32U),
                static_cast<Word>(n.high), static_cast<Word>(n.high >> 32U)};
    }
};

inline Sectors sectors_of(const Range& range, const Request& request) {
    const Counter first = counter_of({request.iv.rbegin(), request.iv.rend()});
    return {range.in, range.out, range.bytes, request.message_bytes,
            first.plus(range.offset / request.message_bytes)};
}

template <class Cipher>
CIPHERBENCH_PORTABLE Block tweaked(const Block& block, const Block& tweak, const Cipher& cipher) {
    return exclusive_or(cipher(exclusive_or(block, tweak)), tweak);
}

/// One sector of any length and alignment, on one thread. A last part of a block takes its
/// ciphertext from the block before, and the rest of that in its place (sections 5.3.2 and 5.4.2).
template <class F, class Cipher>
CIPHERBENCH_PORTABLE void sector_alone(const Sectors& sectors, std::uint64_t sector, Block tweak,
                                       const Cipher& cipher) {
    const std::uint8_t* in = sectors.in + sector * sectors.each;
    std::uint8_t* out = sectors.out + sector * sectors.each;
    const std::uint64_t bytes = lesser(sectors.each, sectors.bytes - sector * sectors.each);
    Block done{};
    for (std::uint64_t index = 0; index * block_bytes < bytes; ++index) {
        const std::uint64_t left = bytes - index * block_bytes;
        const int count = static_cast<int>(lesser(left, block_bytes));
        Block block = load_cells<std::uint8_t>(in, index, count);
        if (count < 16) {
            store_cells<std::uint8_t>(out, index, count, done);
            CIPHERBENCH_UNROLL
            for (int i = 0; i < 16; ++i) {
                block[i / 4] |= i >= count ? done[i / 4] & 0xFFU << (8 * (i % 4)) : 0;
            }
        }
        const Block next = gf128::shifted(tweak, 1);
        const bool exchanged = F::inverse && left > block_bytes && left < 2 * block_bytes;
        done = tweaked(block, exchanged ? next : tweak, cipher);
        store_cells<std::uint8_t>(out, count < 16 ? index - 1 : index, 16, done);
        tweak = exchanged ? tweak : next;
    }
}

/// A warp takes a run of sectors, each in turn, with its lanes on adjacent blocks: two for each lane
/// while the sector has them. Its lanes first encrypt the numbers of 32 sectors at once;
/// `from_lane(block, l)` is what lane l holds. Sectors that are not whole blocks go to single
/// threads.
template <class F, int Gated, class Cipher, class TweakCipher, class FromLane>
CIPHERBENCH_PORTABLE void process_share(const Sectors& sectors, const Place& place,
                                        const Cipher& cipher, const TweakCipher& tweak_cipher,
                                        const FromLane& from_lane) {
    constexpr Word lanes = 32;
    const auto lane = static_cast<Word>(place.thread % lanes);
    const auto blocks = static_cast<Word>(sectors.each / block_bytes);
    const std::uint64_t regular =
        sectors.each % block_bytes == 0 ? sectors.bytes / sectors.each : 0;
    const std::uint64_t run = divide_up(regular, place.threads / lanes);
    const std::uint64_t first = lesser(place.thread / lanes * run, regular);
    const std::uint64_t end = lesser(first + run, regular);
    Block tweaks{};
    for (std::uint64_t sector = first; sector < end; ++sector) {
        const auto turn = static_cast<Word>(sector - first) % lanes;
        if (turn == 0) {
            tweaks = tweak_cipher(sectors.number(sector + lane));
        }
        Block tweak = gf128::shifted(from_lane(tweaks, turn), lane);
        const std::uint8_t* in = sectors.in + sector * sectors.each;
        std::uint8_t* out = sectors.out + sector * sectors.each;
        Word at = lane;
        for (; at + lanes < blocks; at += 2 * lanes) {
            const Block later = gf128::shifted(tweak, lanes);
            const paired::Pair done = paired::from_round<F, 0, Gated>(
                {exclusive_or(load_block(in, at), tweak),
                 exclusive_or(load_block(in, std::uint64_t{at} + lanes), later)},
                cipher);
            store_block(out, at, exclusive_or(done[0], tweak));
            store_block(out, std::uint64_t{at} + lanes, exclusive_or(done[1], later));
            tweak = gf128::shifted(later, lanes);
        }
        if (at < blocks) {
            store_block(out, at, tweaked(load_block(in, at), tweak, cipher));
        }
    }
    for (std::uint64_t sector = regular + place.thread; sector * sectors.each < sectors.bytes;
         sector += place.threads) {
        sector_alone<F>(sectors, sector, tweak_cipher(sectors.number(sector)), cipher);
    }
}

} // namespace cipherbench::aes::xts
