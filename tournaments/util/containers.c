#define STB_DS_IMPLEMENTATION
#include "tournaments/util/containers.h"
