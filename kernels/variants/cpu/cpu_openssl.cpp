// ---
// name: cpu-openssl
// description: OpenSSL's EVP interface, which uses the processor's AES and SHA instructions.
// algorithms: [aes-*-ecb, aes-*-ctr, aes-*-cbc, aes-*-xts, aes-*-gcm, sha-*, keccak-*, sha3-*]
// axes: [threads, message_size]
// planning_gb_per_s: 3
// ---
#include "kernels/aes/xts.hpp"
#include "kernels/evp.hpp"
#include "kernels/hash/extents.hpp"

namespace cipherbench {
namespace {

template <class Context> std::vector<Context> for_each_lane(const Request& request) {
    std::vector<Context> lanes;
    lanes.reserve(request.lanes);
    for (unsigned lane = 0; lane < request.lanes; ++lane) {
        lanes.emplace_back(request);
    }
    return lanes;
}

const std::uint8_t* bytes_of(const aes::Block& block) {
    return reinterpret_cast<const std::uint8_t*>(block.data());
}

class Hash final : public Variant {
  public:
    explicit Hash(const Request& request)
        : request_(request), lanes_(for_each_lane<EvpDigest>(request)) {}

    void enqueue(const Range& range) override {
        EvpDigest& digest = lanes_[range.lane];
        const hash::Extents extents = hash::extents_of(request_);
        for (std::uint64_t index = 0, count = extents.count(range.bytes); index < count; ++index) {
            const auto [start, bytes] = extents.message(index, range.bytes);
            digest.start();
            digest.update(range.in + start, bytes);
            digest.finish(range.out + index * request_.digest_bytes);
        }
    }

    [[nodiscard]] std::uint64_t split_bytes() const override { return aligned_messages(request_); }

  private:
    Request request_;
    std::vector<EvpDigest> lanes_;
};

/// ECB, CTR and CBC.
class Cipher final : public Variant {
  public:
    explicit Cipher(const Request& request)
        : mode_(request.mode), counter_(aes::first_counter(request)),
          lanes_(for_each_lane<EvpCipher>(request)) {}

    void enqueue(const Range& range) override {
        EvpCipher& cipher = lanes_[range.lane];
        if (mode_ == Mode::ctr) {
            cipher.restart(bytes_of(aes::work_of(range, counter_).counter.block()));
        } else if (mode_ == Mode::cbc) {
            cipher.restart(range.previous.data());
        }
        cipher.update(range.in, range.out, range.bytes);
    }

  private:
    Mode mode_;
    aes::Counter counter_;
    std::vector<EvpCipher> lanes_;
};

class Xts final : public Variant {
  public:
    explicit Xts(const Request& request)
        : request_(request), lanes_(for_each_lane<EvpCipher>(request)) {}

    void enqueue(const Range& range) override {
        EvpCipher& cipher = lanes_[range.lane];
        const aes::xts::Sectors sectors = aes::xts::sectors_of(range, request_);
        for (std::uint64_t index = 0, at = 0; at < range.bytes; ++index, at += sectors.each) {
            cipher.restart(bytes_of(sectors.number(index)));
            cipher.update(range.in + at, range.out + at, lesser(sectors.each, range.bytes - at));
        }
    }

    [[nodiscard]] std::uint64_t split_bytes() const override { return aligned_messages(request_); }

  private:
    Request request_;
    std::vector<EvpCipher> lanes_;
};

class Gcm final : public Variant {
  public:
    explicit Gcm(const Request& request) : request_(request), cipher_(request) {}

    void enqueue(const Range& range) override {
        cipher_.restart(request_.iv.data());
        cipher_.associate(request_.associated_data);
        cipher_.update(range.in, range.out, range.bytes);
    }

    void finish(const Ending& ending) override {
        if (request_.direction == Direction::encrypt) {
            cipher_.make_tag(ending.out, request_.tag.size());
        } else {
            *ending.out = cipher_.accepts(request_.tag) ? 1 : 0;
        }
    }

    [[nodiscard]] std::uint64_t split_bytes() const override { return 0; }

  private:
    Request request_;
    EvpCipher cipher_;
};

Refusal decline(const Request& request) {
    return unless_mode(request, {Mode::ecb, Mode::ctr, Mode::cbc, Mode::xts, Mode::gcm, Mode::sha2,
                                 Mode::keccak, Mode::sha3});
}

std::unique_ptr<Variant> prepare(const Request& request) {
    if (request.digest_bytes != 0) {
        return std::make_unique<Hash>(request);
    }
    if (request.mode == Mode::xts) {
        return std::make_unique<Xts>(request);
    }
    if (request.mode == Mode::gcm) {
        return std::make_unique<Gcm>(request);
    }
    return std::make_unique<Cipher>(request);
}

const bool registered = register_factory("cpu-openssl", {Device::cpu, decline, prepare});

} // namespace
} // namespace cipherbench
