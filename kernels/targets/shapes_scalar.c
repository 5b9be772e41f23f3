#include "scalar.h"

#include "../shapes/functions.inl"
#include "../shapes/singles.inl"
