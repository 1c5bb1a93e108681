#include "cli/destination.hpp"

namespace netfit::cli {

void Destination::add_to(CLI::App& command) {
  command.add_option("--out", out, "The folder of a single study")->type_name("DIR");
  command.add_option("--results", results, "Put each study in ROOT/<its name> (default: results)")
      ->type_name("ROOT");
}

void Destination::check(std::size_t studies) const {
  if (out && results) throw InputError("give --out or --results, not both");
  if (out && studies > 1) {
    throw InputError("--out names the folder of a single study; for several, use --results");
  }
}

std::filesystem::path Destination::folder_of(const std::string& study_name) const {
  if (out) return *out;
  return std::filesystem::path(results.value_or("results")) / study_name;
}

}  // namespace netfit::cli
