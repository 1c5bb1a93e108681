#include "data/networks/network.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "data/networks/readers.hpp"

namespace netfit::data {
namespace {

void check_network_options(const InputFile& file, Format format, const NetworkOptions& options) {
  if (format == Format::table || format == Format::konect) return;
  if (!options.columns.names.empty() || options.columns.headerless) {
    throw InputError(
        fmt::format("{} is {}, which has no columns; leave out --columns and --no-header",
                    file.name(), format_title(format)));
  }
  if (options.two_sided && format != Format::matrix_market) {
    throw InputError(
        fmt::format("{} is {}, whose nodes are all numbered together; leave out --two-sided",
                    file.name(), format_title(format)));
  }
}

NetworkBuilder read_in_format(InputFile& file, Format format, const NetworkOptions& options,
                              Notes& notes) {
  switch (format) {
    case Format::konect:
      return read_konect(file, options.columns, options.two_sided, notes);
    case Format::matrix_market:
      return read_matrix_market(file, options.two_sided, notes);
    case Format::pajek:
      return read_pajek(file);
    case Format::gml:
      return read_gml(file);
    case Format::graphml:
      return read_graphml(file);
    default:
      return read_edge_list(file, options.columns, options.two_sided, notes);
  }
}

}  // namespace

Network read_network(const std::filesystem::path& path, const NetworkOptions& options,
                     Notes& notes) {
  InputFile file(path, options.file.encoding);
  const Format format = choose_format(file, options.file.format, network_formats);
  check_network_options(file, format, options);
  if (format != Format::table) {
    notes.push_back(fmt::format("{}: read as {}", file.name(), format_title(format)));
  }
  return read_in_format(file, format, options, notes).finish(file.name(), notes);
}

}  // namespace netfit::data
