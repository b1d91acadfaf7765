#include "harness/native/runner/adopt.hpp"

namespace cipherbench::harness {
namespace {

Refusal never(const Request& /*request*/) { return std::nullopt; }

std::unique_ptr<Variant> unregistered(const Request& /*request*/) {
    throw std::invalid_argument("the file must call register_variant with the name in its opening "
                                "comment, and with Device::cpu in a .cpp or Device::gpu in a .cu");
}

} // namespace

bool adopt(const std::map<std::string, Registered>& own, const char* declared, const char* name,
           Device device) {
    const auto found = own.find(declared);
    const bool fits = found != own.end() && found->second.device == device;
    return registry()
        .emplace(name, fits ? found->second : Registered{device, never, unregistered})
        .second;
}

} // namespace cipherbench::harness
