#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdint>

namespace whatsit {

// Runs a test on each vector instruction set that the machine has and the build was made for:
//
//   using Kernels = OnEveryVectorTarget;
//   WHATSIT_ON_EVERY_VECTOR_TARGET(Kernels);
class OnEveryVectorTarget : public testing::TestWithParam<int64_t> {
 protected:
  OnEveryVectorTarget() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~OnEveryVectorTarget() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace whatsit

#define WHATSIT_ON_EVERY_VECTOR_TARGET(suite)                                                      \
  INSTANTIATE_TEST_SUITE_P(Targets, suite, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), \
                           [](const auto& target) { return hwy::TargetName(target.param); })
