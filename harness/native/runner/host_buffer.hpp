// Page-aligned host memory.
#pragma once

#include <cstdint>
#include <span>

namespace cipherbench::harness {

/// Its pages go to the next case when it is done: faulting gibibytes in again for every case
/// would take longer than measuring them.
class HostBuffer {
  public:
    explicit HostBuffer(std::uint64_t bytes);
    HostBuffer(const HostBuffer&) = delete;
    HostBuffer& operator=(const HostBuffer&) = delete;
    ~HostBuffer();

    [[nodiscard]] std::uint8_t* data() const { return pages_.data(); }
    [[nodiscard]] std::span<std::uint8_t> bytes() const { return pages_.first(bytes_); }

  private:
    std::span<std::uint8_t> pages_;
    std::uint64_t bytes_;
};

} // namespace cipherbench::harness
