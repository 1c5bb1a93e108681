#include "store/hdf5/results_writer.hpp"

#include <algorithm>
#include <bit>
#include <future>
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

/// The bits of the number that fills a whole piece, as a fixed parameter does.
std::optional<std::uint64_t> constant_of(const Column& piece) {
  const auto* numbers = std::get_if<Numbers>(&piece.cells);
  if (numbers == nullptr || numbers->size() < piece_rows) return std::nullopt;
  const auto bits = std::bit_cast<std::uint64_t>(numbers->front());
  const auto is_same = [&](double number) { return std::bit_cast<std::uint64_t>(number) == bits; };
  return std::ranges::all_of(*numbers, is_same) ? std::optional(bits) : std::nullopt;
}

/// A column that fits in one piece is stored plainly; a longer one grows chunk by chunk.
Handle create_dataset(hid_t group, const Column& first_piece, std::optional<std::uint64_t> fill) {
  const hsize_t rows = first_piece.size();
  const Handle list = creation_list(H5P_DATASET_CREATE);
  const hsize_t most = rows < piece_rows ? rows : H5S_UNLIMITED;
  if (most == H5S_UNLIMITED) {
    const bool text = std::holds_alternative<Texts>(first_piece.cells);
    checked(H5Pset_chunk(list, 1, text ? &text_chunk_rows : &piece_rows));
  }
  if (fill) checked(H5Pset_fill_value(list, H5T_NATIVE_DOUBLE, &*fill));
  return Handle(H5Dcreate2(group, first_piece.name.c_str(), type_of(first_piece),
                           Handle(H5Screate_simple(1, &rows, &most)), H5P_DEFAULT, list,
                           H5P_DEFAULT));
}

class ColumnWriter {
 public:
  explicit ColumnWriter(hid_t group) : group_(group) {}

  void write(const Column& piece) {
    if (dataset_ && piece.size() == 0) return;
    const hsize_t end = written_ + piece.size();
    const auto constant = constant_of(piece);
    if (dataset_) {
      checked(H5Dset_extent(*dataset_, &end));
    } else {
      fill_ = constant;
      dataset_.emplace(create_dataset(group_, piece, fill_));
      type_.emplace(type_of(piece));
    }
    if (!constant || constant != fill_) {
      std::visit([&](const auto& cells) { write_cells(cells); }, piece.cells);
    }
    checksum_ = with_piece(checksum_, piece);
    written_ = end;
  }

  void finish() {
    write_attribute(*dataset_, checksum_attribute, H5T_NATIVE_UINT64, &checksum_);
    dataset_->close();
  }

 private:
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
    checked(H5Dwrite(*dataset_, *type_, space_of(count), rows_of(*dataset_, first, count),
                     H5P_DEFAULT, cells));
  }

  hid_t group_;
  std::optional<Handle> dataset_, type_;
  std::optional<std::uint64_t> fill_;  ///< what rows read as that were never written
  hsize_t written_ = 0;
  std::uint64_t checksum_ = 0;
};

/// Gathers one piece of every column while another thread writes the last.
class TableWriter {
 public:
  TableWriter(hid_t group, File& file) : group_(group), file_(file) {}

  void append(const Table& chunk) {
    if (columns_.empty()) begin(chunk);
    const auto fits = [&](const Column& given, const Column& own) {
      return given.size() == chunk.rows() && given.name == own.name &&
             given.cells.index() == own.cells.index();
    };
    if (!std::ranges::equal(chunk.columns, gathered_.columns, fits))
      throw std::logic_error("the chunks of a table differ in their columns");
    for (std::size_t first = 0, count = 0; first < chunk.rows(); first += count) {
      count = std::min<std::size_t>(piece_rows - gathered_.rows(), chunk.rows() - first);
      for (std::size_t i = 0; i < columns_.size(); ++i)
        gather(chunk.columns[i], first, count, gathered_.columns[i]);
      if (gathered_.rows() == piece_rows) hand_over();
    }
  }

  void finish() {
    if (writing_.valid()) writing_.get();
    write(gathered_);
    for (ColumnWriter& column : columns_) column.finish();
  }

 private:
  static void clear(Table& table) {
    for (Column& column : table.columns)
      std::visit([](auto& cells) { cells.clear(); }, column.cells);
  }

  static void gather(const Column& from, std::size_t first, std::size_t count, Column& to) {
    std::visit(
        [&]<class Cells>(Cells& cells) {
          const auto some = std::span(std::get<Cells>(from.cells)).subspan(first, count);
          cells.insert(cells.end(), some.begin(), some.end());
        },
        to.cells);
  }

  void begin(const Table& chunk) {
    for (const Column& like : chunk.columns) {
      columns_.emplace_back(group_);
      std::visit(
          [&]<class Cells>(const Cells&) {
            gathered_.columns.push_back({like.name, Cells{}});
          },
          like.cells);
    }
    handed_ = gathered_;
  }

  void hand_over() {
    if (writing_.valid()) writing_.get();
    file_.start_sync();
    std::swap(gathered_, handed_);
    writing_ = std::async([this] {
      silence_errors();
      write(handed_);
      clear(handed_);
    });
  }

  void write(const Table& pieces) {
    errno = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].write(pieces.columns[i]);
  }

  hid_t group_;
  File& file_;
  std::vector<ColumnWriter> columns_;
  Table gathered_, handed_;
  std::future<void> writing_;  ///< last, so that it ends before what it uses
};

void write_table(hid_t root, const Outputs::NamedTable& table, File& file) {
  Handle group(H5Gcreate2(root, table.name.c_str(), H5P_DEFAULT, creation_list(H5P_GROUP_CREATE),
                          H5P_DEFAULT));
  TableWriter writer(group, file);
  table.write([&](const Table& chunk) { writer.append(chunk); });
  writer.finish();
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
