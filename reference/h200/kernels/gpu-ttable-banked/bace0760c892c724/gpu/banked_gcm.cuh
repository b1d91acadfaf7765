// GCM on the banked tables: CTR and GHASH in one pass over the data, and then the tag.
//
// GHASH's table takes 64 KiB of shared memory beside the T-tables. Where there is no room for it
// and one of those, it stays in global memory.
#pragma once

#include "kernels/aes/gcm.hpp"
#include "kernels/gpu/banked.cuh"
#include "kernels/gpu/streams.hpp"

namespace cipherbench::gpu::banked {

struct Hashing {
    const aes::ghash::Tables* tables;
    Word* sum; ///< Four words, to which every block of every range adds.
    Word exponent;
    Word encrypting;
};

/// The block's tables are done with by now, and lend their first words.
__device__ inline void add_together(Word* sum, const aes::Block& mine) {
    auto* ours = reinterpret_cast<Word*>(dynamic_shared_memory());
    __syncthreads();
    for (unsigned i = threadIdx.x; i < 4; i += blockDim.x) {
        ours[i] = 0;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        atomicXor(&ours[i], mine[i]);
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < 4; i += blockDim.x) {
        atomicXor(&sum[i], ours[i]);
    }
}

template <class F, int Count, bool Shared>
__global__ void __launch_bounds__(threads, 1)
    ttable_banked_gcm(aes::Work work, Hashing hashing,
                      const __grid_constant__ aes::paired::Keys keys) {
    const auto* step = reinterpret_cast<const std::uint8_t*>(&hashing.tables->step);
    if constexpr (Shared) {
        std::uint8_t* copy = dynamic_shared_memory() + Count * aes::banked::table_bytes;
        for (Word i = threadIdx.x; i < sizeof(aes::ghash::Step) / 16; i += blockDim.x) {
            aes::store_block(copy, i, aes::load_block(step, i));
        }
        step = copy;
    }
    const auto tables = fill_tables<F, Count>();
    aes::ghash::Sum<Shared> hash{step, hashing.tables->powers, hashing.exponent, threadIdx.x,
                                 hashing.encrypting};
    aes::banked::ctr_share<F, gated_rounds(Count)>(
        work, place_in_grid(), aes::ttable::cipher<F>(tables, keys), uniform_table, hash);
    add_together(hashing.sum, hash.total);
}

struct Sealing {
    Word* sum;
    std::uint8_t* out;
    aes::Block addend;
    aes::Block expected;
    int tag_bytes;
    bool encrypting;
};

/// One thread. It leaves the sum at zero for the next message.
static __global__ void gcm_tag(Sealing sealing) {
    aes::Block sum;
    for (int i = 0; i < 4; ++i) {
        sum[i] = sealing.sum[i];
        sealing.sum[i] = 0;
    }
    const aes::Block tag = aes::exclusive_or(aes::gf128::reflected(sum), sealing.addend);
    if (sealing.encrypting) {
        aes::store_cells<std::uint8_t>(sealing.out, 0, sealing.tag_bytes, tag);
        return;
    }
    Word difference = 0;
#pragma unroll
    for (int i = 0; i < 16; ++i) {
        difference |=
            i < sealing.tag_bytes ? byte_of(tag[i / 4] ^ sealing.expected[i / 4], i % 4) : 0;
    }
    *sealing.out = difference == 0 ? 1 : 0;
}

class Gcm final : public Variant {
  public:
    explicit Gcm(const Request& request)
        : setup_(request),
          hashes_in_shared_(shared_room(request) >= step_bytes + aes::banked::table_bytes),
          looked_up_rounds_(aes::rounds_of(request) - 2 -
                            gated_rounds(tables_for(request, hashes_in_shared_ ? step_bytes : 0))),
          launcher_(kernel_for(request), request.tuning),
          tables_(upload(setup_.tables.get(), sizeof(aes::ghash::Tables))),
          sum_(upload(aes::Block{}.data(), sizeof(aes::Block))) {
        const auto tag_bytes = static_cast<int>(request.tag.size());
        sealing_ = {.sum = reinterpret_cast<Word*>(sum_.get()),
                    .out = nullptr,
                    .addend = setup_.addend,
                    .expected = aes::load_cells<std::uint8_t>(request.tag.data(), 0, tag_bytes),
                    .tag_bytes = tag_bytes,
                    .encrypting = request.direction == Direction::encrypt};
    }

    /// The kernel's counter carries through all 128 bits, so a range is cut where GCM's wraps.
    void enqueue(const Range& range) override {
        for (std::uint64_t at = 0; at < range.bytes;) {
            const std::uint64_t block = (range.offset + at) / aes::block_bytes;
            const aes::Counter counter = setup_.counter(block);
            const std::uint64_t to_wrap = std::uint64_t{~static_cast<Word>(counter.low)} + 1;
            const aes::Work work{range.in + at, range.out + at,
                                 lesser(range.bytes - at, to_wrap * aes::block_bytes), counter, 1};
            const Hashing hashing{reinterpret_cast<const aes::ghash::Tables*>(tables_.get()),
                                  sealing_.sum, setup_.exponent - static_cast<Word>(block),
                                  sealing_.encrypting ? ~Word{0} : 0};
            launcher_.launch(work.blocks(), range.stream, work, hashing, setup_.keys);
            at += work.bytes;
        }
    }

    void finish(const Ending& ending) override {
        sealing_.out = ending.out;
        tag_launcher_.launch(1, ending.stream, sealing_);
    }

    [[nodiscard]] Resolved resolved() const override {
        return with_lookups(launcher_.resolved(),
                            16 * looked_up_rounds_ + (hashes_in_shared_ ? 64 : 0));
    }

  private:
    using Launch = Launcher<aes::Work, Hashing, aes::paired::Keys>;
    static constexpr std::uint64_t step_bytes = sizeof(aes::ghash::Step);

    [[nodiscard]] Launch::Kernel kernel_for(const Request& request) const {
        return aes::with_rounds<aes::Operation::ctr>(request, [&]<class F>(F) {
            if (hashes_in_shared_) {
                return fitting(request,
                               std::array{ttable_banked_gcm<F, 1, true>,
                                          ttable_banked_gcm<F, 2, true>,
                                          ttable_banked_gcm<F, 4, true>},
                               step_bytes);
            }
            const auto two = ttable_banked_gcm<F, 2, false>; // and four never fit here
            return fitting(request, std::array{ttable_banked_gcm<F, 1, false>, two, two});
        });
    }

    aes::gcm::Setup setup_;
    bool hashes_in_shared_;
    int looked_up_rounds_;
    Launch launcher_;
    Launcher<Sealing> tag_launcher_{{gcm_tag, 1}, {}};
    DeviceMemory tables_;
    DeviceMemory sum_;
    Sealing sealing_{};
};

} // namespace cipherbench::gpu::banked
