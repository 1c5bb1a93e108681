#include "store/results_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/collect.hpp"
#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/suggest.hpp"
#include "store/file.hpp"
#include "store/folder/file_names.hpp"
#include "store/hdf5/handle.hpp"

namespace netfit::store {
namespace h5 {
namespace {

std::string adopt_text(char* text) {
  const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
  return text == nullptr ? "" : text;
}

/// The callback of the library's iterations, through which no exception may pass.
template <class Info>
herr_t collect_name(hid_t, const char* name, const Info*, void* names) noexcept {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

std::vector<std::string> members_of(hid_t root, const std::string& group) {
  std::vector<std::string> names;
  checked(H5Literate_by_name(root, group.c_str(), H5_INDEX_CRT_ORDER, H5_ITER_INC, nullptr,
                             collect_name<H5L_info_t>, &names, H5P_DEFAULT));
  return names;
}

void read_scalar(hid_t attribute, hid_t type, void* value) {
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) throw Error{};
  checked(H5Aread(attribute, type, value));
}

std::map<std::string, std::string> attributes_of(hid_t object) {
  std::map<std::string, std::string> attributes;
  std::vector<std::string> names;
  checked(
      H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name<H5A_info_t>, &names));
  for (const std::string& name : names) {
    const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
    char* value = nullptr;
    read_scalar(attribute, text_type(), static_cast<void*>(&value));
    attributes[name] = adopt_text(value);
  }
  return attributes;
}

class ColumnReader {
 public:
  ColumnReader(hid_t group, const std::string& name)
      : dataset_(H5Dopen2(group, name.c_str(), H5P_DEFAULT)), name_(name) {
    const Handle space(H5Dget_space(dataset_));
    if (H5Sget_simple_extent_ndims(space) != 1) throw Error{};
    checked(H5Sget_simple_extent_dims(space, &rows_, nullptr));
    read_scalar(Handle(H5Aopen(dataset_, checksum_attribute, H5P_DEFAULT)), H5T_NATIVE_UINT64,
                &stored_checksum_);
  }

  hsize_t rows() const { return rows_; }

  Column empty_piece() const {
    const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset_)));
    if (kind == H5T_STRING) return {name_, Texts{}};
    if (kind == H5T_INTEGER) return {name_, Counts{}};
    return {name_, Numbers{}};
  }

  /// Pieces must be read in order. The last one throws if the column is damaged.
  void read_piece(hsize_t first, Column& piece) {
    const hsize_t count = std::min(piece_rows, rows_ - first);
    const auto read = [&](void* cells) {
      if (count == 0) return;
      checked(H5Dread(dataset_, type_of(piece), space_of(count), rows_of(dataset_, first, count),
                      H5P_DEFAULT, cells));
    };
    std::visit(
        [&]<class Cells>(Cells& cells) {
          cells.resize(count);
          if constexpr (std::is_same_v<Cells, Texts>) {
            std::vector<char*> texts(count);
            read(static_cast<void*>(texts.data()));
            std::transform(texts.begin(), texts.end(), cells.begin(), adopt_text);
          } else {
            read(cells.data());
          }
        },
        piece.cells);
    checksum_ = with_piece(checksum_, piece);
    if (first + count == rows_ && checksum_ != stored_checksum_) throw Error{};
  }

 private:
  Handle dataset_;
  std::string name_;
  hsize_t rows_ = 0;
  std::uint64_t stored_checksum_ = 0;
  std::uint64_t checksum_ = 0;
};

void read_table(hid_t root, const std::string& name, const std::vector<std::string>& columns,
                const TableSink& sink) {
  const Handle group(H5Gopen2(root, name.c_str(), H5P_DEFAULT));
  std::vector<ColumnReader> readers;
  Table chunk;
  for (const std::string& column : columns) {
    chunk.columns.push_back(readers.emplace_back(group, column).empty_piece());
    if (readers.back().rows() != readers.front().rows()) throw Error{};
  }
  const hsize_t rows = readers.empty() ? 0 : readers.front().rows();
  for (hsize_t first = 0; first == 0 || first < rows; first += piece_rows) {
    for (std::size_t i = 0; i < readers.size(); ++i) readers[i].read_piece(first, chunk.columns[i]);
    sink(chunk);
  }
}

void require_member(const std::filesystem::path& file, std::string_view kind,
                    const std::string& name, const std::vector<std::string>& known) {
  if (std::find(known.begin(), known.end(), name) != known.end()) return;
  throw InputError(
      fmt::format("{} has no {} '{}'; {}", file.string(), kind, name, suggest(name, known)));
}

template <class Read>
auto reading(const std::filesystem::path& file, Read read) {
  try {
    return read();
  } catch (const Error&) {
    throw InputError(fmt::format("{} is damaged or was edited; resume the run to write it again",
                                 file.string()));
  }
}

}  // namespace
}  // namespace h5

struct ResultsFile::Open {
  std::filesystem::path path;
  h5::Handle root;
};

ResultsFile::ResultsFile(const std::filesystem::path& file) {
  if (!File::open_to_read(file)) {
    throw InputError(
        fmt::format("{} does not exist; a run writes it when it has finished", file.string()));
  }
  open_ = h5::reading(file, [&] {
    const h5::Handle access = h5::file_access();
    return std::make_unique<Open>(
        Open{file, h5::Handle(H5Fopen(file.c_str(), H5F_ACC_RDONLY, access))});
  });
  const auto format = parse_count(attributes()["format"]);
  if (!format) throw InputError(fmt::format("{} was not written by netfit", file.string()));
  refuse_newer_format(file, *format, results_format);
}

ResultsFile::~ResultsFile() = default;

std::map<std::string, std::string> ResultsFile::attributes() const {
  return h5::reading(open_->path, [&] { return h5::attributes_of(open_->root); });
}

std::vector<std::string> ResultsFile::table_names() const {
  return h5::reading(open_->path, [&] { return h5::members_of(open_->root, "/"); });
}

std::vector<std::string> ResultsFile::column_names(const std::string& table) const {
  h5::require_member(open_->path, "table", table, table_names());
  return h5::reading(open_->path, [&] { return h5::members_of(open_->root, table); });
}

void ResultsFile::read(const std::string& table, const TableSink& sink) const {
  read(table, column_names(table), sink);
}

void ResultsFile::read(const std::string& table, const std::vector<std::string>& columns,
                       const TableSink& sink) const {
  const auto known = column_names(table);
  for (const std::string& column : columns)
    h5::require_member(open_->path, "column", column, known);
  h5::reading(open_->path, [&] { h5::read_table(open_->root, table, columns, sink); });
}

Table ResultsFile::read(const std::string& table) const {
  Table whole;
  read(table, collect_into(whole));
  return whole;
}

}  // namespace netfit::store
