#include "client/cli/video/helper/decoder.h"

#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "client/cli/video/helper/container.h"
#include "client/cli/video/helper/pixels.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// 8K has 33 million.
constexpr int64_t kMaxPixels = 36'000'000;

struct DecoderOptions {
  bool is_live = false;
  AVDiscard skipped_frames = AVDISCARD_DEFAULT;
};

absl::StatusOr<av::Codec> OpenCodec(const AVStream& stream, const DecoderOptions& options) {
  const AVCodecParameters& parameters = *stream.codecpar;
  if (int64_t{parameters.width} * parameters.height > kMaxPixels) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the video's frames are %dx%d, and the limit is %d megapixels",
                        parameters.width, parameters.height, kMaxPixels / 1'000'000));
  }
  const AVCodec* kind = avcodec_find_decoder(parameters.codec_id);
  av::Codec codec(avcodec_alloc_context3(kind));
  if (kind != nullptr && codec && avcodec_parameters_to_context(codec.get(), &parameters) >= 0) {
    codec->max_pixels = kMaxPixels;
    codec->skip_frame = options.skipped_frames;
    // Fail rather than paper over damage.
    codec->err_recognition = AV_EF_EXPLODE;
    // Zero is one for each core, and each thread delays the frames by one.
    codec->thread_count = options.is_live ? 1 : 0;
    if (avcodec_open2(codec.get(), kind, nullptr) >= 0) return codec;
  }
  return absl::InvalidArgumentError(
      absl::StrFormat("cannot decode the video's codec (%s); export it as H.264 or HEVC",
                      avcodec_get_name(parameters.codec_id)));
}

class Decoder : public FrameSource {
 public:
  Decoder(Container video, av::Codec codec, bool is_live)
      : video_(std::move(video)), codec_(std::move(codec)), is_live_(is_live) {}

  absl::StatusOr<bool> Advance() override {
    while (true) {
      int error = avcodec_receive_frame(codec_.get(), picture_.get());
      if (error == AVERROR_EOF) return false;
      if (error == 0 && picture_->decode_error_flags == 0) break;
      if (error == AVERROR(EAGAIN)) {
        ASSIGN_OR_RETURN(const AVPacket* packet, ReadPacket());
        error = avcodec_send_packet(codec_.get(), packet);
        if (error == 0) continue;
      }
      if (is_live_) continue;
      return absl::InvalidArgumentError(absl::StrFormat(
          "the video is damaged after %.2f s; copy or export the file again", seconds_));
    }
    KeepTime();
    return true;
  }

  double Seconds() const override { return seconds_; }

  absl::StatusOr<cv::Mat3b> Pixels() override {
    return converter_.Convert(*picture_, *video_.stream);
  }

 private:
  // Null at the end, which tells the codec to give up the frames that it holds.
  absl::StatusOr<const AVPacket*> ReadPacket() {
    do {
      av_packet_unref(packet_.get());
      const int error = av_read_frame(video_.input.get(), packet_.get());
      if (error == AVERROR_EOF) return nullptr;
      if (error < 0) return absl::InvalidArgumentError("cannot read on: " + av::ErrorText(error));
    } while (packet_->stream_index != video_.stream->index || packet_->size == 0);
    return packet_.get();
  }

  // An AVI's last frames may have no time, and then keep the pace of those before.
  void KeepTime() {
    if (const int64_t ticks = picture_->best_effort_timestamp; ticks != AV_NOPTS_VALUE) {
      const double clock_seconds = ticks * av_q2d(video_.stream->time_base);
      if (!start_seconds_) start_seconds_ = clock_seconds;
      step_seconds_ = clock_seconds - *start_seconds_ - seconds_;
    }
    seconds_ += step_seconds_;
  }

  Container video_;
  av::Codec codec_;
  bool is_live_;
  av::Packet packet_{av_packet_alloc()};
  av::Picture picture_{av_frame_alloc()};
  PixelConverter converter_;
  std::optional<double> start_seconds_;
  double seconds_ = 0;
  double step_seconds_ = 0;
};

absl::StatusOr<std::unique_ptr<FrameSource>> Decode(absl::StatusOr<Container> video,
                                                    const DecoderOptions& options) {
  RETURN_IF_ERROR(video.status());
  ASSIGN_OR_RETURN(av::Codec codec, OpenCodec(*video->stream, options));
  return std::make_unique<Decoder>(*std::move(video), std::move(codec), options.is_live);
}

AVDiscard FramesToSkip(const VideoLength& length, int frames_wanted) {
  if (frames_wanted == 0) return AVDISCARD_DEFAULT;
  if (length.key_frame_count >= frames_wanted) return AVDISCARD_NONKEY;
  // Encoders put up to three frames that nothing refers to between two that something does.
  return length.frame_count >= 4 * frames_wanted ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
}

}  // namespace

absl::StatusOr<Recording> DecodeFile(const std::string& path, int frames_wanted) {
  ASSIGN_OR_RETURN(const VideoLength length, MeasureVideoFile(path));
  ASSIGN_OR_RETURN(
      std::unique_ptr<FrameSource> frames,
      Decode(OpenVideoFile(path), {.skipped_frames = FramesToSkip(length, frames_wanted)}));
  return Recording{std::move(frames), length.seconds};
}

absl::StatusOr<std::unique_ptr<FrameSource>> DecodeCamera(const std::string& device) {
  return Decode(OpenCamera(device), {.is_live = true});
}

}  // namespace whatsit::cli
