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
    absl::StatusOr<Response> page = connection.Call(method, request, Repeat::kAlways);
    if (!page.ok()) return page.status();
    for (Item& item : *std::invoke(items, *page)) all.push_back(std::move(item));
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  return all;
}

// Leaves the last in `event`.
grpc::Status ReadEvents(grpc::ClientReader<v1::TrainResponse>& reader,
                        const Client::ProgressHandler& on_progress, v1::TrainResponse& event) {
  event.Clear();
  while (reader.Read(&event)) {
    if (on_progress) on_progress(event);
  }
  return reader.Finish();
}

// Hands the file that a method sends to `write`, and returns its last message.
template <typename Request, typename Piece>
absl::StatusOr<Piece> ReceiveFile(const Connection& connection,
                                  std::unique_ptr<grpc::ClientReader<Piece>> (Stub::*method)(
                                      grpc::ClientContext*, const Request&),
                                  const Request& request, const Client::PieceWriter& write) {
  Piece piece;
  absl::Status written;
  absl::Status status = connection.Run([&](Stub& stub, grpc::ClientContext& context) {
    const auto reader = (stub.*method)(&context, request);
    Repeat repeat = Repeat::kAlways;
    while (written.ok() && reader->Read(&piece)) {
      repeat = Repeat::kNever;
      if (!piece.data().empty()) written = write(piece.data());
    }
    if (!written.ok()) context.TryCancel();
    return Outcome{reader->Finish(), repeat};
  });
  if (!written.ok()) return written;
  if (!status.ok()) return status;
  return piece;
}

// Sends a method the file from `read`, in messages that are otherwise like `piece`.
template <typename Piece, typename Response>
absl::StatusOr<Response> SendFile(
    const Connection& connection,
    std::unique_ptr<grpc::ClientWriter<Piece>> (Stub::*method)(grpc::ClientContext*, Response*),
    Piece piece, const Client::PieceReader& read) {
  Response response;
  absl::StatusOr<std::string> bytes = "";
  absl::Status status = connection.Run([&](Stub& stub, grpc::ClientContext& context) {
    const auto writer = (stub.*method)(&context, &response);
    for (bytes = read(); bytes.ok(); bytes = read()) {
      piece.set_data(std::move(*bytes));
      if (!writer->Write(piece) || piece.data().empty()) break;
    }
    if (!bytes.ok()) context.TryCancel();
    writer->WritesDone();
    return Outcome{writer->Finish(), Repeat::kNever};
  });
  if (!bytes.ok()) return bytes.status();
  if (!status.ok()) return status;
  return response;
}

}  // namespace

Client::Client(const std::string& address, const ClientOptions& options)
    : connection_(std::make_shared<Connection>(address, options)) {}

absl::StatusOr<v1::RecognizeResponse> Client::Recognize(const v1::RecognizeRequest& request) const {
  return connection_->Call(&Stub::Recognize, request, Repeat::kAlways);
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

Watch Client::StartWatch() const { return Watch(connection_); }

Upload Client::StartUpload() const { return Upload(connection_); }

absl::StatusOr<v1::TrainResponse> Client::Train(const v1::TrainRequest& request,
                                                const ProgressHandler& on_progress) const {
  v1::TrainResponse last;
  absl::Status status = connection_->Run([&](Stub& stub, grpc::ClientContext& context) {
    const grpc::Status end = ReadEvents(*stub.Train(&context, request), on_progress, last);
    // A full training makes a version each time, and one that was cancelled is to stay so.
    const bool harmless = !request.full() && end.error_code() != grpc::StatusCode::CANCELLED;
    return Outcome{end, harmless ? Repeat::kAlways : Repeat::kIfBusy};
  });
  if (!status.ok()) return status;
  return last;
}

absl::StatusOr<std::optional<v1::TrainResponse>> Client::FollowTraining(
    const ProgressHandler& on_progress) const {
  v1::TrainResponse last;
  absl::Status status = connection_->Run([&](Stub& stub, grpc::ClientContext& context) {
    // A restart ends the training, which a second call would pass off as there being none.
    return Outcome{ReadEvents(*stub.FollowTraining(&context, {}), on_progress, last),
                   Repeat::kIfBusy};
  });
  if (!status.ok()) return status;
  return last.has_model_version() ? std::optional(std::move(last)) : std::nullopt;
}

absl::StatusOr<bool> Client::CancelTraining() const {
  const auto response =
      connection_->Call(&Stub::CancelTraining, v1::CancelTrainingRequest(), Repeat::kIfBusy);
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
  return connection_->Call(&Stub::GetView, request, Repeat::kAlways);
}

absl::Status Client::DeleteView(const std::string& id) const {
  v1::DeleteViewRequest request;
  request.set_id(id);
  return connection_->Call(&Stub::DeleteView, request, Repeat::kIfBusy).status();
}

absl::StatusOr<v1::Object> Client::GetObject(const std::string& instance) const {
  v1::GetObjectRequest request;
  request.set_instance(instance);
  return connection_->Call(&Stub::GetObject, request, Repeat::kAlways);
}

absl::StatusOr<v1::Object> Client::RenameObject(const std::string& instance,
                                                const std::string& new_instance) const {
  v1::UpdateObjectRequest request;
  request.set_instance(instance);
  request.set_new_instance(new_instance);
  return connection_->Call(&Stub::UpdateObject, request, Repeat::kIfBusy);
}

absl::StatusOr<v1::Object> Client::MoveObject(const std::string& instance,
                                              const std::string& category) const {
  v1::UpdateObjectRequest request;
  request.set_instance(instance);
  request.set_category(category);
  return connection_->Call(&Stub::UpdateObject, request, Repeat::kIfBusy);
}

absl::Status Client::DeleteObject(const std::string& instance) const {
  v1::DeleteObjectRequest request;
  request.set_instance(instance);
  return connection_->Call(&Stub::DeleteObject, request, Repeat::kIfBusy).status();
}

absl::StatusOr<v1::ModelDetails> Client::GetModel(const std::string& model) const {
  v1::GetModelRequest request;
  request.set_model(model);
  return connection_->Call(&Stub::GetModel, request, Repeat::kAlways);
}

absl::StatusOr<v1::Model> Client::ActivateModel(const std::string& model) const {
  v1::ActivateModelRequest request;
  request.set_model(model);
  return connection_->Call(&Stub::ActivateModel, request, Repeat::kAlways);
}

absl::StatusOr<v1::Model> Client::LabelModel(const std::string& model,
                                             const std::string& label) const {
  v1::LabelModelRequest request;
  request.set_model(model);
  request.set_label(label);
  return connection_->Call(&Stub::LabelModel, request, Repeat::kAlways);
}

absl::Status Client::DeleteLabel(const std::string& label) const {
  v1::DeleteLabelRequest request;
  request.set_label(label);
  return connection_->Call(&Stub::DeleteLabel, request, Repeat::kIfBusy).status();
}

absl::Status Client::DeleteModel(const std::string& model) const {
  v1::DeleteModelRequest request;
  request.set_model(model);
  return connection_->Call(&Stub::DeleteModel, request, Repeat::kIfBusy).status();
}

absl::Status Client::ExportModel(const std::string& model, const PieceWriter& write) const {
  v1::ExportModelRequest request;
  request.set_model(model);
  return ReceiveFile(*connection_, &Stub::ExportModel, request, write).status();
}

absl::StatusOr<v1::ModelDetails> Client::ImportModel(const PieceReader& read) const {
  return SendFile(*connection_, &Stub::ImportModel, v1::ArchivePiece(), read);
}

absl::StatusOr<v1::BackupSummary> Client::Backup(const PieceWriter& write) const {
  const auto last = ReceiveFile(*connection_, &Stub::Backup, v1::BackupRequest(), write);
  if (!last.ok()) return last.status();
  return last->summary();
}

absl::StatusOr<v1::BackupSummary> Client::Restore(const PieceReader& read, bool replace) const {
  v1::RestoreRequest piece;
  piece.set_replace(replace);
  return SendFile(*connection_, &Stub::Restore, piece, read);
}

absl::StatusOr<v1::ServerStatus> Client::GetStatus() const {
  return connection_->Call(&Stub::GetStatus, v1::GetStatusRequest(), Repeat::kAlways);
}

}  // namespace whatsit::client
