#include "../pairs/hash.h"

#include "scalar.h"

#include "../pairs/functions.inl"
