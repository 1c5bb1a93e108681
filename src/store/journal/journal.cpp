#include "store/journal/journal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "core/hash.hpp"

namespace netfit::store {
namespace {

constexpr std::size_t header_words = block_header_size / sizeof(double);
/// A damaged byte costs one block, so blocks stay small.
constexpr std::size_t full_block_words = 1 << 14;
constexpr std::size_t most_unsettled = 64;
constexpr std::uint64_t write_back_bytes = 1 << 23;
constexpr std::size_t smallest_read = 1 << 10;
constexpr std::size_t largest_read = 1 << 17;

/// The first word of a record. The key and the result follow it.
struct RecordShape {
  std::uint32_t key_size;
  std::uint32_t result_size;

  std::size_t words() const { return std::size_t{1} + key_size + result_size; }
};

RecordShape shape_at(const void* bytes) {
  RecordShape shape{};
  std::memcpy(&shape, bytes, sizeof shape);
  return shape;
}

Row words_of(const Block& block) {
  return {reinterpret_cast<const double*>(block.payload.data()),
          block.payload.size() / sizeof(double)};
}

template <class Visit>
void visit_records(Row words, const Visit& visit) {
  while (!words.empty()) {
    const RecordShape shape = shape_at(words.data());
    if (shape.words() > words.size()) {
      throw InputError("the journal holds a record that netfit did not write");
    }
    visit(words.subspan(1, shape.key_size), words.subspan(1 + shape.key_size, shape.result_size));
    words = words.subspan(shape.words());
  }
}

}  // namespace

Journal::Journal(std::filesystem::path path)
    : path_(std::move(path)),
      file_(File::open_to_read(path_)),
      pending_(header_words),
      settled_words_(header_words) {
  if (!file_) return;
  found_.size = file_->size();
  found_.sound = scan_blocks(*file_, found_.size, [&](const Block& block) { load(block); });
  if (!found_.sound.empty()) length_ = found_.sound.back().to;
}

void Journal::load(const Block& block) {
  found_.run = block.run;
  ends_with_publication_ = block.kind == BlockKind::publication;
  switch (block.kind) {
    case BlockKind::manifest:
      found_.manifest = decode_manifest(block.payload);
      break;
    case BlockKind::records:
      index_records(block);
      break;
    case BlockKind::publication:
      publications_.push_back(decode_publication(block.payload));
      if (found_.manifest) found_.published_study = found_.manifest->study;
      break;
  }
}

/// In two passes, so that the cache misses of a block overlap.
void Journal::index_records(const Block& block) {
  const Row words = words_of(block);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> entries;
  visit_records(words, [&](Row key, Row) {
    const std::uint64_t hash = hash_numbers(key);
    const auto word = static_cast<std::uint64_t>(key.data() - 1 - words.data());
    index_.prefetch(hash);
    entries.emplace_back(hash, block.offset + block_header_size + word * sizeof(double));
  });
  for (const auto& [hash, offset] : entries) index_.insert(hash, offset);
}

/// Reads instead of mapping: mapped pages count as memory, and a failing disk would be a crash.
/// The reads grow while they follow one another.
const char* Journal::bytes_at(std::uint64_t offset, std::size_t size) {
  if (offset >= length_) return reinterpret_cast<const char*>(pending_.data()) + (offset - length_);
  if (offset < in_window_.from || offset + size > in_window_.to) [[unlikely]] {
    move_window(offset, size);
  }
  return &window_[offset - in_window_.from];
}

void Journal::move_window(std::uint64_t offset, std::size_t size) {
  const bool follows = offset >= in_window_.from && offset < in_window_.to + smallest_read;
  const std::size_t ahead = follows ? 2 * (in_window_.to - in_window_.from) : 0;
  const std::size_t wanted = std::max(size, std::clamp(ahead, smallest_read, largest_read));
  window_.resize(std::max(window_.size(), wanted));
  in_window_ = {};
  const auto count = file_->read(offset, {window_.data(), std::min(wanted, length_ - offset)});
  if (count < size) throw Failure(fmt::format("{} was cut short while in use", path_.string()));
  in_window_ = {offset, offset + count};
}

std::string_view Journal::record_at(std::uint64_t offset, Row key) {
  const RecordShape shape = shape_at(bytes_at(offset, sizeof(RecordShape)));
  if (shape.key_size != key.size()) return {};
  const std::size_t size = shape.words() * sizeof(double);
  const std::string_view record(bytes_at(offset, size), size),
      wanted(reinterpret_cast<const char*>(key.data()), key.size_bytes());
  return record.substr(sizeof shape).starts_with(wanted) ? record : std::string_view();
}

bool Journal::find(Row key, std::vector<double>& result) {
  settle();
  const auto take = [&](std::uint64_t offset) {
    const std::string_view record = record_at(offset, key);
    if (record.empty()) return false;
    const std::string_view stored = record.substr(sizeof(RecordShape) + key.size_bytes());
    result.resize(stored.size() / sizeof(double));
    stored.copy(reinterpret_cast<char*>(result.data()), stored.size());
    // After a block's last record comes a header, whose mark is no key's size; or else damage.
    const std::uint64_t end = offset + record.size();
    likely_next_ = found_.sound.size() <= 1 && end < length_ ? end : 0;
    return true;
  };
  const std::uint64_t guess = std::exchange(likely_next_, 0);
  return (guess != 0 && take(guess)) || index_.any(hash_numbers(key), take);
}

void Journal::for_each(const std::function<void(Row key, Row result)>& visit) {
  settle();
  if (file_) {
    scan_blocks(*file_, length_, [&](const Block& block) {
      if (block.kind == BlockKind::records) visit_records(words_of(block), visit);
    });
  }
  visit_records(Row(pending_).subspan(header_words), visit);
}

std::uint64_t Journal::copy_sound_blocks(File& to) {
  std::uint64_t written = 0;
  for (const ByteRange& range : found_.sound) {
    for (std::uint64_t offset = range.from; offset < range.to; offset += largest_read) {
      const std::size_t size = std::min(largest_read, range.to - offset);
      to.write(written, {bytes_at(offset, size), size});
      written += size;
    }
  }
  return written;
}

void Journal::allow_writing(const Lease& lease, std::uint64_t run) {
  lease_ = &lease;
  run_ = run;
}

/// Looking the key up is a cache miss, so that is begun here and waits for settle().
void Journal::add(Row key, Row result) {
  if (pending_.size() >= full_block_words) write_pending();
  if (unsettled_.size() >= most_unsettled) settle();
  const RecordShape shape{static_cast<std::uint32_t>(key.size()),
                          static_cast<std::uint32_t>(result.size())};
  // Whatever can run out of memory comes first, so that no half record is ever written.
  pending_.reserve(std::bit_ceil(pending_.size() + shape.words()));
  unsettled_.push_back(hash_numbers(key));
  index_.prefetch(unsettled_.back());
  pending_.push_back(std::bit_cast<double>(shape));
  pending_.insert(pending_.end(), key.begin(), key.end());
  pending_.insert(pending_.end(), result.begin(), result.end());
}

/// Indexes the records that were added last, and drops those whose keys were there already.
void Journal::settle() {
  for (; !unsettled_.empty(); unsettled_.pop_front()) {
    const auto record = pending_.begin() + static_cast<std::ptrdiff_t>(settled_words_);
    const RecordShape shape = shape_at(&*record);
    const Row key(record + 1, shape.key_size);
    const std::uint64_t hash = unsettled_.front();
    if (index_.any(hash, [&](std::uint64_t offset) { return !record_at(offset, key).empty(); })) {
      pending_.erase(record, record + static_cast<std::ptrdiff_t>(shape.words()));
      continue;
    }
    index_.insert(hash, length_ + settled_words_ * sizeof(double));
    settled_words_ += shape.words();
    ends_with_publication_ = false;
  }
}

std::uint64_t Journal::records() {
  settle();
  return index_.size();
}

bool Journal::ends_with_publication() {
  settle();
  return ends_with_publication_;
}

void Journal::append(const Manifest& manifest) {
  append_block(BlockKind::manifest, encode(manifest));
}

void Journal::append(const Publication& publication) {
  append_block(BlockKind::publication, encode(publication));
  publications_.push_back(publication);
}

void Journal::append_block(BlockKind kind, std::string_view payload) {
  write_pending();
  write_block(make_block(kind, run_, payload));
  ends_with_publication_ = kind == BlockKind::publication;
}

void Journal::write_pending() {
  settle();
  if (pending_.size() == header_words) return;
  const std::span block(reinterpret_cast<char*>(pending_.data()), pending_.size() * sizeof(double));
  seal_block(BlockKind::records, run_, block);
  write_block({block.data(), block.size()});
  pending_.resize(header_words);
  settled_words_ = header_words;
}

void Journal::open_to_write() {
  File file = File::open_to_write(path_, path_);
  // Had the lease gone just before the opening, this would be the successor's file.
  lease_->check();
  if (found_.size > length_) file.truncate(length_);
  if (found_.size == 0) sync_folder(path_.parent_path());
  file_ = std::move(file);
  opened_to_write_ = true;
}

/// A write that fails changes nothing here, so the next one goes over its remains.
void Journal::write_block(std::string_view block) {
  lease_->check();
  if (!opened_to_write_) open_to_write();
  file_->write(length_, block);
  if (length_ % write_back_bytes + block.size() >= write_back_bytes) file_->start_sync();
  length_ += block.size();
}

/// Also syncs what a killed master wrote, before a checkpoint counts it.
void Journal::sync() {
  write_pending();
  if (synced_ == length_) return;
  file_->sync();
  synced_ = length_;
}

}  // namespace netfit::store
