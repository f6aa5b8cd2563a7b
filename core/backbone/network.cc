#include "core/backbone/network.h"

#include <memory>
#include <vector>

#include "core/backbone/runtime.h"
#include "core/base/status.h"

namespace whatsit::backbone {
namespace {

absl::StatusOr<std::string> OnlyInput(const Ort::Session& session) {
  if (session.GetInputCount() != 1) {
    return absl::InvalidArgumentError(absl::StrCat("the network has ", session.GetInputCount(),
                                                   " inputs; export it with the picture alone"));
  }
  return session.GetInputNameAllocated(0, Ort::AllocatorWithDefaultOptions()).get();
}

absl::StatusOr<std::string> ChooseOutput(const Ort::Session& session, const std::string& wanted) {
  std::vector<std::string> names;
  for (size_t i = 0; i < session.GetOutputCount(); ++i) {
    names.emplace_back(session.GetOutputNameAllocated(i, Ort::AllocatorWithDefaultOptions()).get());
    if (wanted.empty() || names.back() == wanted) return names.back();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the network has no output '", wanted, "', only: ", absl::StrJoin(names, ", ")));
}

absl::StatusOr<Tensor> ToTensor(const Ort::Value& value) {
  const Ort::TensorTypeAndShapeInfo info = value.GetTensorTypeAndShapeInfo();
  if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
    return absl::InvalidArgumentError("the output is not of 32-bit floats");
  }
  const auto* const values = value.GetTensorData<float>();
  return Tensor{.shape = info.GetShape(), .values = {values, values + info.GetElementCount()}};
}

absl::StatusOr<Tensor> Run(Ort::Session& session, const char* input_name, const Tensor& input,
                           const char* output_name) {
  try {
    // The runtime does not write to an input.
    const Ort::Value value =
        Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault),
                                 const_cast<float*>(input.values.data()), input.values.size(),
                                 input.shape.data(), input.shape.size());
    return ToTensor(session.Run(Ort::RunOptions(), &input_name, &value, 1, &output_name, 1)[0]);
  } catch (const Ort::Exception& error) {
    return absl::InternalError(absl::StrCat("the network failed on an input of the shape ",
                                            ShapeText(input.shape), ": ", error.what()));
  }
}

}  // namespace

absl::StatusOr<Network> LoadNetwork(const std::string& onnx, const std::string& output,
                                    const std::string& provider) {
  try {
    ASSIGN_OR_RETURN(const Ort::Env* const environment, OpenRuntime());
    ASSIGN_OR_RETURN(const Ort::SessionOptions options, SessionOptionsFor(provider));
    auto session = std::make_shared<Ort::Session>(*environment, onnx.data(), onnx.size(), options);
    ASSIGN_OR_RETURN(const std::string input_name, OnlyInput(*session));
    ASSIGN_OR_RETURN(const std::string output_name, ChooseOutput(*session, output));
    return Network([session, input_name, output_name](const Tensor& input) {
      return Run(*session, input_name.c_str(), input, output_name.c_str());
    });
  } catch (const Ort::Exception& error) {
    return absl::InvalidArgumentError(
        absl::StrCat("ONNX Runtime cannot load the network on '", provider, "': ", error.what()));
  }
}

}  // namespace whatsit::backbone
