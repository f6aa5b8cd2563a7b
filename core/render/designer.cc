#include "core/render/designer.h"

#include <array>
#include <cmath>

namespace whatsit {
namespace {

// The share of a range over which the instances of one category spread.
constexpr float kInstanceSpread = 0.4F;

// A kind of colour, as ranges of saturation and value.
struct Tone {
  float low_saturation, high_saturation, low_value, high_value;
};

constexpr std::array kTones = {
    Tone{0.65F, 1, 0.65F, 1},         // Vivid.
    Tone{0.6F, 1, 0.4F, 0.8F},        // Deep.
    Tone{0.15F, 0.45F, 0.75F, 1},     // Pastel.
    Tone{0.15F, 0.55F, 0.35F, 0.7F},  // Dull.
    Tone{0, 0.12F, 0.78F, 1},         // White.
    Tone{0, 0.5F, 0.12F, 0.35F},      // Dark.
};

Material Uniform(const cv::Vec3b& colour, float gloss) { return {cv::Mat3b(1, 1, colour), gloss}; }

}  // namespace

float Designer::Vary(float low, float high) {
  const float shared = category_.Uniform(0, 1 - kInstanceSpread);
  return std::lerp(low, high, shared + instance_.Uniform(0, kInstanceSpread));
}

cv::Vec3b Designer::Colour() {
  const int usual_tone = Choose(kTones.size());
  const Tone& tone = kTones[instance_.Chance(0.6F) ? usual_tone : instance_.Below(kTones.size())];
  // Reds, yellows and browns are the most common colours in a home.
  const float hue_degrees =
      instance_.Chance(0.35F) ? instance_.Uniform(-10, 60) : instance_.Uniform(0, 360);
  const float saturation = instance_.Uniform(tone.low_saturation, tone.high_saturation);
  return FromHsv(hue_degrees, saturation, instance_.Uniform(tone.low_value, tone.high_value));
}

Material Designer::Paint(std::initializer_list<Pattern> patterns) {
  const Pattern pattern = patterns.begin()[Choose(patterns.size())];
  const Palette palette{Colour(), Colour(), Colour()};
  const Random layout(category_.Bits());
  const Random detail(instance_.Bits());
  return {PaintTexture(pattern, palette, layout, detail), Vary(0, 1)};
}

Material Designer::Skin(float low_hue_degrees, float high_hue_degrees) {
  const float hue_degrees = Vary(low_hue_degrees, high_hue_degrees);
  const float saturation = Vary(0.4F, 1);
  const float value = Vary(0.45F, 1);
  const float blush_degrees = instance_.Uniform(-30, 30);
  const Palette palette{FromHsv(hue_degrees, saturation, value),
                        FromHsv(hue_degrees + blush_degrees, saturation, value * 0.8F)};
  const Random layout(category_.Bits());
  const Random detail(instance_.Bits());
  return {PaintTexture(Pattern::kMottled, palette, layout, detail), Vary(0, 0.8F)};
}

Material Rubber() { return Uniform({38, 38, 40}, 0.1F); }
Material Steel() { return Uniform({175, 178, 184}, 1); }
Material DarkGlass() { return Uniform({45, 60, 75}, 1); }

}  // namespace whatsit
