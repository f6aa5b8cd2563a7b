#include "core/report/lettering.h"

#include <stb_truetype.h>

#include <algorithm>
#include <bit>
#include <opencv2/core.hpp>
#include <string>

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "kWhatsitFont: .incbin \"" WHATSIT_FONT
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char kWhatsitFont[];

namespace whatsit {
namespace {

std::u32string Characters(std::string_view utf8) {
  std::u32string characters;
  for (const unsigned char byte : utf8) {
    const int leading_ones = std::countl_one(byte);
    const char32_t bits = byte & (0xFF >> leading_ones);
    if (leading_ones == 1 && !characters.empty()) {
      characters.back() = (characters.back() << 6 | bits) & 0x1FFFFF;
    } else {
      characters += bits;
    }
  }
  return characters;
}

class Font {
 public:
  explicit Font(int height) : height_(height) {
    stbtt_InitFont(&font_, kWhatsitFont, 0);
    scale_ = stbtt_ScaleForPixelHeight(&font_, height);
    int ascent = 0;
    stbtt_GetFontVMetrics(&font_, &ascent, nullptr, nullptr);
    baseline_ = cvRound(ascent * scale_);
  }

  int Width(const std::u32string& text) const {
    float width = 0;
    for (const char32_t character : text) width += Advance(character);
    return cvFloor(width) + 1;
  }

  cv::Mat1b Set(const std::u32string& text) const {
    cv::Mat1b line = cv::Mat1b::zeros(height_, Width(text));
    float x = 0;
    for (const char32_t character : text) {
      Stamp(character, x, line);
      x += Advance(character);
    }
    return line;
  }

 private:
  float Advance(int character) const {
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font_, character, &advance, nullptr);
    return advance * scale_;
  }

  void Stamp(int character, float x, cv::Mat1b& line) const {
    cv::Rect box;
    unsigned char* pixels =
        stbtt_GetCodepointBitmapSubpixel(&font_, scale_, scale_, x - cvFloor(x), 0, character,
                                         &box.width, &box.height, &box.x, &box.y);
    box += cv::Point(cvFloor(x), baseline_);
    if (const cv::Rect shown = box & cv::Rect({}, line.size()); pixels && !shown.empty()) {
      const cv::Mat1b glyph(box.height, box.width, pixels);
      cv::add(line(shown), glyph(shown - box.tl()), line(shown));
    }
    stbtt_FreeBitmap(pixels, nullptr);
  }

  stbtt_fontinfo font_{};
  int height_;
  float scale_ = 0;
  int baseline_ = 0;
};

}  // namespace

cv::Mat1b Lettering(std::string_view text, int height, int max_width) {
  const Font font(height);
  const std::u32string whole = Characters(text);
  std::u32string fitted = whole;
  for (int kept = (std::ssize(whole) - 1) / 2; kept >= 0 && font.Width(fitted) > max_width;
       --kept) {
    fitted = whole.substr(0, kept) + U'…' + whole.substr(whole.size() - kept);
  }
  const cv::Mat1b line = font.Set(fitted);
  return line.colRange(0, std::clamp(max_width, 1, line.cols));
}

}  // namespace whatsit
