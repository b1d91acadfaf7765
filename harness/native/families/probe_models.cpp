#include "harness/native/families/probe_models.hpp"

#include "kernels/aes/keys.hpp"
#include "kernels/ceilings.hpp"

#include <bit>
#include <cstring>

namespace cipherbench::harness {
namespace {

Word sub_word(Word word) {
    Word result = 0;
    for (int i = 0; i < 4; ++i) {
        result |= Word{aes::sboxes.forward[byte_of(word, i)]} << (8 * i);
    }
    return result;
}

/// The host model of the key-schedule probe, on words where the kernel works on bytes.
void last_round_key(const Bytes& key, std::uint8_t* block) {
    const std::size_t key_words = key.size() / 4;
    const std::size_t words = 4 * (key_words + 7);
    std::array<Word, 60> w{};
    std::array<Word, 4> added{};
    std::memcpy(w.data(), key.data(), key.size());
    std::memcpy(added.data(), block, sizeof added);
    for (std::size_t i = 0; i < added.size(); ++i) {
        w[i] ^= added[i];
    }
    Word rcon = 1;
    for (std::size_t i = key_words; i < words; ++i) {
        Word temp = w[i - 1];
        if (i % key_words == 0) {
            temp = sub_word(std::rotr(temp, 8)) ^ rcon;
            rcon = aes::multiply(rcon, 2);
        } else if (key_words > 6 && i % key_words == 4) {
            temp = sub_word(temp);
        }
        w[i] = w[i - key_words] ^ temp;
    }
    std::memcpy(block, &w[words - 4], sizeof added);
}

/// The host model of the unmixed probe, on bytes where the kernel works on words.
void add_unmixed_stream(const Request& request, Bytes counter, std::span<std::uint8_t> data) {
    const auto schedule = aes::byte_schedule(request);
    for (std::size_t at = 0; at < data.size(); at += 16) {
        aes::textbook::State<std::uint8_t> state{};
        std::ranges::copy(counter, state.begin());
        aes::textbook::add_round_key(state, schedule, 0);
        for (int round = 1; round <= aes::rounds_of(request); ++round) {
            aes::textbook::sub_bytes(state, aes::sboxes.forward);
            aes::textbook::shift_rows<1>(state);
            aes::textbook::add_round_key(state, schedule, round);
        }
        for (std::size_t i = at; i < std::min(at + 16, data.size()); ++i) {
            data[i] ^= state[i - at];
        }
        counter = counter_at(std::move(counter), 1);
    }
}

/// Where each of the first `Size` values stands after that many steps. So a ceiling's host model
/// takes one look-up where its kernel takes thousands of steps.
template <std::size_t Size, class Step>
std::array<std::uint8_t, Size> repeated(int steps, const Step& step) {
    std::array<std::uint8_t, Size> ends{};
    for (Word start = 0; start < Size; ++start) {
        Word value = start;
        for (int i = 0; i < steps; ++i) {
            value = step(value);
        }
        ends[start] = static_cast<std::uint8_t>(value);
    }
    return ends;
}

void follow_lookups(std::span<std::uint8_t> data) {
    static const auto ends =
        repeated<256>(ceilings::lookups_for_a_byte, [](Word x) { return aes::sboxes.forward[x]; });
    for (std::uint8_t& byte : data) {
        byte = ends[byte];
    }
}

/// Each bit position of a block's four words is a state of four bits, with a life of its own.
void follow_logic(std::span<std::uint8_t> data) {
    static const auto ends = repeated<16>(ceilings::logic_steps, [](Word x) {
        aes::Block bits = {x, x >> 1U, x >> 2U, x >> 3U};
        ceilings::logic_step(bits);
        return (bits[0] & 1U) | (bits[1] & 1U) << 1U | (bits[2] & 1U) << 2U | (bits[3] & 1U) << 3U;
    });
    for (std::uint64_t index = 0; index < data.size() / 16; ++index) {
        const aes::Block in = aes::load_block(data.data(), index);
        aes::Block out{};
        for (Word start = 0; start < ends.size(); ++start) {
            Word in_that_state = ~Word{0};
            for (unsigned word = 0; word < 4; ++word) {
                in_that_state &= (start >> word & 1U) != 0 ? in[word] : ~in[word];
            }
            for (unsigned word = 0; word < 4; ++word) {
                out[word] |= (ends[start] >> word & 1U) != 0 ? in_that_state : 0;
            }
        }
        aes::store_block(data.data(), index, out);
    }
}

} // namespace

bool apply_probe_model(const Request& request, std::uint64_t offset, std::span<std::uint8_t> data) {
    switch (request.mode) {
    case Mode::key_schedule:
        for (std::size_t at = 0; at < data.size(); at += 16) {
            last_round_key(request.key, &data[at]);
        }
        return true;
    case Mode::ctr_unmixed:
        add_unmixed_stream(request, counter_at(request.iv, offset / 16), data);
        return true;
    case Mode::lookups:
        follow_lookups(data);
        return true;
    case Mode::logic:
        follow_logic(data);
        return true;
    default:
        return request.mode == Mode::copy;
    }
}

} // namespace cipherbench::harness
