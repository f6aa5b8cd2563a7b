#include "core/backbone/runtime.h"

#include <dlfcn.h>
#include <onnxruntime_session_options_config_keys.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/status.h"

namespace whatsit::backbone {
namespace {

constexpr char kLibraryVariable[] = "WHATSIT_ONNX_RUNTIME";

absl::Status NoRuntime(const std::string& cause) {
  return absl::FailedPreconditionError(absl::StrCat("cannot use ONNX Runtime: ", cause,
                                                    "; `./run backbone` installs it, or set ",
                                                    kLibraryVariable, " to its library's path"));
}

absl::StatusOr<const Ort::Env*> OpenLibrary() {
  const char* const chosen = std::getenv(kLibraryVariable);
  const char* const path = chosen != nullptr && *chosen != '\0' ? chosen : WHATSIT_ONNX_LIBRARY;
  // Microsoft's recent builds report to Microsoft as they start, before any call could stop them.
  setenv("ORT_DISABLE_TELEMETRY", "1", /*replace=*/0);
  void* const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void* const entry = library == nullptr ? nullptr : dlsym(library, "OrtGetApiBase");
  if (entry == nullptr) return NoRuntime(dlerror());
  const OrtApiBase* const base = reinterpret_cast<decltype(&OrtGetApiBase)>(entry)();
  const OrtApi* const api = base->GetApi(ORT_API_VERSION);
  if (api == nullptr) {
    return NoRuntime(absl::StrCat(path, " is version ", base->GetVersionString(), ", older than 1.",
                                  ORT_API_VERSION));
  }
  Ort::InitApi(api);
  // Every failure also arrives as an exception, so the runtime need not log it.
  return new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "whatsit");
}

void AddCuda(Ort::SessionOptions& options) { options.AppendExecutionProvider_CUDA({}); }

// CUDA takes the operators that TensorRT lacks.
void AddTensorRt(Ort::SessionOptions& options) {
  OrtTensorRTProviderOptionsV2* defaults = nullptr;
  Ort::ThrowOnError(Ort::GetApi().CreateTensorRTProviderOptions(&defaults));
  const std::shared_ptr<OrtTensorRTProviderOptionsV2> owner(
      defaults, Ort::GetApi().ReleaseTensorRTProviderOptions);
  options.AppendExecutionProvider_TensorRT_V2(*defaults);
  AddCuda(options);
}

void AddOpenVino(Ort::SessionOptions& options) { options.AppendExecutionProvider_OpenVINO_V2(); }

struct Provider {
  const char* name;
  const char* name_in_runtime;
  void (*add)(Ort::SessionOptions&);
};

constexpr std::array<Provider, 4> kProviders = {{
    {"cpu", "CPUExecutionProvider", [](Ort::SessionOptions&) {}},
    {"cuda", "CUDAExecutionProvider", AddCuda},
    {"tensorrt", "TensorrtExecutionProvider", AddTensorRt},
    {"openvino", "OpenVINOExecutionProvider", AddOpenVino},
}};

absl::Status AddProvider(const std::string& name, Ort::SessionOptions& options) {
  const auto* const provider = std::ranges::find(kProviders, name, &Provider::name);
  if (provider == kProviders.end()) {
    const auto append = [](std::string* text, const Provider& one) { *text += one.name; };
    return absl::InvalidArgumentError(absl::StrCat("there is no provider '", name,
                                                   "'; choose from ",
                                                   absl::StrJoin(kProviders, ", ", append)));
  }
  const std::vector<std::string> built_in = Ort::GetAvailableProviders();
  if (std::ranges::find(built_in, provider->name_in_runtime) == built_in.end()) {
    return absl::FailedPreconditionError(
        absl::StrCat("this build of ONNX Runtime lacks the provider '", name, "'; set ",
                     kLibraryVariable, " to the library of a build that has it, or choose 'cpu'"));
  }
  try {
    provider->add(options);
  } catch (const Ort::Exception& error) {
    return absl::FailedPreconditionError(
        absl::StrCat("the provider '", name, "' cannot start: ", error.what()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<const Ort::Env*> OpenRuntime() {
  static const absl::StatusOr<const Ort::Env*> environment = OpenLibrary();
  return environment;
}

absl::StatusOr<Ort::SessionOptions> SessionOptionsFor(const std::string& provider) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  // Without it, products of bytes overflow on x86 processors that lack VNNI.
  options.AddConfigEntry(kOrtSessionOptionsAvx2PrecisionMode, "1");
  RETURN_IF_ERROR(AddProvider(provider, options));
  return options;
}

}  // namespace whatsit::backbone
