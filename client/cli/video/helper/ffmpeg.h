#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <string>
#include <type_traits>

// FFmpeg's objects, owned.

namespace whatsit::cli::av {

template <auto Free>
struct FreeByAddress {
  template <typename Object>
  void operator()(Object* object) const {
    Free(&object);
  }
};

using Input = std::unique_ptr<AVFormatContext, FreeByAddress<avformat_close_input>>;
using Codec = std::unique_ptr<AVCodecContext, FreeByAddress<avcodec_free_context>>;
using Packet = std::unique_ptr<AVPacket, FreeByAddress<av_packet_free>>;
using Picture = std::unique_ptr<AVFrame, FreeByAddress<av_frame_free>>;
using Scaler =
    std::unique_ptr<SwsContext, std::integral_constant<void (*)(SwsContext*), sws_freeContext>>;

std::string ErrorText(int error);

}  // namespace whatsit::cli::av
