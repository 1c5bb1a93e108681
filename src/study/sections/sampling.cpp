// The keys `sizes`, `at`, `replicates` and `observe`: what is grown and measured at each point.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/sizes.hpp"
#include "graph/sampling.hpp"
#include "study/sections/sections.hpp"

namespace netfit::study {
namespace {

constexpr std::int64_t default_replicates = 10;
constexpr std::int64_t most_replicates = 1'000'000'000;
constexpr std::int64_t most_places = 100'000;
constexpr std::int64_t default_sizes_per_decade = 5;

Sizes read_size_list(const Field& field) {
  Sizes sizes;
  for (const Field& item : field.items()) {
    sizes.push_back(item.count(2, largest_size));
    // A list of replicates goes by position, so sorting would pair them wrongly.
    if (sizes.size() > 1 && sizes.back() <= sizes[sizes.size() - 2]) {
      item.refuse(fmt::format("sizes has {} after {}; list each size once, in rising order",
                              sizes.back(), sizes[sizes.size() - 2]));
    }
  }
  return sizes;
}

Sizes read_sizes(const Field& field) {
  if (field.is_scalar()) return field.placed([&] { return parse_sizes(field.text()); });
  if (!field.is_map()) return read_size_list(field);
  field.allow_keys({"from", "to", "per_decade"});
  const auto from = field.need("from", "10").count(2, largest_size);
  const auto per_decade = field.find("per_decade");
  return log_spaced_sizes(
      from, field.need("to", "10000").count(from, largest_size),
      per_decade ? per_decade->count(1, most_sizes_per_decade) : default_sizes_per_decade);
}

Numbers sizes_of(const Field& root, const Study& study) {
  const auto has_places = [](const problem::Target& target) {
    return !target.fitted_places().empty();
  };
  const auto has_size = [&](const problem::Target& target) {
    return has_places(target) || target.papers >= 2;
  };
  if (study.targets.size() > 1) {
    if (std::ranges::any_of(study.targets, has_places))
      root.forbid({"sizes"}, "each target has its own");
    if (!root.find("sizes") && std::ranges::all_of(study.targets, has_size)) return {};
  }
  Numbers fitted = study.targets.empty() ? Numbers{} : study.targets[0].fitted_places();
  const auto at = root.find("at");
  if (!root.find("sizes") && !at && study.targets.size() == 1) {
    if (!fitted.empty()) return fitted;
    const double papers = std::round(study.targets[0].papers);
    if (papers >= 2 && papers <= largest_size) return {papers};
  }
  const Field field = at ? *at : root.need("sizes", "{from: 10, to: 10000, per_decade: 5}");
  const Sizes listed = read_sizes(field);
  Numbers sizes(listed.begin(), listed.end());
  if (fitted.empty()) {
    if (study.fit && sizes.size() > 1) field.want("the one number of papers to simulate");
  } else if (study.fit ? sizes != fitted : !std::ranges::includes(sizes, fitted)) {
    field.refuse(fmt::format(
        "sizes must {} those that are compared with the target ({}); remove sizes, and choose "
        "the range with target.from and target.to",
        study.fit ? "be" : "include", fmt::join(fitted, ", ")));
  }
  return sizes;
}

Numbers spaced_values(const Field& field, const Range& range) {
  if (range.to <= range.from || (range.log && range.from <= 0) || range.points < 2 ||
      range.points > most_places) {
    field.want(
        fmt::format("a rising range of 2 to {} points, above 0 on a log scale", most_places));
  }
  Numbers values;
  for (std::int64_t i = 0; i < range.points; ++i) {
    values.push_back(
        range.value_at(static_cast<double>(i) / static_cast<double>(range.points - 1)));
  }
  return values;
}

/// A list, a range, or as on the command line `1,2,5` or `FROM:TO:POINTS`.
Numbers read_variable(const Field& field) {
  if (field.is_map()) {
    field.allow_keys({"from", "to", "points", "scale"});
    const auto scale = field.find("scale");
    return spaced_values(
        field, {field.need("from", "0").number(), field.need("to", "10").number(),
                scale && scale->choice<bool>(std::array<std::string_view, 2>{"linear", "log"}),
                field.need("points", "11").count(2)});
  }
  Numbers values;
  if (field.is_list()) {
    for (const Field& item : field.items()) values.push_back(item.number());
    return values;
  }
  const bool range = field.text().find(':') != std::string::npos;
  for (const auto part : std::views::split(field.text(), range ? ':' : ',')) {
    values.push_back(parse_number(std::string(part.begin(), part.end())).value_or(not_a_number));
  }
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }) ||
      (range && values.size() != 3)) {
    field.want("numbers such as 1,2,5, or FROM:TO:POINTS");
  }
  return range ? spaced_values(field, {values[0], values[1], false, std::llround(values[2])})
               : values;
}

/// Those of the targets, and any that a sweep adds.
Numbers variable_of(const Field& root, const Study& study) {
  if (study.fit) root.forbid({"at", "sizes"}, "a fit takes its places from the target");
  if (study.targets.size() > 1) return {};
  Numbers values;
  if (const auto sizes = root.find("sizes")) {
    for (const auto size : read_sizes(*sizes)) values.push_back(static_cast<double>(size));
  } else if (root.find("at") || study.targets.empty()) {
    values = read_variable(root.need("at", "{from: 0, to: 10, points: 11}"));
  }
  for (const problem::Target& target : study.targets) {
    std::ranges::copy(target.fitted_places(), std::back_inserter(values));
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::vector<std::int64_t> replicates_of(const Field& root, const Study& study) {
  std::vector<std::int64_t> counts;
  const auto field = root.find("replicates");
  if (field) {
    for (const Field& item : field->items()) counts.push_back(item.count(1, most_replicates));
  }
  if (counts.empty() && study.fit) return counts;
  if (!study.model->random) counts = {1};
  if (counts.empty()) counts = {default_replicates};
  // A random model without a variable has one place.
  const std::size_t places = std::max<std::size_t>(study.at.size(), study.model->random ? 1 : 0);
  if (counts.size() == 1) counts.resize(places, counts.front());
  if (counts.size() != places) {
    field->refuse(fmt::format(
        "replicates has {} counts for {} sizes ({}); give one count, or one for each size",
        counts.size(), study.at.size(), fmt::join(study.at, ", ")));
  }
  if (study.sweep.design == Design::sensitivity && study.model->random &&
      std::ranges::min(counts) < 2) {
    field->refuse("one replicate cannot tell noise from the effect of a parameter; give 2 or more");
  }
  return counts;
}

models::Outputs observables_of(const Field& root, const Study& study) {
  using Use = models::Output::Use;
  const auto field = root.find("observe");
  auto observe =
      field ? read_observables(*field, *study.model) : study.model->outputs_of(Use::usual);
  for (const problem::Target& target : study.targets) {
    for (const bool only_fitted : {true, !study.fit || field.has_value()}) {
      for (const models::Output* output : target.probe({}, only_fitted).outputs) {
        const bool choosable = output->use == Use::usual || output->use == Use::optional;
        if (!choosable || std::ranges::count(observe, output) > 0) continue;
        if (field) {
          field->refuse(fmt::format("observe lacks {}, which is compared with the target; add it",
                                    output->name));
        }
        observe.push_back(output);
      }
    }
  }
  return observe;
}

std::int64_t read_estimate(const Field& field, const Study& study) {
  using graph::Sampling;
  const std::int64_t sources = parse_number(field.text())
                                   ? field.count(Sampling::fewest_sources, Sampling::most_sources)
                                   : (field.flag() ? Sampling::usual_sources : 0);
  const auto observes = [&](std::string_view name) {
    return std::ranges::count(study.observe, study.model->output(name)) > 0;
  };
  if (sources > 0 && !(study.model->random && study.model->has_sizes() && observes("aspl")))
    field.refuse("estimate applies to the aspl of networks that a model grows; remove it");
  if (sources > 0 && observes("diameter"))
    field.refuse("the diameter needs the exact search; remove estimate, or diameter from observe");
  return sources;
}

/// A fit shows a histogram only beside that of its target.
void note_unused_histograms(Study& study) {
  for (const models::Output* output : study.observe) {
    const auto holds = [&](const auto& target) { return target.probe({}, false).has(output); };
    if (!output->is_histogram() || std::ranges::any_of(study.targets, holds)) continue;
    study.notes.push_back(fmt::format(
        "this fit will not give the {0} in observe, since its target has none; make the target "
        "with `netfit measure text --observe all`, and add {0} to target.observables to fit them",
        output->name));
  }
}

}  // namespace

models::Outputs read_observables(const Field& field, const models::Model& model) {
  Texts names;
  for (const Field& item : field.items()) {
    names.push_back(model.output(item.text()) != nullptr ? item.text() : plain_key(item.text()));
  }
  return field.placed([&] { return model.observables(fmt::format("{}", fmt::join(names, ","))); });
}

void read_places(const Field& root, Study& study) {
  if (root.find("sizes")) root.forbid({"at"}, "sizes gives the same");
  if (study.model->over.empty()) {
    root.forbid({"sizes", "at"}, fmt::format("{} does not depend on a size or any other variable",
                                             study.model->name));
  } else {
    study.at = study.model->has_sizes() ? sizes_of(root, study) : variable_of(root, study);
  }
}

void read_sampling(const Field& root, Study& study) {
  study.observe = observables_of(root, study);
  if (const auto field = root.find("estimate")) study.estimate = read_estimate(*field, study);
  if (study.fit) note_unused_histograms(study);
  read_places(root, study);
  study.replicates = replicates_of(root, study);
}

}  // namespace netfit::study
