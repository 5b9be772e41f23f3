#include "scalar.h"

#include "../world/functions.inl"
