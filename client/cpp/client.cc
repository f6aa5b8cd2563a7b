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

// Returns the last.
absl::StatusOr<v1::TrainResponse> ReadEvents(const Connection& connection,
                                             grpc::ClientReader<v1::TrainResponse>& reader,
                                             const Client::ProgressHandler& on_progress) {
  v1::TrainResponse event;
  while (reader.Read(&event)) {
    if (on_progress) on_progress(event);
  }
  const grpc::Status status = reader.Finish();
  if (!status.ok()) return connection.Explain(status);
  return event;
}

// Ends a stream because of a failure at this end, which it returns.
absl::Status Abandon(grpc::ClientContext& context, auto& stream, absl::Status cause) {
  context.TryCancel();
  stream.Finish();
  return cause;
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

absl::StatusOr<v1::TrainResponse> Client::Train(const v1::TrainRequest& request,
                                                const ProgressHandler& on_progress) const {
  grpc::ClientContext context;
  return ReadEvents(*connection_, *connection_->Open().Train(&context, request), on_progress);
}

absl::StatusOr<std::optional<v1::TrainResponse>> Client::FollowTraining(
    const ProgressHandler& on_progress) const {
  grpc::ClientContext context;
  absl::StatusOr<v1::TrainResponse> last =
      ReadEvents(*connection_, *connection_->Open().FollowTraining(&context, {}), on_progress);
  if (!last.ok()) return last.status();
  return last->has_model_version() ? std::optional(*std::move(last)) : std::nullopt;
}

absl::StatusOr<bool> Client::CancelTraining() const {
  const auto response = connection_->Call(&Stub::CancelTraining, v1::CancelTrainingRequest());
  if (!response.ok()) return response.status();
  return response->cancelled();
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

absl::Status Client::DeleteView(const std::string& id) const {
  v1::DeleteViewRequest request;
  request.set_id(id);
  return connection_->Call(&Stub::DeleteView, request).status();
}

absl::StatusOr<v1::Object> Client::GetObject(const std::string& instance) const {
  v1::GetObjectRequest request;
  request.set_instance(instance);
  return connection_->Call(&Stub::GetObject, request);
}

absl::StatusOr<v1::Object> Client::RenameObject(const std::string& instance,
                                                const std::string& new_instance) const {
  v1::UpdateObjectRequest request;
  request.set_instance(instance);
  request.set_new_instance(new_instance);
  return connection_->Call(&Stub::UpdateObject, request);
}

absl::StatusOr<v1::Object> Client::MoveObject(const std::string& instance,
                                              const std::string& category) const {
  v1::UpdateObjectRequest request;
  request.set_instance(instance);
  request.set_category(category);
  return connection_->Call(&Stub::UpdateObject, request);
}

absl::Status Client::DeleteObject(const std::string& instance) const {
  v1::DeleteObjectRequest request;
  request.set_instance(instance);
  return connection_->Call(&Stub::DeleteObject, request).status();
}

absl::StatusOr<v1::ModelDetails> Client::GetModel(const std::string& model) const {
  v1::GetModelRequest request;
  request.set_model(model);
  return connection_->Call(&Stub::GetModel, request);
}

absl::StatusOr<v1::Model> Client::ActivateModel(const std::string& model) const {
  v1::ActivateModelRequest request;
  request.set_model(model);
  return connection_->Call(&Stub::ActivateModel, request);
}

absl::StatusOr<v1::Model> Client::LabelModel(const std::string& model,
                                             const std::string& label) const {
  v1::LabelModelRequest request;
  request.set_model(model);
  request.set_label(label);
  return connection_->Call(&Stub::LabelModel, request);
}

absl::Status Client::DeleteLabel(const std::string& label) const {
  v1::DeleteLabelRequest request;
  request.set_label(label);
  return connection_->Call(&Stub::DeleteLabel, request).status();
}

absl::Status Client::DeleteModel(const std::string& model) const {
  v1::DeleteModelRequest request;
  request.set_model(model);
  return connection_->Call(&Stub::DeleteModel, request).status();
}

absl::Status Client::ExportModel(const std::string& model,
                                 const std::function<absl::Status(std::string_view)>& write) const {
  v1::ExportModelRequest request;
  request.set_model(model);
  grpc::ClientContext context;
  const auto reader = connection_->Open().ExportModel(&context, request);
  for (v1::ArchivePiece piece; reader->Read(&piece);) {
    absl::Status written = write(piece.data());
    if (!written.ok()) return Abandon(context, *reader, std::move(written));
  }
  return connection_->Explain(reader->Finish());
}

absl::StatusOr<v1::ModelDetails> Client::ImportModel(
    const std::function<absl::StatusOr<std::string>()>& read) const {
  grpc::ClientContext context;
  v1::ModelDetails details;
  const auto writer = connection_->Open().ImportModel(&context, &details);
  v1::ArchivePiece piece;
  do {
    absl::StatusOr<std::string> bytes = read();
    if (!bytes.ok()) return Abandon(context, *writer, bytes.status());
    piece.set_data(*std::move(bytes));
  } while (!piece.data().empty() && writer->Write(piece));
  writer->WritesDone();
  const grpc::Status status = writer->Finish();
  if (!status.ok()) return connection_->Explain(status);
  return details;
}

absl::StatusOr<v1::ServerStatus> Client::GetStatus() const {
  return connection_->Call(&Stub::GetStatus, v1::GetStatusRequest());
}

}  // namespace whatsit::client
