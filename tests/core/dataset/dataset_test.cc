#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "core/dataset/folder.h"
#include "core/dataset/manifest.h"
#include "core/dataset/name_pattern.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using std::string_literals::operator""s;
using testing::ElementsAre;
using testing::SizeIs;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

TEST(Manifest, ReadsEveryColumnInAnyOrder) {
  ASSERT_OK_AND_ASSIGN(
      const Manifest manifest,
      ParseManifest(
          "cy,cx,fy,fx,height,width,y,x,mask,depth_scale,depth,elevation,angle,category,"
          "instance,image\n4,3,2,1,40,30,20,-10.2,m.png,2e-4,d.png,-15,90,cup,007,i.png"));
  ASSERT_THAT(manifest.entries, SizeIs(1));
  const Entry& entry = manifest.entries[0];
  EXPECT_OK(entry.problem);
  EXPECT_EQ(std::tie(entry.image, entry.depth, entry.mask, entry.instance, entry.category),
            std::tuple("i.png", "d.png", "m.png", "007", "cup"));
  EXPECT_EQ(entry.viewpoint, (Viewpoint{90, -15}));
  EXPECT_EQ(entry.box, cv::Rect(-10, 20, 30, 40));
  EXPECT_EQ(entry.depth_metres_per_unit, 2e-4);
  const auto [fx, fy, cx, cy] = entry.camera.value();
  EXPECT_EQ(std::tie(fx, fy, cx, cy), std::tuple(1, 2, 3, 4));
}

TEST(Manifest, ReadsTheSameHoweverItWasSavedOrTyped) {
  for (const char* text : {
           "image,instance,angle\na/b.png,Café mug,270.5\n",
           "\uFEFFimage,instance,angle\r\na\\b.png,Café mug,270.5\r\n",
           "image,instance,angle\ra/b.png,Café mug,630.5\r",
           "sep=;\nimage;instance;angle\na/b.png;Café mug;270,5",
           "image\tinstance\tmask\tangle\na/b.png\tCafé mug\t\t-89.5",
           "Image list, May\n\n Image , INSTANCE ,Angle (deg),,\n,,,,\na/b.png, Café mug "
           ",270.5°,,\n",
           "\"image\",\"instance\",\"angle\"\n\"a/b.png\",\"Café\u00A0mug\u00A0\",\"\u221289,5 "
           "deg\"\n",
           "image,instance,angle\n\uFEFFimage,instance,angle\na/b.png,Café mug,+270.5\n",
           "\uFEFFTaught in May, aisle 3;;\r\n;;\r\nIMAGE;Instance ;Angle [°]\r\n"
           "a\\b.png;Café mug;\u201389,5\u202F°\r\n;;\r\n",
       }) {
    SCOPED_TRACE(text);
    ASSERT_OK_AND_ASSIGN(const Manifest manifest, ParseManifest(text));
    ASSERT_THAT(manifest.entries, SizeIs(1));
    EXPECT_OK(manifest.entries[0].problem);
    EXPECT_EQ(manifest.entries[0].image, "a/b.png");
    EXPECT_EQ(manifest.entries[0].instance, "Café mug");
    EXPECT_EQ(manifest.entries[0].viewpoint, Viewpoint{.angle_degrees = 270.5});
  }
}

TEST(Manifest, WrapsAnglesAsPeopleTypeThem) {
  ASSERT_OK_AND_ASSIGN(const Manifest manifest,
                       ParseManifest("image,angle\na,-90\nb,370\nc,45°\nd,360\ne,-1e-9\n"));
  std::vector<float> angles;
  angles.reserve(manifest.entries.size());
  for (const Entry& entry : manifest.entries) {
    angles.push_back(entry.viewpoint.angle_degrees.value());
  }
  EXPECT_THAT(angles, ElementsAre(270, 10, 45, 0, 0));
}

TEST(Manifest, TakesUnitsInHeadings) {
  ASSERT_OK_AND_ASSIGN(const Manifest manifest,
                       ParseManifest("image,X (px),Y [px],Width (pixels),height_px\na,1,2,3,4"));
  EXPECT_EQ(manifest.entries.at(0).box, cv::Rect(1, 2, 3, 4));
}

// Every heading with one letter left out, doubled or exchanged with the next.
std::vector<std::string> Slips(const std::string& name) {
  std::vector<std::string> slips;
  for (size_t i = 0; i < name.size(); ++i) {
    slips.push_back(std::string(name).erase(i, 1));
    slips.push_back(std::string(name).insert(i, 1, name[i]));
    if (i > 0) slips.push_back(std::string(name).erase(i, 1).insert(i - 1, 1, name[i]));
  }
  return slips;
}

TEST(Manifest, FailsForAnyOneSlipInAnyHeading) {
  std::vector<std::string> names;
  names.reserve(kColumnCount);
  for (size_t i = 0; i < kColumnCount; ++i) names.push_back(ColumnName(static_cast<Column>(i)));
  for (size_t i = 0; i < names.size(); ++i) {
    for (const std::string& slip : Slips(names[i])) {
      if (FindColumn(slip) == static_cast<Column>(i)) continue;
      std::vector<std::string> headings = names;
      headings[i] = slip;
      const absl::StatusOr<Manifest> manifest =
          ParseManifest(absl::StrJoin(headings, ",") + "\n1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1");
      EXPECT_FALSE(manifest.ok() && manifest->entries.at(0).problem.ok()) << slip;
    }
  }
}

TEST(Manifest, CountsBlankLinesAndThoseWithinACell) {
  ASSERT_OK_AND_ASSIGN(
      const Manifest manifest,
      ParseManifest("image,notes\r\n\r\na.png,\"two\r\nlines\"\r\nb.png,12\" long"));
  ASSERT_THAT(manifest.entries, SizeIs(2));
  EXPECT_EQ(manifest.entries[0].line, 3);
  EXPECT_EQ(manifest.entries[1].line, 5);
}

TEST(Manifest, ABadRowNamesItsColumnAndSpoilsNoOther) {
  for (const auto& [row, words] : std::map<std::string, std::string>{
           {"a.png,left", "column 2 (angle): \"left\" is not a number"},
           {"a.png,nan", "column 2 (angle)"},
           {"a.png,0,91", "column 3 (elevation)"},
           {",0", "column 1 (image)"},
           {"a.png,,,1,2,3", "column 7 (height): missing"},
           {"a.png,,,1,2,0,4", "column 6 (width): \"0\" must be above zero"},
           {"a.png,,,1e20,2,3,4", "out of range"},
           {"a.png,,,\"1,200\",2,3,4", "thousands or a fraction"},
           {"a.png,12,5,0,1,2,3,4", "column 8 has no heading"}}) {
    ASSERT_OK_AND_ASSIGN(
        const Manifest manifest,
        ParseManifest("image,angle,elevation,x,y,width,height\n" + row + "\nb.png,30\n"));
    ASSERT_THAT(manifest.entries, SizeIs(2));
    EXPECT_THAT(manifest.entries[0].problem, FailsWith(kInvalid, words));
    EXPECT_OK(manifest.entries[1].problem);
    EXPECT_EQ(manifest.entries[1].viewpoint.angle_degrees, 30);
  }
}

TEST(Manifest, RefusesATableThatCannotBeTrusted) {
  for (const auto& [text, words] : std::map<std::string, std::string>{
           {"", "empty"},
           {"a.png,mug\n", "no column is headed \"image\""},
           {"image,angel\n",
            "line 1, column 2: there is no column \"angel\"; did you mean \"angle\""},
           {"title\nimage,catagory\n", "line 2, column 2"},
           {"image,mask_path\n", "did you mean \"mask\""},
           {"image,angle,Angle\n", "comes twice"},
           {"image,notes\na.png,\"open\nb.png,\n", "line 2, column 2: a quote is never closed"},
           {"image\n\xED\xA0\x80.png\n", "line 2, column 1: this is not UTF-8"},
           {"image;angle\ra.png;45\xB0\r", "line 2, column 2: this is not UTF-8"},
           {"i\0m\0a\0g\0e\0"s, "line 1, column 1: this is not UTF-8"}}) {
    EXPECT_THAT(ParseManifest(text), FailsWith(kInvalid, words));
  }
}

TEST(Manifest, ReportsColumnsThatItIgnores) {
  ASSERT_OK_AND_ASSIGN(const Manifest manifest, ParseManifest("id,image,weight\n1,a.png,3\n"));
  EXPECT_THAT(manifest.ignored_columns, ElementsAre("id", "weight"));
}

TEST(NamePattern, ReadsTheFieldsThatItNamesAndKeepsTheRest) {
  ASSERT_OK_AND_ASSIGN(const NamePattern pattern, NamePattern::Parse("{instance}_{angle}.jpg"));
  Entry entry{.image = "shelf/Red_mug_2_-22.5.JPG", .instance = "shelf", .category = "mugs"};
  ASSERT_OK(pattern.Label(entry));
  EXPECT_EQ(std::tie(entry.instance, entry.category), std::tuple("Red_mug_2", "mugs"));
  EXPECT_EQ(entry.viewpoint, Viewpoint{.angle_degrees = 337.5});
}

TEST(NamePattern, CoversFoldersAndSkipsStars) {
  ASSERT_OK_AND_ASSIGN(const NamePattern pattern,
                       NamePattern::Parse("{category}/obj{instance} (*)-{elevation}-{angle}.*"));
  Entry entry{.image = "/data/cups/obj10 (copy)-30-045.png"};
  ASSERT_OK(pattern.Label(entry));
  EXPECT_EQ(std::tie(entry.instance, entry.category), std::tuple("10", "cups"));
  EXPECT_EQ(entry.viewpoint, (Viewpoint{45, 30}));
}

TEST(NamePattern, MustMatchAWholeName) {
  ASSERT_OK_AND_ASSIGN(const NamePattern pattern, NamePattern::Parse("obj{angle}.png"));
  for (const char* name : {"my-obj1.png", "obj1.png.bak", "obj1xpng", "objA.png"}) {
    Entry entry{.image = name};
    EXPECT_THAT(pattern.Label(entry), FailsWith(kInvalid, "does not match")) << name;
  }
}

TEST(NamePattern, RefusesAFaultyPattern) {
  EXPECT_THAT(NamePattern::Parse("{name}.png"), FailsWith(kInvalid, "{name} is not a field"));
  EXPECT_THAT(NamePattern::Parse("{angle}_{angle}"), FailsWith(kInvalid, "twice"));
  EXPECT_THAT(NamePattern::Parse("{instance}{angle}"), FailsWith(kInvalid, "nothing parts"));
  EXPECT_THAT(NamePattern::Parse("{angle.png"), FailsWith(kInvalid, "brace"));
  EXPECT_THAT(NamePattern::Parse("*.png"), FailsWith(kInvalid, "no field"));
}

LabelledFolder Label(const std::map<std::string, std::string>& files) {
  FolderListing listing{.name = "photos",
                        .read = [&](const std::string& f) { return files.at(f); }};
  for (const auto& file : files) listing.files.insert(file.first);
  return LabelFolder(listing);
}

MATCHER_P2(IsOf, category, instance, "") {
  return arg.category == category && arg.instance == instance;
}

TEST(Folder, ParentsNameInstancesAndGrandparentsInsideNameCategories) {
  const LabelledFolder folder = Label(
      {{"a.JPG", ""}, {"b/a.png", ""}, {"c/d/a.HEIC", ""}, {"e/f/g/a.tif", ""}, {"notes.txt", ""}});
  EXPECT_THAT(folder.entries,
              ElementsAre(IsOf("", "photos"), IsOf("", "b"), IsOf("c", "d"), IsOf("f", "g")));
  EXPECT_THAT(folder.ignored_files, ElementsAre("notes.txt"));
}

TEST(Folder, ReadsCropsOfTheRgbdObjectDataset) {
  const std::string stem = "soda_can/soda_can_3/soda_can_3_4_16";
  const LabelledFolder folder = Label({{stem + "_crop.png", ""},
                                       {stem + "_depthcrop.png", ""},
                                       {stem + "_maskcrop.png", ""},
                                       {stem + "_loc.txt", "301,201\n"},
                                       {stem + "_pose.txt", "25.5\n"}});
  ASSERT_THAT(folder.entries, ElementsAre(IsOf("soda_can", "soda_can_3")));
  const Entry& entry = folder.entries[0];
  EXPECT_EQ(entry.depth, stem + "_depthcrop.png");
  EXPECT_EQ(entry.mask, stem + "_maskcrop.png");
  EXPECT_EQ(entry.viewpoint, (Viewpoint{25.5, 60}));
  EXPECT_EQ(entry.camera.value().cx, 19.5);
  EXPECT_THAT(folder.ignored_files, SizeIs(0));
}

TEST(Folder, ReadsFullFramesOfTheRgbdObjectDataset) {
  const std::string stem = "apple_1/apple_1_2_7";
  const LabelledFolder folder =
      Label({{stem + ".png", ""}, {stem + "_depth.png", ""}, {stem + "_mask.png", ""}});
  ASSERT_THAT(folder.entries, ElementsAre(IsOf("apple", "apple_1")));
  EXPECT_EQ(folder.entries[0].mask, stem + "_mask.png");
  EXPECT_EQ(folder.entries[0].viewpoint, Viewpoint{.elevation_degrees = 45});
}

TEST(Folder, DoesNotTakeNumberedPhotosForThatDataset) {
  const LabelledFolder folder = Label({{"mug_1/mug_1_2_7.png", ""}});
  ASSERT_THAT(folder.entries, ElementsAre(IsOf("", "mug_1")));
  EXPECT_EQ(folder.entries[0].viewpoint, Viewpoint{});
}

}  // namespace
}  // namespace whatsit
