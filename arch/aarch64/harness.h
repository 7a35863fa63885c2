/* What a harness needs to know of AArch64. vector-flags.txt brings in the NEON types on demand. */
#pragma once

#define LATPUT_VECTOR_BYTES 16
