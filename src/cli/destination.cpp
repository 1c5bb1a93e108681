#include "cli/destination.hpp"

namespace netfit::cli {

void Destination::add_to(Command& command) {
  command.optional("--out", "DIR", out, "The folder of a single study");
  command.optional("--results", "ROOT", results,
                   "Put each study in ROOT/<its name> (default: results)");
}

void Destination::check(std::size_t studies) const {
  if (out && results) throw InputError("give --out or --results, not both");
  if (out && studies > 1) {
    throw InputError("--out names the folder of a single study; for several, use --results");
  }
  if (out == "" || results == "") throw InputError("the folder's name is empty");
}

std::filesystem::path Destination::folder_of(const std::string& study_name) const {
  if (out) return *out;
  return std::filesystem::path(results.value_or("results")) / study_name;
}

}  // namespace netfit::cli
