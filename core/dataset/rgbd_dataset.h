#pragma once

#include <optional>
#include <string>

#include "core/dataset/entry.h"
#include "core/dataset/folder.h"

// The layout of the RGB-D Object Dataset (Lai, Bo, Ren and Fox 2011). Frame F of video V of a
// category's instance N has the stem category/category_N/category_N_V_F, and these files:
//
//              picture     depth            mask            other
//   cropped    _crop.png   _depthcrop.png   _maskcrop.png   _loc.txt, the crop's corner
//   full       .png        _depth.png       _mask.png
//
// Some frames also have _pose.txt, the angle. Videos 1, 2 and 4 look down by 30, 45 and 60 degrees.

namespace whatsit {

// The entry of `file`, if it is such a picture. A frame that is there in both forms counts once.
std::optional<Entry> ReadRgbdDatasetFrame(const FolderListing& folder, const std::string& file);

// Whether `file` is any other file of such a frame.
bool IsRgbdDatasetCompanion(const FolderListing& folder, const std::string& file);

}  // namespace whatsit
