#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/input/formats.hpp"

namespace netfit::data {

struct FileType {
  std::optional<Format> format;  ///< if netfit reads it; the rest is for the message if not
  std::string title, remedy;
};

/// What the opening bytes of a file show it to be, or else the extension of its name.
std::optional<FileType> recognise_file(std::string_view name, std::string_view opening);

/// The opening of a file from its comment like `% bip unweighted` on; empty if it has none.
std::string_view konect_header(std::string_view opening);

/// A workbook, an archive or another binary format, by its opening bytes alone.
std::optional<FileType> recognise_binary(std::string_view opening);

}  // namespace netfit::data
