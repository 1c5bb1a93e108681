#include "data/input/byte_source.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/error.hpp"

namespace netfit::data {
namespace {

constexpr std::string_view gzip_signature = "\x1F\x8B";
constexpr int gzip_window_bits = 16 + MAX_WBITS;

[[noreturn]] void refuse_unreadable(const std::string& name) {
  throw InputError(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
}

}  // namespace

ByteSource::ByteSource(std::string name)
    : name_(std::move(name)), file_(nullptr, std::fclose), stored_(chunk_bytes) {
  file_.reset(std::fopen(name_.c_str(), "rbe"));
  if (!file_) refuse_unreadable(name_);
  refill();
  packed_ = std::string_view(stored_.data(), stream_.avail_in).starts_with(gzip_signature);
  if (!packed_) return;
  unpacked_.resize(chunk_bytes);
  if (inflateInit2(&stream_, gzip_window_bits) != Z_OK) throw std::bad_alloc();
}

ByteSource::~ByteSource() {
  if (packed_) inflateEnd(&stream_);
}

bool ByteSource::refill() {
  if (stream_.avail_in > 0) return true;
  stream_.next_in = reinterpret_cast<Bytef*>(stored_.data());
  stream_.avail_in = static_cast<uInt>(std::fread(stored_.data(), 1, chunk_bytes, file_.get()));
  if (std::ferror(file_.get()) != 0) refuse_unreadable(name_);
  return stream_.avail_in > 0;
}

std::string_view ByteSource::read() {
  if (packed_) return unpack();
  refill();
  return {stored_.data(), std::exchange(stream_.avail_in, 0)};
}

std::string_view ByteSource::unpack() {
  stream_.next_out = reinterpret_cast<Bytef*>(unpacked_.data());
  stream_.avail_out = chunk_bytes;
  while (stream_.avail_out > 0 && (refill() || inside_member_)) {
    if (!inside_member_ && *stream_.next_in != gzip_signature.front()) {
      throw InputError(fmt::format(
          "{}: other bytes follow the gzip stream, so a part is damaged or was appended unpacked; "
          "download the file again, or pack its parts together",
          name_));
    }
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) refuse_gzip("cut short (truncated)");
    if (status != Z_OK && status != Z_STREAM_END) refuse_gzip("damaged");
    inside_member_ = status == Z_OK;
    if (!inside_member_) inflateReset(&stream_);
  }
  return {unpacked_.data(), chunk_bytes - stream_.avail_out};
}

void ByteSource::refuse_gzip(std::string_view fault) const {
  throw InputError(
      fmt::format("{}: the gzip data are {}; copy or download the file again", name_, fault));
}

}  // namespace netfit::data
