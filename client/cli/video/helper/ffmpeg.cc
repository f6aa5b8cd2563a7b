#include "client/cli/video/helper/ffmpeg.h"

#include <array>

namespace whatsit::cli::av {

std::string ErrorText(int error) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(error, text.data(), text.size());
  return text.data();
}

}  // namespace whatsit::cli::av
