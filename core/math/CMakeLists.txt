whatsit_library(math
  SOURCES decompositions.cc kernels.cc logistic.cc products.cc quantised_matrix.cc
  PUBLIC whatsit::base Eigen3::Eigen
  PRIVATE hwy::hwy system::dnnl OpenMP::OpenMP_CXX)
# Eigen would otherwise start OpenMP threads of its own.
target_compile_definitions(whatsit_math PUBLIC EIGEN_DONT_PARALLELIZE)
