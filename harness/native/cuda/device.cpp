// Finding and describing the GPU, and reading its clock through NVML.
#include "harness/native/cuda/gpu.hpp"
#include "harness/native/cuda/resources.hpp"
#include "harness/native/runner/text.hpp"

#include <dlfcn.h>

namespace cipherbench::harness {
namespace {

int selected = 0;

std::string version_text(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

cudaDeviceProp properties() {
    cudaDeviceProp found{};
    check(cudaGetDeviceProperties(&found, selected), "reading the device's properties");
    return found;
}

/// As NVML writes it. NVML ignores CUDA_VISIBLE_DEVICES, so its indices are of no use.
std::string uuid_of(const cudaDeviceProp& device) {
    std::string hex = to_hex({reinterpret_cast<const std::uint8_t*>(device.uuid.bytes), 16});
    for (const std::size_t at : {20, 16, 12, 8}) {
        hex.insert(at, "-");
    }
    return "GPU-" + hex;
}

/// NVML comes with the driver, not the toolkit, so it is looked up at run time.
class Nvml {
  public:
    Nvml() : library_(dlopen("libnvidia-ml.so.1", RTLD_NOW)) {
        if (!call("nvmlInit_v2") ||
            !call("nvmlDeviceGetHandleByUUID", uuid_of(properties()).c_str(), &device_)) {
            library_ = nullptr;
        }
    }

    [[nodiscard]] GpuState state() const {
        constexpr int multiprocessor_clock = 1; // NVML_CLOCK_SM
        GpuState state;
        unsigned clock = 0;
        unsigned long long reasons = 0;
        if (call("nvmlDeviceGetClockInfo", device_, multiprocessor_clock, &clock)) {
            state.clock_mhz = clock;
        }
        if (call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons)) {
            state.throttle_reasons = reasons;
        }
        return state;
    }

    [[nodiscard]] std::optional<std::uint64_t> millijoules() const {
        unsigned long long energy = 0;
        if (!call("nvmlDeviceGetTotalEnergyConsumption", device_, &energy)) {
            return std::nullopt;
        }
        return energy;
    }

  private:
    template <class... Arguments> bool call(const char* name, Arguments... arguments) const {
        void* function = library_ != nullptr ? dlsym(library_, name) : nullptr;
        return function != nullptr &&
               reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
    }

    void* library_;
    void* device_ = nullptr;
};

const Nvml& nvml() {
    static const Nvml opened;
    return opened;
}

} // namespace

void select_gpu(int device) { selected = device; }

Refusal why_no_gpu() {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) {
        return "no GPU: no NVIDIA driver was found";
    }
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver) {
        return "no GPU: the driver supports CUDA " + version_text(driver) +
               ", and the toolkit is " + version_text(CUDART_VERSION);
    }
    if (status != cudaSuccess) {
        return std::string("no GPU: ") + cudaGetErrorString(status);
    }
    if (selected >= count) {
        return "no GPU: there is no device " + std::to_string(selected) + " among the " +
               std::to_string(count) + " that CUDA shows";
    }
    return std::nullopt;
}

void open_gpu() {
    static const Refusal refusal = why_no_gpu();
    if (refusal) {
        throw Declined(*refusal);
    }
    check(cudaSetDevice(selected), "opening the GPU");
    check(cudaFree(nullptr), "creating the context");
}

void wait_for_gpu() { check(cudaDeviceSynchronize(), "waiting for the GPU"); }

GpuFacts read_gpu_facts() {
    const cudaDeviceProp device = properties();
    int driver = 0;
    int clock_khz = 0;
    cudaDriverGetVersion(&driver);
    cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, selected);
    int memory_khz = 0;
    int bus_bits = 0;
    cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, selected);
    cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, selected);
    const std::uint64_t transfers_per_s = std::uint64_t{2000} * memory_khz; // two in each clock
    const std::string capability =
        std::to_string(device.major) + "." + std::to_string(device.minor);
    return {.names = {{"name", device.name},
                      {"uuid", uuid_of(device)},
                      {"compute_capability", capability},
                      {"driver_cuda", version_text(driver)}},
            .counts = {{"multiprocessors", device.multiProcessorCount},
                       {"clock_mhz", clock_khz / 1000},
                       {"memory_bytes", device.totalGlobalMem},
                       {"memory_bytes_per_s", transfers_per_s * bus_bits / 8},
                       {"l2_bytes", device.l2CacheSize},
                       {"shared_memory_per_block", device.sharedMemPerBlockOptin}}};
}

GpuState read_gpu_state() { return nvml().state(); }

std::optional<std::uint64_t> read_gpu_millijoules() { return nvml().millijoules(); }

void require_gpu_memory(std::uint64_t bytes) {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "reading the free memory");
    if (bytes > free) {
        throw Unavailable("the size needs " + gibibytes(bytes) + " of GPU memory, and " +
                          gibibytes(free) + " are free");
    }
}

} // namespace cipherbench::harness
