/* Tells CMake whether the avx512 target must be emulated. */
#include "../../kernels/dispatch/x86_cpu.h"

int main(void) { return carom_x86_level() != X86_AVX512; }
