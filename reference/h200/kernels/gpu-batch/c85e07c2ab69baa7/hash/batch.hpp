// One thread's work on one message of a batch, which may have any length and start at any byte.
#pragma once

#include "kernels/hash/keccak_halves.hpp"
#include "kernels/hash/sha2.hpp"

namespace cipherbench::hash::batch {

template <int Words> struct alignas(4 * Words) Vector {
    std::array<Word, Words> words;
};

template <int Words> CIPHERBENCH_PORTABLE std::array<Word, Words> load(const std::uint8_t* from) {
#ifdef __CUDA_ARCH__
    const Vector<Words> vector = *reinterpret_cast<const Vector<Words>*>(from);
#else
    Vector<Words> vector;
    std::memcpy(&vector, from, sizeof vector);
#endif
    return vector.words;
}

/// A block from aligned words, shifted into place. After the message come its byte of padding and
/// zeros; nothing past its end is read.
template <int Words>
CIPHERBENCH_PORTABLE std::array<Word, Words> ragged_block(const Work& work, std::uint64_t start) {
    std::array<Word, Words> block{};
    if (start > work.bytes) {
        return block;
    }
    const auto skew = static_cast<Word>(reinterpret_cast<std::uintptr_t>(work.in + start) % 4);
    const std::uint8_t* from = work.in + start - skew;
    const auto there = static_cast<Word>(lesser(work.bytes - start + skew, 4 * Words + 4));
    Word last = work.padding;
    for (Word at = there; at % 4 != 0; --at) {
        last = last << 8U | from[at - 1];
    }
    const auto aligned = [&](Word i) {
        return i < there / 4 ? load<1>(from + 4 * i)[0] : (i == there / 4 ? last : 0);
    };
    Word low = aligned(0);
    CIPHERBENCH_UNROLL
    for (int i = 0; i < Words; ++i) {
        const Word high = aligned(i + 1);
        block[i] = pick_bytes(low, high, 0x3210 + 0x1111 * skew);
        low = high;
    }
    return block;
}

/// The same, in loads of `Wide` words where the block is whole and aligned for them.
template <int Words, int Wide>
CIPHERBENCH_PORTABLE std::array<Word, Words> padded_block(const Work& work, std::uint64_t start) {
    const bool aligned = reinterpret_cast<std::uintptr_t>(work.in) % sizeof(Vector<Wide>) == 0;
    if (!aligned || start + sizeof(Word) * Words > work.bytes) {
        return ragged_block<Words>(work, start);
    }
    std::array<Word, Words> block;
    CIPHERBENCH_UNROLL
    for (int i = 0; i < Words; i += Wide) {
        const auto part = load<Wide>(work.in + start + 4 * i);
        CIPHERBENCH_UNROLL
        for (int j = 0; j < Wide; ++j) {
            block[i + j] = part[j];
        }
    }
    return block;
}

template <class W, std::size_t Words>
CIPHERBENCH_PORTABLE W word_of(const std::array<Word, Words>& block, int index) {
    if constexpr (sizeof(W) == 8) {
        return W{block[2 * index + 1]} << 32U | block[2 * index];
    } else {
        return block[index];
    }
}

/// Every digest is whole 32-bit words, and so aligned for them.
template <class W> CIPHERBENCH_PORTABLE void write(const Work& work, unsigned index, W word) {
    CIPHERBENCH_UNROLL
    for (unsigned part = 0; part < sizeof(W); part += 4) {
        if (const unsigned at = index * sizeof(W) + part; at < work.digest_bytes) {
            *reinterpret_cast<Word*>(work.out + at) = static_cast<Word>(word >> (8 * part));
        }
    }
}

/// Adds by multiplying with a 1 that the compiler cannot see. That moves the additions to the
/// multiply-add pipe, and leaves the logic pipe to the rotations.
struct MultiplyAdd {
    Word one;

    template <class... W> CIPHERBENCH_PORTABLE Word operator()(Word total, W... terms) const {
        ((total = total * one + terms), ...);
        return total;
    }
};

/// Unlike the plain one, it makes no word of the schedule that is not used.
template <class W, class Add>
CIPHERBENCH_PORTABLE void compress(sha2::State<W>& state, std::array<W, 16> w,
                                   const sha2::Constants& k, const Add& add) {
    sha2::State<W> v = state;
    const auto sixteen = [&](int base, auto expand) {
        CIPHERBENCH_UNROLL
        for (int t = 0; t < 16; ++t) {
            if constexpr (expand) {
                w[t] = sha2::later_word(w, t, add);
            }
            v = sha2::round(v, sha2::high_part<W>(k.rounds[base + t]), w[t], add);
        }
    };
    sixteen(0, std::false_type{});
    if constexpr (sha2::wide<W>) { // written out, it would outgrow the instruction cache
        for (int base = 16; base < sha2::rounds<W>; base += 16) {
            sixteen(base, std::true_type{});
        }
    } else {
        sixteen(16, std::true_type{});
        sixteen(32, std::true_type{});
        sixteen(48, std::true_type{});
    }
    CIPHERBENCH_UNROLL
    for (int i = 0; i < 8; ++i) {
        state[i] = add(state[i], v[i]);
    }
}

template <class W, class Add>
CIPHERBENCH_PORTABLE void sha2_digest(const Work& work, const sha2::Constants& k, const Add& add) {
    constexpr std::uint64_t block_bytes = 16 * sizeof(W);
    const std::uint64_t padded = work.bytes + 1 + 2 * sizeof(W);
    sha2::State<W> state = sha2::first_state<W>(work, k);
    for (std::uint64_t start = 0; start < padded; start += block_bytes) {
        const auto block = padded_block<block_bytes / 4, 4>(work, start);
        std::array<W, 16> w;
        CIPHERBENCH_UNROLL
        for (int t = 0; t < 16; ++t) {
            w[t] = sha2::big_endian(word_of<W>(block, t));
        }
        if (start + block_bytes >= padded) {
            w[14] = static_cast<W>(work.bytes >> (8 * sizeof(W) - 3));
            w[15] = static_cast<W>(work.bytes << 3U);
        }
        compress(state, w, k, add);
    }
    CIPHERBENCH_UNROLL
    for (unsigned i = 0; i < 8; ++i) {
        write(work, i, sha2::big_endian(state[i]));
    }
}

template <int DigestBytes>
CIPHERBENCH_PORTABLE void keccak_digest(const Work& work, const keccak::RoundConstants& constants) {
    constexpr int rate = 200 - 2 * DigestBytes;
    keccak::State state{};
    for (std::uint64_t start = 0; start <= work.bytes; start += rate) {
        const auto block = padded_block<rate / 4, 2>(work, start);
        CIPHERBENCH_UNROLL
        for (int lane = 0; lane < rate / 8; ++lane) {
            state[lane] ^= word_of<keccak::Lane>(block, lane);
        }
        if (start + rate > work.bytes) {
            state[rate / 8 - 1] ^= keccak::Lane{1} << 63U;
        }
        keccak::permute_in_halves(state, constants);
    }
    CIPHERBENCH_UNROLL
    for (unsigned lane = 0; lane < divide_up(DigestBytes, 8); ++lane) {
        write(work, lane, state[lane]);
    }
}

} // namespace cipherbench::hash::batch
