// How a study's own kernel joins the harness. Every symbol of such a build is made local, so that
// several builds of one file can be linked together, and its registry is therefore its own.
#pragma once

#include "kernels/variant.hpp"

namespace cipherbench::harness {

/// Enters the variant that `own` holds as `declared` in the harness's registry, as `name`.
bool adopt(const std::map<std::string, Registered>& own, const char* declared, const char* name,
           Device device);

} // namespace cipherbench::harness
