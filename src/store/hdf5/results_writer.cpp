#include "store/hdf5/results_writer.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <stdexcept>

#include "store/folder/file_names.hpp"
#include "store/hdf5/handle.hpp"

namespace netfit::store {
namespace h5 {
namespace {

/// Text is stored in smaller chunks, since only those that hold some take up space.
constexpr hsize_t text_chunk_rows = 1 << 10;

/// Without the times of creation, equal tables give equal files.
Handle creation_list(hid_t kind) {
  Handle list(H5Pcreate(kind));
  checked(H5Pset_obj_track_times(list, false));
  if (kind != H5P_DATASET_CREATE) {
    checked(H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  }
  return list;
}

void write_attribute(hid_t object, const std::string& name, hid_t type, const void* value) {
  Handle attribute(H5Acreate2(object, name.c_str(), type, Handle(H5Screate(H5S_SCALAR)),
                              H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
  attribute.close();
}

/// A column that fits in one piece is stored plainly; a longer one grows chunk by chunk.
Handle create_dataset(hid_t group, const Column& first_piece) {
  const hsize_t rows = first_piece.size();
  const Handle list = creation_list(H5P_DATASET_CREATE);
  const hsize_t most = rows < piece_rows ? rows : H5S_UNLIMITED;
  if (most == H5S_UNLIMITED) {
    const bool text = std::holds_alternative<Texts>(first_piece.cells);
    checked(H5Pset_chunk(list, 1, text ? &text_chunk_rows : &piece_rows));
  }
  return Handle(H5Dcreate2(group, first_piece.name.c_str(), type_of(first_piece),
                           Handle(H5Screate_simple(1, &rows, &most)), H5P_DEFAULT, list,
                           H5P_DEFAULT));
}

class ColumnWriter {
 public:
  ColumnWriter(hid_t group, const Column& like) : group_(group), piece_{like.name} {
    std::visit([&]<class Cells>(const Cells&) { piece_.cells = Cells{}; }, like.cells);
  }

  void append(const Column& column) {
    if (column.name != piece_.name || column.cells.index() != piece_.cells.index()) {
      throw std::logic_error("the chunks of a table differ in column " + column.name);
    }
    std::visit([&](const auto& cells) { append_cells(cells); }, column.cells);
  }

  void finish() {
    if (!dataset_ || piece_.size() > 0) write_piece();
    write_attribute(*dataset_, checksum_attribute, H5T_NATIVE_UINT64, &checksum_);
    dataset_->close();
  }

 private:
  template <class Cells>
  void append_cells(const Cells& cells) {
    Cells& piece = std::get<Cells>(piece_.cells);
    for (auto next = cells.begin(); next != cells.end();) {
      const auto room = static_cast<std::ptrdiff_t>(piece_rows - piece.size());
      const auto last = next + std::min(room, cells.end() - next);
      piece.insert(piece.end(), next, last);
      next = last;
      if (piece.size() < piece_rows) continue;
      write_piece();
      piece.clear();
    }
  }

  void write_piece() {
    const hsize_t end = written_ + piece_.size();
    if (dataset_) {
      checked(H5Dset_extent(*dataset_, &end));
    } else {
      dataset_.emplace(create_dataset(group_, piece_));
    }
    std::visit([&](const auto& cells) { write_cells(cells); }, piece_.cells);
    checksum_ = with_piece(checksum_, piece_);
    written_ = end;
  }

  template <class Cells>
  void write_cells(const Cells& cells) {
    if (!cells.empty()) write_rows(written_, cells.size(), cells.data());
  }

  /// Rows that were never written read as empty text.
  void write_cells(const Texts& texts) {
    std::vector<const char*> cells;
    for (std::size_t first = 0; first < texts.size(); first += text_chunk_rows) {
      const auto chunk =
          std::span(texts).subspan(first, std::min<hsize_t>(text_chunk_rows, texts.size() - first));
      if (std::all_of(chunk.begin(), chunk.end(), std::mem_fn(&std::string::empty))) continue;
      cells.clear();
      for (const std::string& text : chunk) cells.push_back(text.empty() ? nullptr : text.c_str());
      write_rows(written_ + first, cells.size(), static_cast<const void*>(cells.data()));
    }
  }

  void write_rows(hsize_t first, hsize_t count, const void* cells) {
    checked(H5Dwrite(*dataset_, type_of(piece_), space_of(count), rows_of(*dataset_, first, count),
                     H5P_DEFAULT, cells));
  }

  hid_t group_;
  Column piece_;
  std::optional<Handle> dataset_;
  hsize_t written_ = 0;
  std::uint64_t checksum_ = 0;
};

void write_table(hid_t root, const Outputs::NamedTable& table, File& file) {
  Handle group(H5Gcreate2(root, table.name.c_str(), H5P_DEFAULT, creation_list(H5P_GROUP_CREATE),
                          H5P_DEFAULT));
  std::vector<ColumnWriter> writers;
  hsize_t rows = 0;
  table.write([&](const Table& chunk) {
    if (writers.empty()) {
      for (const Column& column : chunk.columns) writers.emplace_back(group, column);
    }
    const auto uneven = [&](const Column& column) { return column.size() != chunk.rows(); };
    if (chunk.columns.size() != writers.size() ||
        std::any_of(chunk.columns.begin(), chunk.columns.end(), uneven)) {
      throw std::logic_error("the columns of table " + table.name + " are uneven");
    }
    for (std::size_t i = 0; i < writers.size(); ++i) writers[i].append(chunk.columns[i]);
    if (rows % piece_rows + chunk.rows() >= piece_rows) file.start_sync();
    rows += chunk.rows();
  });
  for (ColumnWriter& writer : writers) writer.finish();
  group.close();
}

void write_file(const std::filesystem::path& path, File& file, const Outputs& outputs) {
  const Handle access = file_access();
  Handle root(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation_list(H5P_FILE_CREATE), access));
  auto attributes = outputs.attributes;
  attributes["format"] = std::to_string(results_format);
  for (const auto& [name, text] : attributes) {
    const char* value = text.c_str();
    write_attribute(root, name, text_type(), static_cast<const void*>(&value));
  }
  for (const auto& table : outputs.tables) write_table(root, table, file);
  root.close();
}

}  // namespace
}  // namespace h5

void write_results(const std::filesystem::path& path, File& file, const Outputs& outputs) {
  try {
    errno = 0;
    h5::write_file(path, file, outputs);
  } catch (const h5::Error& error) {
    fail_to("write", file.path(), error.cause ? error.cause : EIO);
  }
}

}  // namespace netfit::store
