#include "client/cli/video/helper/container.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <algorithm>
#include <filesystem>
#include <limits>
#include <span>
#include <system_error>

#include "absl/strings/match.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// Matroska's stated length may be rounded, or count a sound track's padding.
constexpr double kLengthToleranceSeconds = 0.1;

absl::Status Truncated() {
  return absl::InvalidArgumentError("the video is truncated; copy or export the file again");
}

absl::StatusOr<Container> WithVideoStream(av::Input input) {
  for (AVStream* stream : std::span(input->streams, input->nb_streams)) {
    const bool is_cover = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover) {
      return Container{std::move(input), stream};
    }
  }
  return absl::InvalidArgumentError("the file holds no moving pictures");
}

// The times that some packets cover.
class TimeSpan {
 public:
  void Add(const AVPacket& packet, AVRational seconds_per_tick) {
    const int64_t ticks = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
    if (ticks == AV_NOPTS_VALUE) return;
    const double seconds = ticks * av_q2d(seconds_per_tick);
    ++count_;
    first_ = std::min(first_, seconds);
    before_last_ = std::max(before_last_, std::min(last_, seconds));
    last_ = std::max(last_, seconds);
    stated_end_ = std::max(stated_end_, seconds + packet.duration * av_q2d(seconds_per_tick));
  }

  int64_t count() const { return count_; }
  double Start() const { return first_; }
  // A packet's stated length may be missing, or a guess, so the last lasts at least as long as the
  // one before it.
  double End() const {
    return count_ < 2 ? stated_end_ : std::max(stated_end_, 2 * last_ - before_last_);
  }

 private:
  int64_t count_ = 0;
  double first_ = std::numeric_limits<double>::max();
  double before_last_ = std::numeric_limits<double>::lowest();
  double last_ = before_last_;
  double stated_end_ = before_last_;
};

// A file that is cut between two packets reads without an error, but has less than it promises.
bool EndsEarly(const Container& video, double end_seconds) {
  AVFormatContext& input = *video.input;
  if (absl::StrContains(input.iformat->name, "matroska")) {
    return 1.0 * input.duration / AV_TIME_BASE > end_seconds + kLengthToleranceSeconds;
  }
  const int last = avformat_index_get_entries_count(video.stream) - 1;
  const AVIndexEntry* entry = avformat_index_get_entry(video.stream, last);
  return entry != nullptr && entry->pos + entry->size > avio_size(input.pb);
}

}  // namespace

absl::StatusOr<Container> OpenVideoFile(const std::string& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    return absl::InvalidArgumentError("cannot read the video: " +
                                      (error ? error.message() : "it is not a regular file"));
  }
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "format_whitelist", "mov,matroska,avi", 0);
  AVFormatContext* input = nullptr;
  const int error = avformat_open_input(&input, ("file:" + path).c_str(), nullptr, &options);
  av_dict_free(&options);
  if (error == AVERROR(EACCES)) {
    return absl::InvalidArgumentError("cannot read the video: " + av::ErrorText(error));
  }
  if (error < 0) {
    return absl::InvalidArgumentError(
        "the video is truncated, or is not MP4, MOV, Matroska, WebM or AVI; copy or export the "
        "file again");
  }
  return WithVideoStream(av::Input(input));
}

absl::StatusOr<Container> OpenCamera(const std::string& device) {
  avdevice_register_all();
  const AVInputFormat* format = av_find_input_format("v4l2");
  if (format == nullptr) return absl::InvalidArgumentError("this FFmpeg has no Video4Linux input");
  AVFormatContext* input = nullptr;
  if (const int error = avformat_open_input(&input, device.c_str(), format, nullptr); error < 0) {
    return absl::InvalidArgumentError("cannot open it as a camera: " + av::ErrorText(error));
  }
  return WithVideoStream(av::Input(input));
}

absl::StatusOr<VideoLength> MeasureVideoFile(const std::string& path) {
  ASSIGN_OR_RETURN(const Container video, OpenVideoFile(path));
  TimeSpan frames;
  TimeSpan all_tracks;
  int64_t key_frame_count = 0;
  const av::Packet packet(av_packet_alloc());
  int error = 0;
  for (; (error = av_read_frame(video.input.get(), packet.get())) >= 0;
       av_packet_unref(packet.get())) {
    if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0) return Truncated();
    const AVStream* stream = video.input->streams[packet->stream_index];
    all_tracks.Add(*packet, stream->time_base);
    // A phone trims a video by marking frames as not to be shown.
    if (stream != video.stream || (packet->flags & AV_PKT_FLAG_DISCARD) != 0) continue;
    frames.Add(*packet, stream->time_base);
    key_frame_count += (packet->flags & AV_PKT_FLAG_KEY) != 0 ? 1 : 0;
  }
  if (error != AVERROR_EOF || EndsEarly(video, std::max(frames.End(), all_tracks.End())))
    return Truncated();
  if (frames.count() == 0) return absl::InvalidArgumentError("the video has no frames");
  return VideoLength{std::max(frames.End() - frames.Start(), av_q2d(video.stream->time_base)),
                     frames.count(), key_frame_count};
}

}  // namespace whatsit::cli
