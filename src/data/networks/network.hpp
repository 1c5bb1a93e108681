#pragma once

#include <array>
#include <filesystem>

#include "data/input/formats.hpp"
#include "data/networks/network_builder.hpp"
#include "data/tables/edge_columns.hpp"

namespace netfit::data {

inline constexpr std::array network_formats{Format::table, Format::konect, Format::matrix_market,
                                            Format::pajek, Format::gml,    Format::graphml};

struct NetworkOptions {
  FileOptions file;
  ColumnChoice columns;
  bool two_sided = false;  ///< the two ends of an edge are numbered apart
};

/// A file in one of `network_formats`, as a simple undirected network. Throws InputError.
Network read_network(const std::filesystem::path& path, const NetworkOptions& options,
                     Notes& notes);

}  // namespace netfit::data
