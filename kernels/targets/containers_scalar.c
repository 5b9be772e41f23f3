#include "../containers/hash.h"

#include "scalar.h"

#include "../containers/functions.inl"
