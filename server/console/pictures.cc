#include "server/console/pictures.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>
#include <opencv2/imgproc.hpp>
#include <unordered_map>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/codec/encode.h"
#include "core/image/region.h"
#include "server/convert/sighting.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {
namespace {

constexpr int kThumbnailSide = 320;
constexpr int kMaxPreviewSide = 1600;
constexpr int kJpegQuality = 85;
// About 50 MB. Decoding a phone's photo takes a hundred times as long as reading it.
constexpr size_t kCachedThumbnails = 4096;
// A request cannot tell that its sender has left.
constexpr std::chrono::seconds kLongestWait(30);

absl::StatusOr<std::string> ShrunkJpeg(const cv::Mat3b& rgb, int max_side) {
  const double scale = std::min(1.0, 1.0 * max_side / std::max(rgb.cols, rgb.rows));
  const cv::Size size(std::max(1, cvRound(rgb.cols * scale)),
                      std::max(1, cvRound(rgb.rows * scale)));
  cv::Mat3b shrunk;
  cv::resize(rgb, shrunk, size, 0, 0, cv::INTER_AREA);
  return EncodeJpeg(shrunk, kJpegQuality);
}

// Forgets the oldest. Safe to share between threads.
class ThumbnailCache {
 public:
  std::optional<std::string> Find(const std::string& key) const {
    const std::lock_guard lock(mutex_);
    const auto found = jpegs_.find(key);
    return found == jpegs_.end() ? std::nullopt : std::optional(found->second);
  }

  void Put(const std::string& key, const std::string& jpeg) {
    const std::lock_guard lock(mutex_);
    if (jpegs_.emplace(key, jpeg).second) order_.push_back(key);
    if (order_.size() <= kCachedThumbnails) return;
    jpegs_.erase(order_.front());
    order_.pop_front();
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::string> jpegs_;
  std::deque<std::string> order_;
};

class Darkroom {
 public:
  Darkroom(ServiceLink* service, Gate* decoding) : service_(service), decoding_(decoding) {}

  // The view is read even if it is cached, so that a deleted one is gone at once.
  absl::StatusOr<HttpReply> Thumbnail(const HttpRequest& request) {
    v1::GetViewRequest wanted;
    ASSIGN_OR_RETURN(*wanted.mutable_id(), ViewId(request));
    v1::View view;
    RETURN_IF_ERROR(service_->Ask("GetView", request, {{&wanted}}, view));
    // An id always means the same bounds in the same picture.
    std::optional<std::string> jpeg = cache_.Find(view.id());
    if (!jpeg) {
      ASSIGN_OR_RETURN(jpeg, Develop(view));
      cache_.Put(view.id(), *jpeg);
    }
    return HttpReply{"image/jpeg", *std::move(jpeg)};
  }

  absl::StatusOr<HttpReply> Preview(HttpRequest request) {
    int side = 0;
    if (!absl::SimpleAtoi(request.Parameter("side"), &side) || side < 1 || side > kMaxPreviewSide) {
      return absl::InvalidArgumentError(absl::StrCat("give a side from 1 to ", kMaxPreviewSide));
    }
    v1::Frame frame;
    frame.mutable_image()->set_encoded(std::move(request.body));
    ASSIGN_OR_RETURN(const Gate::Pass pass, Enter(PixelTally(frame)));
    ASSIGN_OR_RETURN(const Sighting whole, DecodeFrame(frame));
    const cv::Mat3b& rgb = whole.frame.rgb;
    ASSIGN_OR_RETURN(std::string jpeg, ShrunkJpeg(rgb, side));
    return HttpReply{
        "image/jpeg", std::move(jpeg), {{"Picture-Size", absl::StrCat(rgb.cols, "x", rgb.rows)}}};
  }

 private:
  // The one that is asked for, or else an instance's first.
  absl::StatusOr<std::string> ViewId(const HttpRequest& request) {
    if (request.query.contains("view")) return request.Parameter("view");
    v1::ListViewsRequest first;
    first.set_instance(request.Parameter("instance"));
    first.set_page_size(1);
    if (first.instance().empty()) return absl::InvalidArgumentError("give a view or an instance");
    v1::ListViewsResponse page;
    RETURN_IF_ERROR(service_->Ask("ListViews", request, {{&first}}, page));
    if (page.views().empty()) return absl::NotFoundError("the object has no views");
    return page.views(0).id();
  }

  absl::StatusOr<std::string> Develop(v1::View& view) {
    view.mutable_frame()->clear_depth();
    view.mutable_frame()->clear_depth_scale();
    PixelTally pixels(view.frame());
    pixels.Add(view.region());
    ASSIGN_OR_RETURN(const Gate::Pass pass, Enter(pixels));
    ASSIGN_OR_RETURN(const Sighting sighting, DecodeSighting(view.frame(), view.region()));
    ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
    return ShrunkJpeg(sighting.frame.rgb(bounds), kThumbnailSide);
  }

  absl::StatusOr<Gate::Pass> Enter(const PixelTally& pixels) {
    return decoding_->Enter(pixels.total(), {.deadline = Patience::Clock::now() + kLongestWait});
  }

  ServiceLink* service_;
  Gate* decoding_;
  ThumbnailCache cache_;
};

}  // namespace

std::vector<Route> PictureRoutes(ServiceLink* service, Gate* decoding) {
  const auto darkroom = std::make_shared<Darkroom>(service, decoding);
  return {{"POST", "/console/Thumbnail", service->RoleFor("GetView"),
           std::bind_front(&Darkroom::Thumbnail, darkroom)},
          {"POST", "/console/Preview", service->RoleFor("Recognize"),
           std::bind_front(&Darkroom::Preview, darkroom)}};
}

}  // namespace whatsit::server
