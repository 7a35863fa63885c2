/* What generated C needs to know of AArch64. vector-types.txt brings in the NEON types. */

typedef long double latput_binary128;

#define LATPUT_VECTOR_BYTES 16
