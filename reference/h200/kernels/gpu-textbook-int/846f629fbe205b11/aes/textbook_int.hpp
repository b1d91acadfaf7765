// One thread's work in the textbook form that holds a byte in each int and expands its own key.
#pragma once

#include "kernels/aes/modes.hpp"
#include "kernels/aes/textbook.hpp"

#include <algorithm>

namespace cipherbench::aes::textbook_int {

using Tables = textbook::IntTables;
using Cell = Tables::Cell;
using Key = std::array<std::uint8_t, 32>;

inline Key key_of(const Request& request) {
    Key key{};
    std::copy(request.key.begin(), request.key.end(), key.begin());
    return key;
}

template <class F>
CIPHERBENCH_PORTABLE void cipher_share(const Work& work, const Place& place, const Key& key,
                                       const Tables& tables) {
    textbook::Schedule<Cell> schedule;
    textbook::key_expansion(key.data(), F::rounds, tables.boxes.forward, schedule);
    process_share<F, Cell>(work, place, textbook::Cipher<F, Tables>{tables, schedule});
}

/// The key-schedule probe: a block is added to the start of the key, and becomes the last round
/// key of that key's schedule. So every block costs one expansion, and none can be optimised away.
template <int Rounds> struct LastRoundKey {
    const Key& key;
    const Tables& tables;

    CIPHERBENCH_PORTABLE Block operator()(const Block& in) const {
        Key mixed = key;
        for (int i = 0; i < 16; ++i) {
            mixed[i] ^= byte_of(in[i / 4], i % 4);
        }
        textbook::Schedule<Cell> schedule;
        textbook::key_expansion(mixed.data(), Rounds, tables.boxes.forward, schedule);
        Block out{};
        for (int i = 0; i < 16; ++i) {
            out[i / 4] |= static_cast<Word>(schedule[16 * Rounds + i]) << (8 * (i % 4));
        }
        return out;
    }
};

template <int Rounds>
CIPHERBENCH_PORTABLE void probe_share(const Work& work, const Place& place, const Key& key,
                                      const Tables& tables) {
    process_share<Form<Operation::ecb_encrypt, Rounds>, Cell>(work, place,
                                                              LastRoundKey<Rounds>{key, tables});
}

} // namespace cipherbench::aes::textbook_int
