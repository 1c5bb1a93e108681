#include "runner/point/point.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/numbers.hpp"

namespace netfit::runner {
namespace {

std::string_view checked_setting(std::string_view word) {
  if (word.find('=') != std::string_view::npos) return word;
  throw InputError(fmt::format("'{}' sets no parameter; write NAME=VALUE, without spaces", word));
}

Point point_of_study(const PointOptions& given, bool with_places) {
  const Texts settings(given.words.begin() + 1, given.words.end());
  std::ranges::for_each(settings, checked_setting);
  Point point;
  given.apply_options(point);
  const study::Study study =
      study::load_point(given.words.front(), settings, with_places,
                        given.max_edges ? std::optional(point.setup.max_edges) : std::nullopt);
  point = {methods::setup_of(study), {}, study.notes, study.at};
  std::string missing;
  for (std::size_t i = 0; i < study.axes.size(); ++i) {
    const Numbers& values = study.axes[i].values;
    if (values.empty()) missing += fmt::format(" {}=VALUE", study.model->parameters[i].name);
    point.values.push_back(values.empty() ? not_a_number : values.front());
  }
  if (!missing.empty()) {
    throw InputError(
        fmt::format("{} does not fix every parameter; add{}", given.words.front(), missing));
  }
  given.apply_options(point);
  return point;
}

}  // namespace

bool is_study_file(const std::string& word) {
  const auto is_named = [&](const models::ModelPointer& model) { return model->name == word; };
  std::error_code unreachable;
  return std::ranges::none_of(models::catalogue(), is_named) &&
         (word.find('/') != std::string::npos || word.ends_with(".yaml") ||
          word.ends_with(".yml") || std::filesystem::is_regular_file(word, unreachable));
}

Point PointOptions::point(bool with_places) const {
  if (!words.empty() && is_study_file(words.front())) return point_of_study(*this, with_places);
  if (words.empty() || words.front().find('=') != std::string::npos) {
    throw InputError("name a model first; `netfit models` lists them");
  }
  Point point{{models::model_named(words.front())}};
  const Settings settings = parse_settings(*point.setup.model, std::span(words).subspan(1));
  std::string missing;
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const auto& parameter = point.setup.model->parameters[i];
    const auto value = settings[i] ? settings[i] : parameter.fallback;
    if (!value) missing += fmt::format(" {}=VALUE", parameter.name);
    point.values.push_back(value.value_or(not_a_number));
  }
  if (!missing.empty()) {
    throw InputError(fmt::format("{0} also needs{1}; see `netfit models {0}`",
                                 point.setup.model->name, missing));
  }
  apply_options(point);
  return point;
}

void PointOptions::apply_options(Point& point) const {
  constexpr std::int64_t largest = std::int64_t{1} << 53;
  if (seed) point.setup.seed = require_count("--seed", *seed, 0, largest);
  if (max_edges) point.setup.max_edges = require_count("--max-edges", *max_edges, 1, largest);
}

Settings parse_settings(const models::Model& model, std::span<const std::string> words) {
  Settings settings(model.parameters.size());
  for (const std::string_view word : words) {
    const std::size_t equals = checked_setting(word).find('=');
    const std::size_t index = model.parameter_index(word.substr(0, equals));
    const auto& parameter = model.parameters[index];
    if (settings[index]) {
      throw InputError(fmt::format("{} is given twice; give it once", parameter.name));
    }
    const std::string_view text = word.substr(equals + 1);
    settings[index] = parse_number(text);
    if (!settings[index] || !parameter.allows(*settings[index])) {
      const bool comma = text.find(',') != std::string_view::npos;
      throw InputError(fmt::format("{} is '{}'; give {}{}", parameter.name, text, parameter.rule(),
                                   comma ? ", with a point for decimals" : ""));
    }
  }
  return settings;
}

}  // namespace netfit::runner
