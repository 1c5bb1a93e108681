#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "study/names.hpp"
#include "study/sections/sections.hpp"

namespace netfit::study {
namespace {

constexpr std::int64_t most_bins_per_decade = 100;

double number_above_zero(const Field& field) {
  if (field.number() <= 0) field.want("a number above 0");
  return field.number();
}

data::Figures read_figures(const Field& target) {
  target.forbid({"columns", "encoding"}, "the target has no file");
  const Field fraction = target.need("observed_live_fraction", "0.27");
  if (fraction.number() <= 0 || fraction.number() >= 1) {
    fraction.want("a fraction between 0 and 1, such as 0.27 for 27%");
  }
  return {fraction.number(), number_above_zero(target.need("observed_mean_live", "34.1")),
          number_above_zero(target.need("observed_mean_dead", "4.5"))};
}

problem::TargetSettings read_contents(const Field& target, const FileResolver& files,
                                      Study& study) {
  const std::vector<std::string> figures{"observed_live_fraction", "observed_mean_live",
                                         "observed_mean_dead"};
  const auto given = [&](const std::string& key) { return target.find(key).has_value(); };
  if (!given("file") && std::ranges::any_of(figures, given)) return {read_figures(target)};

  const Field file = target.need("file", "data/counts.csv");
  target.forbid(figures, "the target is a file");
  problem::TargetSettings settings{.file = file.text()};
  if (const auto columns = target.find("columns")) {
    for (const Field& column : columns->items()) settings.columns.push_back(column.text());
  }
  if (const auto encoding = target.find("encoding")) settings.encoding = encoding->text();
  const std::string shown = files.attach(file, target_attachment, study);
  settings.contents = data::parse_target(shown, study.attachments.at(target_attachment),
                                         settings.columns, &study.notes, settings.encoding);
  return settings;
}

void check_keys_suit(const Field& target, const data::Target& contents) {
  if (!std::holds_alternative<data::Histogram>(contents)) {
    target.forbid({"population", "bins_per_decade"}, "the target is not a histogram");
  }
  if (std::holds_alternative<data::Curve>(contents)) {
    target.forbid({"papers"}, "the target is a curve");
  } else {
    target.forbid({"observables", "weighted"}, "the target is not a curve");
  }
}

std::optional<problem::Loss> read_loss(const Field& root, const Field& target) {
  std::optional<problem::Loss> kind;
  if (const auto field = target.find("loss"))
    kind = field->choice<problem::Loss>(problem::loss_names);
  const auto fit = root.find("fit");
  if (const auto field = fit ? fit->find("loss") : std::nullopt) {
    const auto of_fit = field->choice<problem::Loss>(problem::loss_names);
    if (kind && kind != of_fit) field->refuse("fit.loss and target.loss differ; keep one of them");
    kind = of_fit;
  }
  return kind;
}

void read_comparison(const Field& target, const models::Model& model,
                     problem::TargetSettings& settings) {
  if (const auto field = target.find("from")) settings.from = field->count(0);
  if (const auto field = target.find("to"))
    settings.to = field->count(std::llround(settings.from.value_or(0)));
  if (const auto field = target.find("population")) {
    settings.population = field->choice<problem::Population>(population_names);
  }
  if (const auto field = target.find("papers")) {
    settings.papers = static_cast<double>(field->count(1));
  }
  if (const auto field = target.find("bins_per_decade")) {
    settings.bins_per_decade = static_cast<int>(field->count(1, most_bins_per_decade));
  }
  if (const auto field = target.find("observables")) {
    settings.observables.clear();
    for (const auto* output : read_observables(*field, model))
      settings.observables.push_back(output->name);
  }
  if (const auto field = target.find("weighted")) settings.weighted = field->flag();
}

}  // namespace

void read_target(const Field& root, const FileResolver& files, Study& study) {
  if (!root.find("target") && !root.find("fit")) return;
  const Field target = root.need("target", "{file: data/counts.csv}");
  target.allow_keys({"file", "columns", "encoding", "population", "papers", "loss", "from", "to",
                     "bins_per_decade", "observables", "weighted", "observed_live_fraction",
                     "observed_mean_live", "observed_mean_dead"});
  problem::TargetSettings settings = read_contents(target, files, study);
  check_keys_suit(target, settings.contents);
  settings.loss = read_loss(root, target);
  read_comparison(target, *study.model, settings);
  target.placed([&] { study.targets.emplace_back(std::move(settings), *study.model); });
}

}  // namespace netfit::study
