#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/file.hpp"

namespace netfit::store {

enum class BlockKind : std::uint32_t { manifest = 1, records = 2, publication = 3 };

inline constexpr std::size_t block_header_size = 48;

struct Block {
  BlockKind kind;
  std::uint64_t run;         ///< the same in all files of one run
  std::uint64_t offset;      ///< of the header
  std::string_view payload;  ///< aligned for doubles
};

/// Bytes `from` up to, but without, `to`.
struct ByteRange {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
};

/// Fills in the header at the front of `block`, for the payload that follows it.
void seal_block(BlockKind kind, std::uint64_t run, std::span<char> block);
std::string make_block(BlockKind kind, std::uint64_t run, std::string_view payload);

/// Visits the sound blocks among the first `size` bytes, also those beyond damage, and returns the
/// ranges that they fill. Throws InputError for a block of a newer format.
std::vector<ByteRange> scan_blocks(const File& file, std::uint64_t size,
                                   const std::function<void(const Block&)>& visit);

}  // namespace netfit::store
