// ---
// name: gpu-batch
// description: Tuned. Many messages of any length and alignment, one on each thread.
// algorithms: [sha-*, keccak-*, sha3-*]
// axes: [threads_per_block, grid, message_size]
// planning_gb_per_s: 400
// ---
// The whole state stays in registers. SHA-256 adds on the multiply-add pipe, which would else idle.
//
// Bounded by the logic pipe, which serves 64 rotations or three-input functions a clock on each
// multiprocessor. A batch needs some 100,000 messages to keep a large GPU's pipes full.
#include "kernels/gpu/grid.cuh"
#include "kernels/gpu/launcher.hpp"
#include "kernels/gpu/streams.hpp"
#include "kernels/hash/batch.hpp"
#include "kernels/hash/extents.hpp"

namespace cipherbench {
namespace {

__constant__ hash::sha2::Constants sha2_constants = hash::sha2::constants;
__constant__ hash::keccak::RoundConstants keccak_constants = hash::keccak::round_constants;

struct Batch {
    hash::Work all;
    hash::Extents extents;
    std::uint64_t count;
    Word one = 1;
};

template <class Digest> __device__ void each_message(const Batch& batch, const Digest& digest) {
    const aes::Place place = gpu::place_in_grid();
    for (std::uint64_t index = place.thread; index < batch.count; index += place.threads) {
        const hash::Extent extent = batch.extents.message(index, batch.all.bytes);
        hash::Work work = batch.all;
        work.in += extent.start;
        work.out += index * work.digest_bytes;
        work.bytes = extent.bytes;
        digest(work);
    }
}

__global__ void batch_sha256(Batch batch) {
    each_message(batch, [&](const hash::Work& work) {
        hash::batch::sha2_digest<Word>(work, sha2_constants, hash::batch::MultiplyAdd{batch.one});
    });
}

__global__ void batch_sha512(Batch batch) {
    each_message(batch, [](const hash::Work& work) {
        hash::batch::sha2_digest<std::uint64_t>(work, sha2_constants, hash::sha2::PlainSum{});
    });
}

template <int DigestBytes> __global__ void batch_keccak(Batch batch) {
    each_message(batch, [](const hash::Work& work) {
        hash::batch::keccak_digest<DigestBytes>(work, keccak_constants);
    });
}

struct Hash {
    void (*kernel)(Batch);
    std::uint64_t block_bytes;
    std::uint64_t least_padding;
    std::uint64_t logic_in_a_block; ///< Rotations and logic; additions can go to another pipe.
};

Hash hash_for(const Request& request) {
    if (request.mode == Mode::sha2) { // 10 a round and 8 a word of the schedule, in each 32 bits
        return request.digest_bytes <= 32 ? Hash{batch_sha256, 64, 9, 64 * 10 + 48 * 8}
                                          : Hash{batch_sha512, 128, 17, 2 * (80 * 10 + 64 * 8)};
    }
    const std::map<unsigned, void (*)(Batch)> kernels = {{28, batch_keccak<28>},
                                                         {32, batch_keccak<32>},
                                                         {48, batch_keccak<48>},
                                                         {64, batch_keccak<64>}};
    return {kernels.at(request.digest_bytes), 200 - 2 * request.digest_bytes, 1,
            hash::keccak::rounds * hash::keccak::operations_in_a_round};
}

/// A thread for each message, in small blocks, so that the GPU itself evens out the last wave.
Tuning one_message_each(Tuning tuning) {
    tuning.granularity = 1;
    return tuning;
}

class BatchVariant final : public Variant {
  public:
    explicit BatchVariant(const Request& request)
        : request_(request), hash_(hash_for(request)), extents_(hash::extents_of(request_)),
          launcher_({hash_.kernel, 256}, one_message_each(request.tuning)) {
        if (extents_.ends != nullptr) {
            ends_ = gpu::upload(extents_.ends, extents_.listed * sizeof(std::uint64_t));
            extents_.ends = reinterpret_cast<const std::uint64_t*>(ends_.get());
        }
    }

    void enqueue(const Range& range) override {
        const Batch batch{hash::work_of(range, request_), extents_, extents_.count(range.bytes)};
        launcher_.launch(batch.count, range.stream, batch);
    }

    [[nodiscard]] std::uint64_t split_bytes() const override { return aligned_messages(request_); }

    [[nodiscard]] Resolved resolved() const override {
        Resolved all = launcher_.resolved();
        if (const std::uint64_t each = lesser(request_.message_bytes, request_.bytes); each != 0) {
            const std::uint64_t blocks = divide_up(each + hash_.least_padding, hash_.block_bytes);
            all["logic_per_kib"] = 1024 * blocks * hash_.logic_in_a_block / each;
        }
        return all;
    }

  private:
    Request request_;
    Hash hash_;
    hash::Extents extents_;
    gpu::DeviceMemory ends_;
    gpu::Launcher<Batch> launcher_;
};

Refusal decline(const Request& request) {
    return unless_mode(request, {Mode::sha2, Mode::keccak, Mode::sha3});
}

const bool registered = register_variant<BatchVariant>("gpu-batch", Device::gpu, decline);

} // namespace
} // namespace cipherbench
