#include "sweep/job.hpp"

#include <stdexcept>

#include "core/numbers.hpp"

namespace netfit::sweep {
namespace {

void append_piece(std::string& job, const std::string& piece) {
  job += std::to_string(piece.size()) + ':';
  job += piece;
}

std::string next_piece(std::string_view& job) {
  const std::size_t colon = job.find(':');
  const auto length = parse_count(job.substr(0, colon));
  if (colon == std::string_view::npos || !length) throw std::logic_error("a job is malformed");
  std::string piece(job.substr(colon + 1, *length));
  job.remove_prefix(colon + 1 + piece.size());
  return piece;
}

}  // namespace

std::string job_of(const study::Study& study) {
  const store::Manifest manifest = study::to_manifest(study);
  std::string job;
  append_piece(job, manifest.study);
  for (const auto& [role, bytes] : manifest.attachments) {
    append_piece(job, role);
    append_piece(job, bytes);
  }
  return job;
}

study::Study study_of(const std::string& job) {
  std::string_view rest = job;
  store::Manifest manifest{next_piece(rest), {}};
  while (!rest.empty()) {
    const std::string role = next_piece(rest);
    manifest.attachments[role] = next_piece(rest);
  }
  return study::from_manifest(manifest);
}

}  // namespace netfit::sweep
