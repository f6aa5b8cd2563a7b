#include "tests/support/videos.h"

#include <opencv2/core.hpp>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "client/cli/sources/files.h"
#include "client/cli/video/helper/ffmpeg.h"
#include "core/base/status.h"

namespace whatsit {
namespace {

namespace av = cli::av;

constexpr AVRational kMilliseconds = {1, 1000};

absl::Status Check(int result) {
  return result >= 0 ? absl::OkStatus() : absl::InternalError(av::ErrorText(result));
}

cv::Mat3b StoredFrame(const Film& film, int index) {
  cv::Mat3b rgb = film.frame(index).clone();
  if (film.is_portrait) cv::rotate(rgb.clone(), rgb, cv::ROTATE_90_COUNTERCLOCKWISE);
  return rgb;
}

absl::StatusOr<av::Codec> OpenEncoder(const Film& film, const AVOutputFormat& container) {
  const AVCodec* kind = avcodec_find_encoder_by_name(film.encoder.c_str());
  if (kind == nullptr) return absl::NotFoundError("FFmpeg lacks " + film.encoder);
  av::Codec codec(avcodec_alloc_context3(kind));
  const cv::Size size = StoredFrame(film, 0).size();
  codec->width = size.width;
  codec->height = size.height;
  codec->pix_fmt = AV_PIX_FMT_YUV420P;
  codec->colorspace = AVCOL_SPC_BT709;
  codec->time_base = kMilliseconds;
  codec->framerate = {25, 1};
  codec->gop_size = film.frames_per_key_frame;
  codec->thread_count = 1;
  if ((container.flags & AVFMT_GLOBALHEADER) != 0) codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  AVDictionary* options = nullptr;
  av_dict_parse_string(&options, "preset=superfast;crf=16;x265-params=log-level=none:pools=none",
                       "=", ";", 0);
  const int result = avcodec_open2(codec.get(), kind, &options);
  av_dict_free(&options);
  RETURN_IF_ERROR(Check(result));
  return codec;
}

// ITU-R BT.709, in the limited range, written out so that the decoder has an independent truth.
av::Picture ToYuv(const cv::Mat3b& rgb) {
  av::Picture picture(av_frame_alloc());
  picture->format = AV_PIX_FMT_YUV420P;
  picture->width = rgb.cols;
  picture->height = rgb.rows;
  av_frame_get_buffer(picture.get(), 0);
  const auto put = [&](int plane, int y, int x, double value) {
    picture->data[plane][y * picture->linesize[plane] + x] = cv::saturate_cast<uint8_t>(value);
  };
  for (int y = 0; y < rgb.rows; ++y) {
    for (int x = 0; x < rgb.cols; ++x) {
      const cv::Vec3d colour = cv::Vec3d(rgb(y, x)) / 255;
      const double luma = colour.dot({0.2126, 0.7152, 0.0722});
      put(0, y, x, 16 + 219 * luma);
      put(1, y / 2, x / 2, 128 + 224 * (colour[2] - luma) / 1.8556);
      put(2, y / 2, x / 2, 128 + 224 * (colour[0] - luma) / 1.5748);
    }
  }
  return picture;
}

absl::Status Encode(const Film& film, AVCodecContext* codec, AVFormatContext* output) {
  const av::Packet packet(av_packet_alloc());
  const int last = film.frame_count - 1;
  for (int i = 0; i <= film.frame_count; ++i) {
    const av::Picture picture = i <= last ? ToYuv(StoredFrame(film, i)) : nullptr;
    if (picture) picture->pts = film.milliseconds(i);
    RETURN_IF_ERROR(Check(avcodec_send_frame(codec, picture.get())));
    while (avcodec_receive_packet(codec, packet.get()) == 0) {
      packet->duration = film.milliseconds(last + 1) - film.milliseconds(last);
      av_packet_rescale_ts(packet.get(), kMilliseconds, output->streams[0]->time_base);
      RETURN_IF_ERROR(Check(av_interleaved_write_frame(output, packet.get())));
    }
  }
  return Check(av_write_trailer(output));
}

absl::Status WriteStored(const std::string& path, const Film& film) {
  AVFormatContext* output = nullptr;
  const std::string url = "file:" + path;
  RETURN_IF_ERROR(Check(avformat_alloc_output_context2(&output, nullptr, nullptr, url.c_str())));
  AVDictionary* options = nullptr;
  const absl::Cleanup close = [&] {
    av_dict_free(&options);
    avio_closep(&output->pb);
    avformat_free_context(output);
  };
  ASSIGN_OR_RETURN(const av::Codec codec, OpenEncoder(film, *output->oformat));
  AVStream* stream = avformat_new_stream(output, nullptr);
  // AVI counts time in frames, and the others choose a fine clock of their own.
  stream->time_base = av_inv_q(codec->framerate);
  RETURN_IF_ERROR(Check(avcodec_parameters_from_context(stream->codecpar, codec.get())));
  RETURN_IF_ERROR(Check(avio_open(&output->pb, url.c_str(), AVIO_FLAG_WRITE)));
  if (film.index_first) av_dict_set(&options, "movflags", "faststart", 0);
  RETURN_IF_ERROR(Check(avformat_write_header(output, &options)));
  return Encode(film, codec.get(), output);
}

// Sets the matrix of the track's header (ISO 14496-12, 8.3.2) to a phone's quarter turn.
absl::Status MarkAsPortrait(const std::string& path) {
  constexpr size_t kMatrixAfterType = 44;
  const std::string matrix = absl::HexStringToBytes("000000000001000000000000ffff000000000000");
  ASSIGN_OR_RETURN(std::string bytes, cli::ReadFile(path));
  return cli::WriteFile(
      path, bytes.replace(bytes.find("tkhd") + kMatrixAfterType, matrix.size(), matrix));
}

}  // namespace

absl::Status WriteVideo(const std::string& path, const Film& film) {
  av_log_set_level(AV_LOG_QUIET);
  // For its folders.
  RETURN_IF_ERROR(cli::WriteFile(path, ""));
  RETURN_IF_ERROR(WriteStored(path, film));
  return film.is_portrait ? MarkAsPortrait(path) : absl::OkStatus();
}

}  // namespace whatsit
