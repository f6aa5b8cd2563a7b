#include "client/cpp/client.h"

#include <utility>

#include "client/cpp/connection.h"

namespace whatsit::client {
namespace {

using Stub = Connection::Stub;

// Calls a List method page by page, and gathers each response's `items`.
template <typename Method, typename Request, typename Response, typename Item>
absl::StatusOr<std::vector<Item>> ListAll(
    const Connection& connection, Method method, Request request,
    google::protobuf::RepeatedPtrField<Item>* (Response::*items)()) {
  std::vector<Item> all;
  request.set_page_size(1000);
  do {
    absl::StatusOr<Response> page = connection.Call(method, request);
    if (!page.ok()) return page.status();
    for (Item& item : *std::invoke(items, *page)) all.push_back(std::move(item));
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  return all;
}

}  // namespace

Client::Client(const std::string& address, const ClientOptions& options)
    : connection_(std::make_shared<Connection>(address, options)) {}

absl::StatusOr<v1::RecognizeResponse> Client::Recognize(const v1::RecognizeRequest& request) const {
  return connection_->Call(&Stub::Recognize, request);
}

absl::StatusOr<v1::RecognizeResponse> Client::Recognize(v1::Image image) const {
  v1::RecognizeRequest request;
  *request.mutable_frame()->mutable_image() = std::move(image);
  return Recognize(request);
}

absl::StatusOr<v1::RecognizeResponse> Client::Recognize(const cv::Mat& pixels,
                                                        ChannelOrder order) const {
  absl::StatusOr<v1::Image> image = ColorImage(pixels, order);
  if (!image.ok()) return image.status();
  return Recognize(*std::move(image));
}

Upload Client::StartUpload() const { return Upload(connection_); }

absl::StatusOr<v1::TrainResponse> Client::Train(
    const v1::TrainRequest& request,
    const std::function<void(const v1::TrainResponse&)>& on_progress) const {
  grpc::ClientContext context;
  const auto reader = connection_->Open().Train(&context, request);
  v1::TrainResponse event;
  while (reader->Read(&event)) {
    if (on_progress) on_progress(event);
  }
  const grpc::Status status = reader->Finish();
  if (!status.ok()) return connection_->Explain(status);
  return event;
}

absl::StatusOr<std::vector<v1::Object>> Client::ListObjects() const {
  return ListAll(*connection_, &Stub::ListObjects, v1::ListObjectsRequest(),
                 &v1::ListObjectsResponse::mutable_objects);
}

absl::StatusOr<std::vector<v1::Model>> Client::ListModels() const {
  return ListAll(*connection_, &Stub::ListModels, v1::ListModelsRequest(),
                 &v1::ListModelsResponse::mutable_models);
}

absl::StatusOr<std::vector<v1::View>> Client::ListViews(const std::string& instance) const {
  v1::ListViewsRequest request;
  request.set_instance(instance);
  return ListAll(*connection_, &Stub::ListViews, request, &v1::ListViewsResponse::mutable_views);
}

absl::StatusOr<v1::View> Client::GetView(const std::string& id) const {
  v1::GetViewRequest request;
  request.set_id(id);
  return connection_->Call(&Stub::GetView, request);
}

absl::StatusOr<v1::ServerStatus> Client::GetStatus() const {
  return connection_->Call(&Stub::GetStatus, v1::GetStatusRequest());
}

}  // namespace whatsit::client
