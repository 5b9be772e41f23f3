#include "scalar.h"

#include "../broadphase/functions.inl"
