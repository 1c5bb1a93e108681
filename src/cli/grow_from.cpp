#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "cli/grow.hpp"
#include "cli/studies.hpp"
#include "core/numbers.hpp"
#include "study/field.hpp"
#include "sweep/points.hpp"

namespace netfit::cli::modelling {
namespace {

using Values = std::vector<double>;

/// A value that went through another program may have lost its last digits.
constexpr double same_value_within = 1e-12;

/// The sum of the relative differences in the parameters that were given.
double mismatch(const Settings& settings, const Values& values) {
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!settings[i] || *settings[i] == values[i]) continue;
    sum += std::abs(*settings[i] - values[i]) / (std::abs(*settings[i]) + std::abs(values[i]));
  }
  return sum;
}

Values point_of_sweep(const study::Study& study, const Settings& settings) {
  const sweep::Points points(study);
  Values values(settings.size()), nearest;
  double least = infinity;
  for (std::uint64_t index = 0; index < points.size(); ++index) {
    points.at(index, values);
    const double distance = mismatch(settings, values);
    if (distance == least && distance <= same_value_within && values != nearest) {
      const std::size_t open = std::ranges::mismatch(values, nearest).in1 - values.begin();
      const std::string& name = study.model->parameters[open].name;
      throw InputError(
          fmt::format("that sweep has several values of {0}; pick one, such as {0}={1}", name,
                      format_number(nearest[open])));
    }
    if (distance < least) nearest = values;
    least = std::min(least, distance);
  }
  return nearest;
}

Values point_of_fit(const study::Study& study, const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  const auto name = std::make_shared<const std::string>(file.string());
  const study::Node root = study::parse_document(text.str(), {name, 1});
  const auto best = study::Field(root).find("parameters");
  Values values;
  for (const auto& parameter : study.model->parameters) {
    const auto value = best ? best->find(parameter.name) : std::nullopt;
    if (!value) throw InputError(fmt::format("that fit found no point; see {}", *name));
    values.push_back(value->number());
  }
  return values;
}

Settings settings_for(const models::Model& model, std::span<const std::string> words) {
  if (words.empty() || words.front().find('=') != std::string::npos) {
    return parse_settings(model, words);
  }
  if (&models::model_named(words.front()) != &model) {
    throw InputError(fmt::format("that run is of {}; leave out {}", model.name, words.front()));
  }
  return parse_settings(model, words.subspan(1));
}

}  // namespace

RunPoint point_of_run(const std::string& folder, const PointArguments& given) {
  const auto path = run_folder(folder);
  const auto store = store::Store::open_to_read(path);
  show_notes(store.warnings());
  const study::Study study = stored_study(store, path);
  require_networks(*study.model);
  const Settings settings = settings_for(*study.model, given.words);
  if (study.fit && !store.published()) {
    throw InputError("that fit has no result yet; finish it with " + resume_command({path}));
  }
  const Values values =
      study.fit ? point_of_fit(study, path / "fit.yaml") : point_of_sweep(study, settings);
  if (mismatch(settings, values) > same_value_within) {
    throw InputError(fmt::format("{} {}",
                                 study.fit ? "leave out the parameters; that fit found"
                                           : "that sweep did not use this point; its nearest is",
                                 study.model->describe(values)));
  }
  RunPoint run{{study.model, values, study.seed, study.max_edges}, study.sizes.back()};
  if (!study.replicates.empty()) run.replicates = std::ranges::max(study.replicates);
  given.apply_options(run.point);
  if (run.point.seed != study.seed) {
    throw InputError(fmt::format("that run used the seed {}; leave out --seed", study.seed));
  }
  return run;
}

}  // namespace netfit::cli::modelling
