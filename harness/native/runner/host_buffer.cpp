#include "harness/native/runner/host_buffer.hpp"

#include "harness/native/runner/text.hpp"

#include <algorithm>
#include <sys/mman.h>

namespace cipherbench::harness {
namespace {

using Pages = std::span<std::uint8_t>;

/// Below this a mapping is cheap, and is not worth keeping.
constexpr std::uint64_t kept_from = 4U << 20U;

std::vector<Pages>& spares() {
    static std::vector<Pages> pages;
    return pages;
}

Pages map_pages(std::uint64_t bytes) {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        throw Unavailable("the host has no memory for a buffer of " + gibibytes(bytes));
    }
    madvise(memory, bytes, MADV_HUGEPAGE);
    return {static_cast<std::uint8_t*>(memory), bytes};
}

Pages take_pages(std::uint64_t bytes) {
    if (bytes < kept_from) {
        return map_pages(bytes);
    }
    auto& kept = spares();
    std::ranges::sort(kept, {}, &Pages::size);
    const auto fitting = std::ranges::lower_bound(kept, bytes, {}, &Pages::size);
    if (fitting != kept.end()) {
        const Pages pages = *fitting;
        kept.erase(fitting);
        return pages;
    }
    for (const Pages pages : kept) { // all too small, and the new buffer may need their room
        munmap(pages.data(), pages.size());
    }
    kept.clear();
    return map_pages(bytes);
}

} // namespace

HostBuffer::HostBuffer(std::uint64_t bytes)
    : pages_(take_pages(std::max<std::uint64_t>(bytes, 1))), bytes_(bytes) {}

HostBuffer::~HostBuffer() {
    if (pages_.size() < kept_from) {
        munmap(pages_.data(), pages_.size());
    } else {
        spares().push_back(pages_);
    }
}

} // namespace cipherbench::harness
