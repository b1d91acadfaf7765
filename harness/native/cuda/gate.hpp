// Holds a stream back until the host has queued all of a sample, so that the events around the
// kernels do not include the host's time to launch them.
#pragma once

#include "harness/native/cuda/resources.hpp"

namespace cipherbench::harness {

class Gate {
  public:
    /// The stream must be idle.
    void close(const Stream& stream);
    void open();

  private:
    [[nodiscard]] volatile int* flag() const { return reinterpret_cast<int*>(memory_.get()); }

    PinnedMemory memory_ = allocate_pinned(sizeof(int));
};

} // namespace cipherbench::harness
