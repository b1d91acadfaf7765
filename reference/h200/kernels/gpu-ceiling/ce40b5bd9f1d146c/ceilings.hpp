// What the ceilings' kernels and their host models agree on.
#pragma once

#include "kernels/aes/block.hpp"

namespace cipherbench::ceilings {

/// Each byte goes through the AES S-box this often.
inline constexpr int lookups_for_a_byte = 128;

/// Each block goes through `logic_step` this often.
inline constexpr int logic_steps = 1024;

/// Four gates, each of which can be undone, so that the result depends on every step.
CIPHERBENCH_PORTABLE void logic_step(aes::Block& w) {
    w[0] = logic<0x78>(w[0], w[1], w[2]); // a ^ (b & c)
    w[1] = logic<0xE1>(w[1], w[2], w[3]); // a ^ ~(b | c)
    w[2] = logic<0xD2>(w[2], w[3], w[0]); // a ^ (~b & c)
    w[3] = logic<0x96>(w[3], w[0], w[1]); // a ^ b ^ c
}

} // namespace cipherbench::ceilings
