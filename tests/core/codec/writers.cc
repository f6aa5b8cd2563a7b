#include "tests/core/codec/writers.h"

// jpeglib.h needs FILE and size_t.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
// clang-format on

#include <libheif/heif.h>
#include <tiffio.h>
#include <webp/encode.h>
#include <webp/mux.h>
#include <zlib.h>

#include <array>
#include <opencv2/core.hpp>

#include "client/cli/sources/files.h"
#include "core/codec/encode.h"
#include "tests/support/programs.h"

namespace whatsit::writers {
namespace {

using std::string_literals::operator""s;

std::string LittleEndian(const std::vector<int>& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(int)};
}

std::string BigEndian(uint32_t number) {
  const std::string reversed = LittleEndian({static_cast<int>(number)});
  return {reversed.rbegin(), reversed.rend()};
}

heif_image* HeifImage(const cv::Mat& samples) {
  heif_image* image = nullptr;
  heif_image_create(
      samples.cols, samples.rows, heif_colorspace_RGB,
      samples.channels() == 4 ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, &image);
  heif_image_add_plane(image, heif_channel_interleaved, samples.cols, samples.rows, 8);
  int step = 0;
  uint8_t* plane = heif_image_get_plane(image, heif_channel_interleaved, &step);
  samples.copyTo(cv::Mat(samples.size(), samples.type(), plane, step));
  return image;
}

void SetPalette(TIFF* tiff) {
  cv::Mat1w palette(3, 256);
  palette.forEach([](uint16_t& value, const int* at) { value = (at[0] + 1) * at[1] % 256 * 257; });
  TIFFSetField(tiff, TIFFTAG_COLORMAP, palette[0], palette[1], palette[2]);
}

void WriteTiles(TIFF* tiff, const cv::Mat& samples, cv::Size tile) {
  cv::Mat padded;
  cv::copyMakeBorder(samples, padded, 0, tile.height, 0, tile.width, cv::BORDER_REPLICATE);
  for (int y = 0; y < samples.rows; y += tile.height) {
    for (int x = 0; x < samples.cols; x += tile.width) {
      TIFFWriteTile(tiff, padded(cv::Rect({x, y}, tile)).clone().data, x, y, 0, 0);
    }
  }
}

}  // namespace

cv::Mat3b Ramp(int width, int height) {
  cv::Mat3b rgb(height, width);
  rgb.forEach([&](cv::Vec3b& pixel, const int* at) {
    pixel = cv::Vec3b(255 * at[1] / width, 255 * at[0] / height, 90);
  });
  return rgb;
}

std::string Bytes(const cv::Mat& samples) { return {samples.datastart, samples.dataend}; }

std::string Exif(int orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) +
         std::string(6, '\0');
}

std::string Jpeg(const cv::Mat& samples, bool progressive) {
  constexpr std::array kSpaces = {JCS_GRAYSCALE, JCS_UNKNOWN, JCS_RGB, JCS_CMYK};
  jpeg_error_mgr errors;
  jpeg_compress_struct info{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&info);
  std::string bytes(1 << 16, '\0');
  auto* buffer = reinterpret_cast<unsigned char*>(bytes.data());
  unsigned long size = bytes.size();
  jpeg_mem_dest(&info, &buffer, &size);
  info.image_width = samples.cols;
  info.image_height = samples.rows;
  info.input_components = samples.channels();
  info.in_color_space = kSpaces.at(samples.channels() - 1);
  jpeg_set_defaults(&info);
  if (progressive) jpeg_simple_progression(&info);
  jpeg_start_compress(&info, TRUE);
  for (int y = 0; y < samples.rows; ++y) {
    auto* row = const_cast<JSAMPROW>(samples.ptr(y));
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
  jpeg_destroy_compress(&info);
  return bytes.substr(0, size);
}

std::string JpegWithExif(const cv::Mat3b& rgb, const std::string& exif) {
  const std::string size = BigEndian(exif.size() + 8).substr(2);
  return Jpeg(rgb).insert(2, "\xFF\xE1" + size + "Exif\0\0"s + exif);
}

std::string PngChunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return BigEndian(data.size()) + body +
         BigEndian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

std::string PngHeader(uint32_t width, uint32_t height) {
  return "\x89PNG\r\n\x1A\n" +
         PngChunk("IHDR", BigEndian(width) + BigEndian(height) + "\x08\0\0\0\0"s);
}

std::string PngWithExif(const cv::Mat3b& rgb, const std::string& exif) {
  return EncodePng(rgb)->insert(PngHeader(1, 1).size(), PngChunk("eXIf", exif));
}

std::string Webp(const cv::Mat& samples, const std::string& exif) {
  const auto encode = samples.channels() == 4 ? WebPEncodeLosslessRGBA : WebPEncodeLosslessRGB;
  uint8_t* pixels = nullptr;
  const size_t size =
      encode(samples.data, samples.cols, samples.rows, static_cast<int>(samples.step), &pixels);
  WebPData data{pixels, size};
  WebPMux* container = WebPMuxCreate(&data, /*copy_data=*/1);
  WebPFree(pixels);
  data = {reinterpret_cast<const uint8_t*>(exif.data()), exif.size()};
  if (!exif.empty()) WebPMuxSetChunk(container, "EXIF", &data, /*copy_data=*/1);
  WebPMuxAssemble(container, &data);
  std::string bytes(data.bytes, data.bytes + data.size);
  WebPDataClear(&data);
  WebPMuxDelete(container);
  return bytes;
}

std::string Heic(const cv::Mat& samples, int orientation) {
  const TemporaryFolder folder;
  heif_context* context = heif_context_alloc();
  heif_encoder* encoder = nullptr;
  if (heif_context_get_encoder_for_format(context, heif_compression_HEVC, &encoder).code == 0) {
    heif_image* image = HeifImage(samples);
    heif_encoding_options* options = heif_encoding_options_alloc();
    options->image_orientation = static_cast<heif_orientation>(orientation);
    heif_encoder_set_lossy_quality(encoder, 90);
    heif_encoder_set_parameter_string(encoder, "preset", "ultrafast");
    heif_context_encode_image(context, image, encoder, options, nullptr);
    heif_context_write_to_file(context, (folder / "a.heic").c_str());
    heif_encoding_options_free(options);
    heif_image_release(image);
    heif_encoder_release(encoder);
  }
  heif_context_free(context);
  return cli::ReadFile(folder / "a.heic").value_or("");
}

std::string Tiff(const cv::Mat& samples, const std::map<uint32_t, int>& tags) {
  std::map<uint32_t, int> all = tags;
  all.insert(
      {{TIFFTAG_IMAGEWIDTH, samples.cols},
       {TIFFTAG_IMAGELENGTH, samples.rows},
       {TIFFTAG_SAMPLESPERPIXEL, samples.channels()},
       {TIFFTAG_BITSPERSAMPLE, static_cast<int>(samples.elemSize1() * 8)},
       {TIFFTAG_SAMPLEFORMAT, samples.depth() == CV_32F ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
       {TIFFTAG_PHOTOMETRIC, samples.channels() >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
       {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
       {TIFFTAG_ROWSPERSTRIP, 8}});
  const TemporaryFolder folder;
  TIFF* tiff = TIFFOpen((folder / "a.tif").c_str(), "wb");
  for (const auto& [tag, value] : all) TIFFSetField(tiff, tag, value);
  if (all[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_PALETTE) SetPalette(tiff);
  if (TIFFIsTiled(tiff) != 0) {
    WriteTiles(tiff, samples, {all[TIFFTAG_TILEWIDTH], all[TIFFTAG_TILELENGTH]});
  } else {
    cv::Mat swapped_in_place = samples.clone();
    for (int y = 0; y < samples.rows; ++y) TIFFWriteScanline(tiff, swapped_in_place.ptr(y), y);
  }
  TIFFClose(tiff);
  return *cli::ReadFile(folder / "a.tif");
}

std::string BmpHeader(int width, int height, int pixel_bits, int compression,
                      const std::vector<int>& table) {
  const int offset = 54 + 4 * static_cast<int>(table.size());
  return "BM" +
         LittleEndian(
             {0, 0, offset, 40, width, height, pixel_bits << 16 | 1, compression, 0, 0, 0, 0, 0}) +
         LittleEndian(table);
}

std::string Bmp(const cv::Mat3b& rgb) {
  std::string bytes = BmpHeader(rgb.cols, rgb.rows);
  for (int y = rgb.rows - 1; y >= 0; --y) {
    for (const cv::Vec3b& p : cv::Mat3b(rgb.row(y))) bytes += Bytes(cv::Mat1b({p[2], p[1], p[0]}));
  }
  return bytes;
}

}  // namespace whatsit::writers
