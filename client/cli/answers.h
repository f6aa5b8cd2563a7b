#pragma once

#include "core/report/outcome.h"
#include "whatsit/v1/recognition.pb.h"

namespace whatsit::cli {

cv::Rect ToRect(const v1::Box& box);

Answer ToAnswer(const v1::RecognizedObject& object);

}  // namespace whatsit::cli
