/* Tells CMake whether the avx512 target must be emulated. */
#include "../../kernels/targets/x86_cpu.h"

int main(void) { return carom_x86_level() != X86_AVX512; }
