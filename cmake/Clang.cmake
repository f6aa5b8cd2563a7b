# The toolchain of the sanitized builds: clang, for libFuzzer, on Debian's libraries, which GCC built.

set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
# Later versions name some templates otherwise than GCC does, and would not find Abseil's.
set(CMAKE_CXX_FLAGS_INIT -fclang-abi-compat=17)

# oneDNN runs on GCC's OpenMP, so that is the one to talk to. Its header has an attribute that clang
# cannot read.
execute_process(COMMAND g++ -print-file-name=
  OUTPUT_VARIABLE gcc_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
set(OpenMP_CXX_FLAGS "-idirafter${gcc_folder}include \"-D__malloc__(...)=\"" CACHE STRING "")
set(OpenMP_CXX_LIB_NAMES gomp CACHE STRING "")
set(OpenMP_gomp_LIBRARY ${gcc_folder}libgomp.so CACHE FILEPATH "")
