#include <stdexcept>

#include "core/numbers.hpp"
#include "study/names.hpp"
#include "study/study.hpp"

namespace netfit::study {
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

std::string to_job(const Study& study) {
  // Tasks carry their points, so no worker needs to read a long list of them.
  if (study.sweep.design == Design::list) {
    Study unlisted = study;
    unlisted.sweep = {};
    unlisted.attachments.erase(points_attachment);
    return to_job(unlisted);
  }
  const store::Manifest manifest = to_manifest(study);
  std::string job;
  append_piece(job, manifest.study);
  for (const auto& [role, bytes] : manifest.attachments) {
    append_piece(job, role);
    append_piece(job, bytes);
  }
  return job;
}

Study from_job(std::string_view rest) {
  store::Manifest manifest{next_piece(rest), {}};
  while (!rest.empty()) {
    const std::string role = next_piece(rest);
    manifest.attachments[role] = next_piece(rest);
  }
  return from_manifest(manifest);
}

}  // namespace netfit::study
