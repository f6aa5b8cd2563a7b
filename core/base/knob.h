#pragma once
#include <cstdlib>
#include <string>
inline float Knob(const char* n, float d) { const char* v = std::getenv((std::string("K_") + n).c_str()); return v ? std::atof(v) : d; }
