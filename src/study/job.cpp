#include "store/journal/payloads.hpp"
#include "study/names.hpp"
#include "study/study.hpp"

namespace netfit::study {

std::string to_job(const Study& study) {
  // Tasks carry their points, so no worker needs to read a long list of them.
  if (study.sweep.design == Design::list) {
    Study unlisted = study;
    unlisted.sweep = {};
    unlisted.attachments.erase(points_attachment);
    return to_job(unlisted);
  }
  return store::encode(to_manifest(study));
}

Study from_job(std::string_view job) { return from_manifest(store::decode_manifest(job)); }

}  // namespace netfit::study
