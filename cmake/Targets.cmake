# How the project declares its targets: one per folder, each naming all that it may include.

function(whatsit_set_options target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    -fno-math-errno $<$<BOOL:${WHATSIT_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# whatsit_library(<name> SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines whatsit::<name>.
function(whatsit_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(whatsit_${name} STATIC ${arg_SOURCES})
  add_library(whatsit::${name} ALIAS whatsit_${name})
  whatsit_set_options(whatsit_${name})
  target_link_libraries(whatsit_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# whatsit_program(<name> SOURCES ... PRIVATE ...) defines build/bin/<name>.
function(whatsit_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name} ${arg_SOURCES})
  whatsit_set_options(${name})
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE})
  target_link_options(${name} PRIVATE LINKER:--as-needed)
endfunction()

# whatsit_proto_library(<name> ROOT <import root> PROTOS <paths below it> [GRPC]) defines
# whatsit::<name>. Generated headers are included by their path below the root.
function(whatsit_proto_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "ROOT" "PROTOS")
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${out})
  list(TRANSFORM arg_PROTOS PREPEND ${arg_ROOT}/ OUTPUT_VARIABLE inputs)
  set(kinds pb)
  set(flags --cpp_out=${out})
  set(runtime protobuf::libprotobuf)
  if(arg_GRPC)
    list(APPEND kinds grpc.pb)
    list(APPEND flags --grpc_out=${out} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    list(APPEND runtime PkgConfig::grpc)
  endif()
  foreach(proto IN LISTS arg_PROTOS)
    cmake_path(REMOVE_EXTENSION proto OUTPUT_VARIABLE stem)
    foreach(kind IN LISTS kinds)
      list(APPEND outputs ${out}/${stem}.${kind}.cc ${out}/${stem}.${kind}.h)
    endforeach()
  endforeach()
  add_custom_command(OUTPUT ${outputs} DEPENDS ${inputs}
    COMMAND protobuf::protoc -I ${arg_ROOT} ${flags} ${inputs})
  add_library(whatsit_${name} STATIC ${outputs})
  add_library(whatsit::${name} ALIAS whatsit_${name})
  target_include_directories(whatsit_${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
  target_link_libraries(whatsit_${name} PUBLIC ${runtime})
endfunction()

# Sets <result> to the targets of a folder and of all folders below it.
function(whatsit_targets_below folder result)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    whatsit_targets_below(${child} below)
    list(APPEND targets ${below})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()
