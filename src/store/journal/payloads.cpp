#include "store/journal/payloads.hpp"

#include <cstring>

#include "core/error.hpp"

namespace netfit::store {
namespace {

void put_count(std::string& out, std::uint64_t count) {
  out.append(reinterpret_cast<const char*>(&count), sizeof count);
}

void put_text(std::string& out, std::string_view text) {
  put_count(out, text.size());
  out += text;
}

std::string_view take_bytes(std::string_view& in, std::size_t size) {
  if (size > in.size()) throw InputError("the journal holds a block that netfit did not write");
  const std::string_view bytes = in.substr(0, size);
  in.remove_prefix(size);
  return bytes;
}

std::uint64_t take_count(std::string_view& in) {
  std::uint64_t count = 0;
  std::memcpy(&count, take_bytes(in, sizeof count).data(), sizeof count);
  return count;
}

std::string take_text(std::string_view& in) {
  const std::uint64_t size = take_count(in);
  return std::string(take_bytes(in, size));
}

}  // namespace

std::string encode(const Manifest& manifest) {
  std::string out;
  put_text(out, manifest.study);
  for (const auto& [name, bytes] : manifest.attachments) {
    put_text(out, name);
    put_text(out, bytes);
  }
  return out;
}

Manifest decode_manifest(std::string_view payload) {
  Manifest manifest{take_text(payload)};
  while (!payload.empty()) {
    const std::string name = take_text(payload);
    manifest.attachments[name] = take_text(payload);
  }
  return manifest;
}

std::string encode(const Publication& publication) {
  const Progress& progress = publication.progress;
  std::string out;
  put_count(out, static_cast<std::uint64_t>(progress.state));
  put_count(out, progress.done);
  put_count(out, progress.total);
  put_count(out, progress.problems);
  put_text(out, progress.activity);
  for (const auto& [name, checksum] : publication.fingerprints) {
    put_text(out, name);
    put_count(out, checksum);
  }
  return out;
}

Publication decode_publication(std::string_view payload) {
  Publication publication{{static_cast<State>(take_count(payload)), take_count(payload),
                           take_count(payload), take_count(payload), take_text(payload)}};
  while (!payload.empty()) {
    const std::string name = take_text(payload);
    publication.fingerprints[name] = take_count(payload);
  }
  return publication;
}

}  // namespace netfit::store
