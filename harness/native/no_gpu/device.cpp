// The GPU side of a build with no nvcc: every request is declined.
#include "harness/native/cuda/gpu.hpp"

#include <nlohmann/json.hpp>

namespace cipherbench::harness {
namespace {

constexpr const char* cause = "no GPU: the build has no CUDA compiler (nvcc)";

} // namespace

void select_gpu(int /*device*/) {}
void open_gpu() { throw Declined(cause); }
nlohmann::json describe_gpu() { return {{"unavailable", cause}}; }
GpuState read_gpu_state() { return {}; }
std::optional<std::uint64_t> read_gpu_millijoules() { return std::nullopt; }
std::unique_ptr<Mailbox> make_gpu_mailbox() { throw Declined(cause); }
std::unique_ptr<Transfer> make_gpu_transfer(const TransferPlan& /*plan*/) { throw Declined(cause); }
std::unique_ptr<Path> make_resident_path(const PathPlan& /*plan*/) { throw Declined(cause); }

} // namespace cipherbench::harness
