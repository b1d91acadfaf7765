// The host side that GPU AES variants share: one kernel, which takes a range and its keys.
#pragma once

#include "kernels/gpu/grid.cuh"
#include "kernels/gpu/launcher.hpp"

namespace cipherbench::gpu {

/// The keys travel as a kernel argument, which the GPU keeps in constant memory.
template <class Keys> class AesVariant : public Variant {
  public:
    using Kernel = typename Launcher<aes::Work, Keys>::Kernel;

    AesVariant(const Request& request, const Kernel& kernel, const Keys& keys)
        : launcher_(kernel, request.tuning), counter_(aes::first_counter(request)), keys_(keys) {}

    void enqueue(const Range& range) override { launch(range, keys_); }

    [[nodiscard]] Resolved resolved() const override { return launcher_.resolved(); }

  protected:
    void launch(const Range& range, const Keys& keys) {
        const aes::Work work = aes::work_of(range, counter_, launcher_.granularity());
        launcher_.launch(work.blocks(), range.stream, work, keys);
    }

  private:
    Launcher<aes::Work, Keys> launcher_;
    aes::Counter counter_;
    Keys keys_;
};

/// Keys as a kernel receives them: by value, or through a pointer to a copy in global memory.
template <class Keys> struct KeyArgument {
    Keys value;
    const Keys* copy;
};

/// A variant that honours the `key_passing` axis.
template <class Keys> class KeyPassingVariant : public AesVariant<KeyArgument<Keys>> {
  public:
    using Base = AesVariant<KeyArgument<Keys>>;

    KeyPassingVariant(const Request& request, const typename Base::Kernel& kernel, const Keys& keys)
        : Base(request, kernel, {keys, nullptr}), keys_(keys),
          copies_(request.tuning.copy_key ? allocate(request.lanes * sizeof(Keys)) : nullptr) {}

    void enqueue(const Range& range) override {
        if (!copies_) {
            Base::enqueue(range);
            return;
        }
        Keys* copy = reinterpret_cast<Keys*>(copies_.get()) + range.lane;
        check(cudaMemcpyAsync(copy, &keys_, sizeof(Keys), cudaMemcpyHostToDevice,
                              static_cast<cudaStream_t>(range.stream)),
              "uploading the key");
        this->launch(range, {{}, copy});
    }

  private:
    Keys keys_;
    DeviceMemory copies_;
};

} // namespace cipherbench::gpu
