whatsit_test(manifold
  SOURCES eigenspace_test.cc pose_manifold_test.cc
  PRIVATE whatsit::manifold)
