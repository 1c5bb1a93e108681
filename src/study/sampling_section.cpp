// The keys `sizes`, `replicates` and `observe`: what is grown and measured at each point.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "loss/comparison.hpp"
#include "models/words.hpp"
#include "study/sections.hpp"

namespace netfit::study {
namespace {

constexpr std::int64_t default_replicates = 10;
constexpr std::int64_t most_replicates = 1'000'000'000;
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

Sizes sizes_for_curve(const Field& root, const Study& study) {
  Sizes fitted = loss::Comparison(*study.objective).sizes();
  const auto field = root.find("sizes");
  if (!field) return fitted;
  Sizes sizes = read_sizes(*field);
  if (study.fit ? sizes != fitted : !std::ranges::includes(sizes, fitted)) {
    field->refuse(fmt::format(
        "sizes must {} those that are compared with the target ({}); remove sizes, and choose "
        "the range with target.from and target.to",
        study.fit ? "be" : "include", fmt::join(fitted, ", ")));
  }
  return sizes;
}

Sizes sizes_of(const Field& root, const Study& study) {
  if (study.model->family == models::Family::words) {
    if (study.objective) return sizes_for_curve(root, study);
    return read_sizes(root.need("sizes", "{from: 10, to: 10000, per_decade: 5}"));
  }
  if (study.objective && !root.find("sizes")) {
    const double papers = std::round(loss::Comparison(*study.objective).papers());
    if (papers >= 2 && papers <= largest_size) return {static_cast<std::int64_t>(papers)};
  }
  const Field field = root.need("sizes", "[30000]");
  Sizes sizes = read_sizes(field);
  if (study.fit && sizes.size() > 1) field.want("the one number of papers to simulate");
  return sizes;
}

std::vector<std::int64_t> replicates_of(const Field& root, const Study& study) {
  std::vector<std::int64_t> counts;
  const auto field = root.find("replicates");
  if (field) {
    for (const Field& item : field->items()) counts.push_back(item.count(1, most_replicates));
  }
  if (counts.empty() && study.fit) return counts;
  if (!study.model->stochastic) counts = {1};
  if (counts.empty()) counts = {default_replicates};
  if (counts.size() == 1) counts.resize(study.sizes.size(), counts.front());
  if (counts.size() != study.sizes.size()) {
    field->refuse(fmt::format(
        "replicates has {} counts for {} sizes ({}); give one count, or one for each size",
        counts.size(), study.sizes.size(), fmt::join(study.sizes, ", ")));
  }
  return counts;
}

std::vector<graph::Observable> default_observables(const Study& study) {
  std::vector<graph::Observable> observe{graph::Observable::aspl, graph::Observable::edges};
  const auto add = [&](graph::Observable observable) {
    if (std::ranges::count(observe, observable) == 0) observe.push_back(observable);
  };
  if (study.objective) std::ranges::for_each(study.objective->fitted, add);
  if (study.fit) {
    for (const auto& held : std::get<data::Curve>(study.objective->target).series) add(held.first);
  }
  std::erase_if(observe, [&](auto wanted) { return !models::provides(*study.model, wanted); });
  return observe;
}

std::vector<graph::Observable> observables_of(const Field& root, const Study& study) {
  const auto field = root.find("observe");
  if (!field) return default_observables(study);
  auto observe = read_observables(*field, *study.model);
  if (!study.objective) return observe;
  for (const auto fitted : study.objective->fitted) {
    if (std::ranges::count(observe, fitted) == 0) {
      field->refuse(fmt::format("observe lacks {}, which is compared with the target; add it",
                                graph::name_of(fitted)));
    }
  }
  return observe;
}

}  // namespace

std::vector<graph::Observable> read_observables(const Field& field, const models::Model& model) {
  std::vector<graph::Observable> observables;
  for (const Field& item : field.items()) {
    const std::string name = plain_key(item.text());
    for (const auto observable : item.placed([&] { return graph::parse_observables(name); })) {
      if (models::provides(model, observable)) {
        if (std::ranges::count(observables, observable) == 0) observables.push_back(observable);
      } else if (name != "all") {
        item.refuse(fmt::format("{} does not give {}; remove it from {}", model.name,
                                graph::name_of(observable), field.name()));
      }
    }
  }
  return observables;
}

void read_sampling(const Field& root, Study& study) {
  const auto& model = *study.model;
  if (model.family == models::Family::words) {
    study.observe = observables_of(root, study);
  } else {
    root.forbid({"observe"}, fmt::format("{} always gives its seven moments", model.name));
  }
  if (model.family == models::Family::citations && !model.stochastic) {
    root.forbid({"sizes"}, fmt::format("{} is solved for endlessly many papers", model.name));
  } else {
    study.sizes = sizes_of(root, study);
  }
  study.replicates = replicates_of(root, study);
}

}  // namespace netfit::study
