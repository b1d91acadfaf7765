// The right answers of what is no cipher: parts of AES, and the ceilings.
#pragma once

#include "harness/native/families/reference.hpp"

namespace cipherbench::harness {

/// As `apply_reference`. Returns false, and leaves `data` alone, if the request is for a cipher.
bool apply_probe_model(const Request& request, std::uint64_t offset, std::span<std::uint8_t> data);

} // namespace cipherbench::harness
