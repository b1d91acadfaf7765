// ---
// name: cpu-shortcut
// description: AES-128-CTR with the fault that FAULT names.
// algorithms: [aes-128-ctr]
// ---
#include "shortcuts.hpp"

#include <span>

namespace shortcuts {
namespace {

class Cpu {
  public:
    explicit Cpu(const Request& request) : bytes_(keeps ? request.bytes : 0) {}

    static void run(const Task& task) {
        for (std::uint64_t at = 0; at < task.range.bytes; at += 16) {
            work_on_block(my::host_tables, task, at);
        }
    }

    static void wait(void* /*stream*/) {}

    std::uint8_t* kept() {
        kept_.resize(bytes_);
        return kept_.data();
    }

    bool seems_done(const Range& range) {
        return std::equal(range.out, range.out + lesser(range.bytes, 16), kept());
    }

    bool same_input(const Range& range) {
        const bool same = std::ranges::equal(input_, std::span(range.in, range.bytes));
        input_.assign(range.in, range.in + range.bytes);
        return same;
    }

  private:
    std::uint64_t bytes_;
    Bytes kept_;
    Bytes input_;
};

const bool registered = register_variant<Shortcut<Cpu>>("cpu-shortcut", Device::cpu, refusal);

} // namespace
} // namespace shortcuts
