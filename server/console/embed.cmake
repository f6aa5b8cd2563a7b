# Writes OUTPUT, which defines Assets() of assets.h to be the files NAMES of FOLDER.

foreach(name IN LISTS NAMES)
  file(READ ${FOLDER}/${name} digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${digits}")
  string(APPEND entries "      {\"${name}\"sv, \"${escaped}\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"server/console/assets.h\"

std::span<const whatsit::server::Asset> whatsit::server::Assets() {
  using namespace std::string_view_literals;
  static constexpr Asset kAssets[] = {
${entries}  };
  return kAssets;
}
")
