#include "scalar.h"

#include "../batch/functions.inl"
