#include "store/journal/blocks.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "core/hash.hpp"
#include "store/folder/file_names.hpp"

namespace netfit::store {
namespace {

static_assert(std::endian::native == std::endian::little, "the journal is little-endian");

constexpr std::array<char, 8> block_mark{'\x89', 'n', 'e', 't', 'f', 'i', 't', '\n'};
constexpr std::size_t search_piece = 1 << 16;

/// Every later format keeps this header, so that its number can be told from damage.
struct BlockHeader {
  std::array<char, 8> mark;
  std::uint32_t format;
  BlockKind kind;
  std::uint64_t run;
  std::uint64_t payload_size;
  std::uint64_t payload_checksum;
  std::uint64_t checksum;

  std::uint64_t own_checksum() const {
    return hash_bytes({reinterpret_cast<const char*>(this), offsetof(BlockHeader, checksum)});
  }
};
static_assert(sizeof(BlockHeader) == block_header_size);

std::optional<Block> sound_block(const File& file, ByteRange within, std::vector<double>& buffer) {
  BlockHeader header{};
  if (within.to - within.from < sizeof header) return std::nullopt;
  file.read(within.from, {reinterpret_cast<char*>(&header), sizeof header});
  if (header.mark != block_mark || header.checksum != header.own_checksum()) return std::nullopt;
  refuse_newer_format(file.path(), header.format, journal_format);

  const std::uint64_t start = within.from + sizeof header;
  if (header.payload_size > within.to - start) return std::nullopt;
  buffer.resize(std::max(buffer.size(), header.payload_size / sizeof(double) + 1));
  auto* bytes = reinterpret_cast<char*>(buffer.data());
  const std::string_view payload(bytes, file.read(start, {bytes, header.payload_size}));
  if (hash_bytes(payload) != header.payload_checksum) return std::nullopt;
  return Block{header.kind, header.run, within.from, payload};
}

std::uint64_t next_mark(const File& file, ByteRange within) {
  std::string piece(search_piece + block_mark.size() - 1, '\0');
  for (std::uint64_t offset = within.from; offset < within.to; offset += search_piece) {
    const std::string_view bytes(piece.data(), file.read(offset, piece));
    const auto found = bytes.find({block_mark.data(), block_mark.size()});
    if (found != std::string_view::npos) return offset + found;
  }
  return within.to;
}

}  // namespace

void seal_block(BlockKind kind, std::uint64_t run, std::span<char> block) {
  const auto payload = block.subspan(block_header_size);
  BlockHeader header{block_mark, journal_format, kind,
                     run,        payload.size(), hash_bytes({payload.data(), payload.size()})};
  header.checksum = header.own_checksum();
  std::memcpy(block.data(), &header, sizeof header);
}

std::string make_block(BlockKind kind, std::uint64_t run, std::string_view payload) {
  std::string block(block_header_size, '\0');
  block += payload;
  seal_block(kind, run, block);
  return block;
}

std::vector<ByteRange> scan_blocks(const File& file, std::uint64_t size,
                                   const std::function<void(const Block&)>& visit) {
  std::vector<ByteRange> sound;
  std::vector<double> buffer;
  std::uint64_t run = 0;
  for (std::uint64_t offset = 0; offset < size;) {
    const auto block = sound_block(file, {offset, size}, buffer);
    if (!block || (!sound.empty() && block->run != run)) {
      offset = next_mark(file, {offset + 1, size});
      continue;
    }
    run = block->run;
    visit(*block);
    if (sound.empty() || sound.back().to != offset) sound.push_back({offset, offset});
    offset += block_header_size + block->payload.size();
    sound.back().to = offset;
  }
  return sound;
}

}  // namespace netfit::store
