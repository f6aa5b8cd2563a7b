whatsit_library(fuzz_driver SOURCES driver.cc)

whatsit_library(fuzz_models
  SOURCES message_editor.cc sample_models.cc
  PUBLIC whatsit::math whatsit::model whatsit::model_proto
  PRIVATE whatsit::render whatsit::sources)

# whatsit_fuzzer(<name> <library>...) defines <name>_fuzzer from <name>.cc. Without libFuzzer it is
# compiled but not linked, so that it keeps up with the code.
function(whatsit_fuzzer name)
  if(WHATSIT_FUZZERS)
    whatsit_program(${name}_fuzzer SOURCES ${name}.cc PRIVATE ${ARGN}
      $<LINK_LIBRARY:WHOLE_ARCHIVE,whatsit_fuzz_driver>)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  else()
    whatsit_library(${name}_fuzzer_code SOURCES ${name}.cc PRIVATE ${ARGN})
  endif()
endfunction()

whatsit_fuzzer(backup whatsit::backup whatsit::programs)
whatsit_fuzzer(manifest whatsit::dataset)
whatsit_fuzzer(model whatsit::fuzz_models)
whatsit_fuzzer(pattern whatsit::dataset)
whatsit_fuzzer(picture whatsit::picture_writers)
whatsit_fuzzer(raw_image whatsit::image)

# The fuzzers share a build with the sanitized tests. So that those stay quick, only the libraries
# that parse report their coverage, and not those that compute.
if(WHATSIT_FUZZERS)
  foreach(library backup codec dataset image model)
    target_compile_options(whatsit_${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
