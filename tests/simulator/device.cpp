// One small GPU.
#include "tests/simulator/simulator.hpp"

#include <climits>
#include <map>

namespace {

constexpr int multiprocessors = 3;
constexpr int cache_bytes = 1 << 16;

cudaError_t give(int* to, int value) {
    *to = value;
    return cudaSuccess;
}

} // namespace

cudaError_t cudaGetLastError() { return simulator::health(); }
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaSetDevice(int /*device*/) { return simulator::health(); }

const char* cudaGetErrorString(cudaError_t error) {
    switch (error) {
    case cudaErrorLaunchFailure:
        return simulator::fault;
    case cudaErrorMemoryAllocation:
        return "out of memory";
    case cudaErrorNotReady:
        return "the work has not been waited for";
    default:
        return "invalid argument";
    }
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
    *properties = {.name = "Simulator",
                   .uuid = {},
                   .major = 9,
                   .minor = 0,
                   .multiProcessorCount = multiprocessors,
                   .totalGlobalMem = simulator::memory_bytes,
                   .l2CacheSize = cache_bytes,
                   .sharedMemPerBlockOptin = simulator::most_shared_bytes};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*device*/) {
    static const std::map<cudaDeviceAttr, int> attributes = {
        {cudaDevAttrCanMapHostMemory, 1},
        {cudaDevAttrClockRate, 1'000'000},
        {cudaDevAttrGlobalMemoryBusWidth, 1024},
        {cudaDevAttrMemoryClockRate, 1'000'000},
        {cudaDevAttrL2CacheSize, cache_bytes},
        {cudaDevAttrMaxGridDimX, INT_MAX},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, simulator::most_shared_bytes},
        {cudaDevAttrMultiProcessorCount, multiprocessors}};
    return give(value, attributes.at(which));
}
