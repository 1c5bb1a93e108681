#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/rows.hpp"
#include "store/journal/blocks.hpp"
#include "store/journal/key_index.hpp"
#include "store/journal/payloads.hpp"
#include "store/lease/lease.hpp"

namespace netfit::store {

/// An append-only file of checksummed blocks, and an index of the records in them.
class Journal {
 public:
  /// What the file held on opening.
  struct Found {
    std::uint64_t size = 0;
    std::vector<ByteRange> sound;
    std::optional<std::uint64_t> run;
    std::optional<Manifest> manifest;            ///< the last sound one
    std::optional<std::string> published_study;  ///< that of the last publication
  };

  /// Reads and checks the whole file, which need not exist.
  explicit Journal(std::filesystem::path path);

  const Found& found() const { return found_; }
  /// The end of the last sound block.
  std::uint64_t length() const { return length_; }
  std::uint64_t records();
  const std::vector<Publication>& publications() const { return publications_; }
  bool ends_with_publication();

  void expect(std::uint64_t records) { index_.reserve(records); }
  bool find(Row key, std::vector<double>& result);
  void for_each(const std::function<void(Row key, Row result)>& visit);
  /// Returns how many bytes it wrote.
  std::uint64_t copy_sound_blocks(File& to);

  /// Comes before any of the calls below. The first write cuts off a torn tail.
  void allow_writing(const Lease& lease, std::uint64_t run);
  void add(Row key, Row result);
  void append(const Manifest& manifest);
  void append(const Publication& publication);
  void sync();

 private:
  void load(const Block& block);
  void index_records(const Block& block);

  const char* bytes_at(std::uint64_t offset, std::size_t size);
  void move_window(std::uint64_t offset, std::size_t size);
  /// The bytes of the record there, or none if it has another key.
  std::string_view record_at(std::uint64_t offset, Row key);

  void settle();
  void append_block(BlockKind kind, std::string_view payload);
  void write_pending();
  void open_to_write();
  void write_block(std::string_view block);

  std::filesystem::path path_;
  std::optional<File> file_;
  Found found_;
  KeyIndex index_;
  std::uint64_t length_ = 0;
  std::vector<Publication> publications_;
  bool ends_with_publication_ = false;

  /// The part of the file that was read last, and the record after the one that was found last.
  std::vector<char> window_;
  ByteRange in_window_;
  std::uint64_t likely_next_ = 0;

  const Lease* lease_ = nullptr;
  std::uint64_t run_ = 0;
  bool opened_to_write_ = false;
  std::uint64_t synced_ = 0;
  /// The block of records that is being filled, with room for its header.
  std::vector<double> pending_;
  /// The hashes of its last records, which are not yet in the index, and where those begin.
  std::deque<std::uint64_t> unsettled_;
  std::size_t settled_words_;
};

}  // namespace netfit::store
