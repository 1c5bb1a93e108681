#include "runner/stored_run.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"
#include "core/shell.hpp"
#include "evaluate/local.hpp"
#include "methods/sweep/points.hpp"

namespace netfit::runner {
namespace {

/// A value that went through another program may have lost its last digits.
constexpr double same_value_within = 1e-12;

/// The sum of the relative differences in the parameters that were given.
double mismatch(const Settings& settings, const Numbers& values) {
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!settings[i] || *settings[i] == values[i]) continue;
    sum += std::abs(*settings[i] - values[i]) / (std::abs(*settings[i]) + std::abs(values[i]));
  }
  return sum;
}

Numbers point_of_sweep(const study::Study& study, const Settings& settings) {
  const methods::Points points(study);
  Numbers values(settings.size()), nearest;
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

Numbers point_of_fit(const std::filesystem::path& file) {
  const results::FitResult fit = results::read_fit_file(file);
  if (!fit.targets.empty()) {
    throw InputError(
        "that fit has a point for each target; in place of --from, give the model and one point "
        "of " +
        file.string());
  }
  Numbers values;
  for (const auto& named : fit.parameters) values.push_back(named.second);
  if (values.empty()) throw InputError("that fit found no point; see " + file.string());
  return values;
}

}  // namespace

std::filesystem::path run_folder(const std::string& argument) {
  std::filesystem::path path = argument;
  if (path.filename() != "checkpoint.yaml" || is_directory(path)) return path;
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::string resume_command(const std::vector<std::filesystem::path>& folders) {
  std::string command = "netfit resume";
  for (const auto& folder : folders)
    command += ' ' + shell_word((folder / "checkpoint.yaml").string());
  return command;
}

study::Study stored_study(const store::Store& store, const std::filesystem::path& folder) {
  if (!store.manifest()) {
    throw InputError(fmt::format("{} holds no record of its study; {}", folder.string(),
                                 store.size() == 0 ? "start it with `netfit run STUDY.yaml`"
                                                   : "run the study in another folder"));
  }
  try {
    return study::from_manifest(*store.manifest());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", folder.string(), error.what()));
  }
}

methods::Results stored_results(methods::Method& method, const study::Study& study,
                                const store::Store& store) {
  evaluate::StoredResults executor(store);
  evaluate::Evaluator evaluator(methods::setup_of(study), executor);
  try {
    method.run(evaluator);
  } catch (const evaluate::Stopped&) {
    return method.results(store);
  }
  return method.results(store);
}

Numbers point_of_run(const study::Study& study, const std::filesystem::path& folder,
                     const Settings& settings) {
  Numbers values =
      study.fit ? point_of_fit(folder / results::fit_file_name) : point_of_sweep(study, settings);
  if (mismatch(settings, values) <= same_value_within) return values;
  throw InputError(fmt::format("{} {}",
                               study.fit ? "leave out the parameters; that fit found"
                                         : "that sweep did not use this point; its nearest is",
                               study.model->describe(values)));
}

}  // namespace netfit::runner
