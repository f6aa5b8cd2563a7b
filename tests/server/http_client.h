#pragma once

#include <httplib.h>

// It brings in resolv.h, whose macro has the name of a parameter in Eigen.
#undef _res
