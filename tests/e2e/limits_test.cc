// The real server, with its memory capped.

#include <sys/resource.h>

#include <fstream>
#include <future>
#include <opencv2/imgproc.hpp>

#include "client/cpp/client.h"
#include "core/codec/encode.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using absl::StatusCode;

constexpr int64_t kMebibyte = 1 << 20;

v1::Image Photo(cv::Size size, const cv::Scalar& colour) {
  cv::Mat3b photo(size, cv::Vec3b(230, 230, 230));
  cv::circle(photo, size / 2, size.height / 3, colour, cv::FILLED);
  return client::EncodedImage(EncodeJpeg(photo, 90).value());
}

// A real JPEG whose header has been given another size.
v1::Image Claiming(int width, int height) {
  v1::Image image = Photo({64, 48}, {0, 0, 0});
  std::string& bytes = *image.mutable_encoded();
  const size_t size_field = bytes.find("\xFF\xC0") + 5;
  bytes.replace(size_field, 4,
                {static_cast<char>(height >> 8), static_cast<char>(height),
                 static_cast<char>(width >> 8), static_cast<char>(width)});
  return image;
}

class Limits : public testing::Test {
 protected:
  void SetUp() override {
    server_ =
        ServerProcess::Start(folder_ / "data", {"--threads", "8", "--megapixels", "60"}).value();
    client_.emplace(server_->address());
    EXPECT_EQ(Add("red", Photo({160, 120}, {200, 0, 0})), "");
    EXPECT_EQ(Add("blue", Photo({160, 120}, {0, 0, 200})), "");
    v1::TrainRequest quickly;
    quickly.mutable_settings()->set_method(v1::TrainingSettings::EIGENSPACE);
    ASSERT_OK(client_->Train(quickly));
  }

  // Why the view was rejected, if it was.
  std::string Add(const std::string& instance, const v1::Image& image) {
    v1::AddObjectsRequest view;
    view.set_instance(instance);
    *view.mutable_frame()->mutable_image() = image;
    client::Upload upload = client_->StartUpload();
    EXPECT_OK(upload.Add(view));
    return upload.Finish().value().results(0).reason();
  }

  int64_t Bytes(const std::string& key) const {
    std::ifstream words("/proc/" + std::to_string(server_->pid()) + "/status");
    for (std::string word; words >> word && word != key;) continue;
    int64_t kibibytes = 0;
    EXPECT_TRUE(words >> kibibytes) << key;
    return kibibytes << 10;
  }

  // Any allocation beyond that fails, whether or not it is ever touched.
  void AllowOnly(int64_t more_bytes) const {
    const rlim_t most = Bytes("VmData:") + more_bytes;
    const rlimit limit{most, most};
    ASSERT_EQ(prlimit(server_->pid(), RLIMIT_DATA, &limit, nullptr), 0);
  }

  TemporaryFolder folder_;
  std::unique_ptr<ServerProcess> server_;
  std::optional<client::Client> client_;
};

TEST_F(Limits, ImagesPastThemAreRefusedBeforeAnyLargeAllocation) {
  AllowOnly(100 * kMebibyte);
  v1::Image raw;
  raw.mutable_raw()->set_encoding("rgb8");
  raw.mutable_raw()->set_width(UINT32_MAX);
  raw.mutable_raw()->set_height(UINT32_MAX);
  for (const v1::Image& image : {Claiming(30'000, 30'000), Claiming(40'000, 100), raw,
                                 client::EncodedImage("P6 20000 20000 255 ")}) {
    EXPECT_THAT(client_->Recognize(image),
                FailsWith(StatusCode::kInvalidArgument, "80 megapixels"));
    EXPECT_THAT(Add("huge", image), testing::HasSubstr("80 megapixels"));
  }

  v1::RecognizeRequest masks;
  *masks.mutable_frame()->mutable_image() = Claiming(4000, 3000);
  while (masks.regions_size() < 256) *masks.add_regions()->mutable_mask() = Claiming(4000, 3000);
  EXPECT_THAT(client_->Recognize(masks), FailsWith(StatusCode::kInvalidArgument, "fewer masks"));
  EXPECT_OK(client_->Recognize(Photo({160, 120}, {200, 0, 0})));
}

TEST_F(Limits, PhotosOfFiftyMegapixelsWorkAndTakeTurnsWithTheMemory) {
  const v1::Image photo = Photo({8192, 6144}, {0, 0, 200});
  // Six of them decoded at once would take 900 MB for their pixels alone.
  AllowOnly(800 * kMebibyte);
  std::vector<std::future<absl::StatusOr<v1::RecognizeResponse>>> calls(6);
  for (auto& call : calls)
    call = std::async(std::launch::async, [&] { return client_->Recognize(photo); });
  for (auto& call : calls) {
    ASSERT_OK_AND_ASSIGN(const v1::RecognizeResponse response, call.get());
    EXPECT_EQ(response.objects(0).candidates(0).instance(), "blue");
  }
  EXPECT_EQ(Add("blue", photo), "");
}

}  // namespace
}  // namespace whatsit
