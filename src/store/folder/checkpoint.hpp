#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "store/store.hpp"

namespace netfit::store {

struct Checkpoint {
  std::uint64_t run = 0;
  Progress progress;
  std::uint64_t journal_bytes = 0;  ///< that are durable: any fault among them is damage
  std::uint64_t journal_records = 0;
  std::uint64_t attachments = 0;  ///< how many files the study names
  std::optional<std::string> study;
  bool operator==(const Checkpoint&) const = default;
};

std::string to_yaml(const Checkpoint& checkpoint);

/// Nothing if the file is missing, cut short or changed. Throws InputError for a newer format.
std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& file);

/// Whether two resolved studies are one, although 0.1.0 wrote `1e-05` for `1.0e-05`.
bool same_study(const std::string& first, const std::string& second);

/// Whether netfit wrote the file, sound or not.
bool looks_like_checkpoint(const std::filesystem::path& file);

}  // namespace netfit::store
