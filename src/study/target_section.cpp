#include <fmt/core.h>

#include <algorithm>

#include "models/words.hpp"
#include "study/names.hpp"
#include "study/sections.hpp"

namespace netfit::study {
namespace {

constexpr std::int64_t most_bins_per_decade = 100;

double number_above_zero(const Field& field) {
  if (field.number() <= 0) field.want("a number above 0");
  return field.number();
}

data::Figures read_figures(const Field& target) {
  target.forbid({"columns"}, "the target has no file");
  const Field fraction = target.need("observed_live_fraction", "0.27");
  if (fraction.number() <= 0 || fraction.number() >= 1) {
    fraction.want("a fraction between 0 and 1, such as 0.27 for 27%");
  }
  return {fraction.number(), number_above_zero(target.need("observed_mean_live", "34.1")),
          number_above_zero(target.need("observed_mean_dead", "4.5"))};
}

data::Target read_contents(const Field& target, const Surroundings& surroundings, Study& study) {
  const std::vector<std::string> figures{"observed_live_fraction", "observed_mean_live",
                                         "observed_mean_dead"};
  const auto given = [&](const std::string& key) { return target.find(key).has_value(); };
  if (!given("file") && std::ranges::any_of(figures, given)) return read_figures(target);

  const Field file = target.need("file", "data/counts.csv");
  target.forbid(figures, "the target is a file");
  if (const auto columns = target.find("columns")) {
    for (const Field& column : columns->items()) study.target_columns.push_back(column.text());
  }
  study.target_file = file.text();
  const std::string shown = surroundings.attach(file, target_attachment, study);
  return data::parse_target(shown, study.attachments.at(target_attachment), study.target_columns,
                            &study.notes);
}

void check_family(const Field& target, const data::Target& contents, const models::Model& model) {
  const bool curve = std::holds_alternative<data::Curve>(contents);
  if (model.family == models::Family::words && !curve) {
    target.refuse(fmt::format(
        "the target describes citations, but {} is a word model; give a curve with the columns n "
        "and aspl, as `netfit measure text` makes",
        model.name));
  }
  if (model.family == models::Family::citations && curve) {
    target.refuse(fmt::format(
        "the target is a curve, but {} is a citation model; give a histogram, as `netfit measure "
        "citations` makes, or the three observed figures",
        model.name));
  }
  if (!std::holds_alternative<data::Histogram>(contents)) {
    target.forbid({"population", "bins_per_decade"}, "the target is not a histogram");
  }
  if (curve) {
    target.forbid({"papers"}, "the target is a curve");
  } else {
    target.forbid({"observables", "weighted"}, "the target is not a curve");
  }
}

std::optional<loss::Kind> read_loss(const Field& root, const Field& target) {
  std::optional<loss::Kind> kind;
  if (const auto field = target.find("loss")) kind = field->choice<loss::Kind>(loss_names);
  const auto fit = root.find("fit");
  if (const auto field = fit ? fit->find("loss") : std::nullopt) {
    const auto of_fit = field->choice<loss::Kind>(loss_names);
    if (kind && kind != of_fit) field->refuse("fit.loss and target.loss differ; keep one of them");
    kind = of_fit;
  }
  return kind;
}

void read_comparison(const Field& target, const models::Model& model, loss::Objective& objective) {
  if (const auto field = target.find("from")) objective.from = field->count(0);
  if (const auto field = target.find("to")) objective.to = field->count(objective.from.value_or(0));
  if (const auto field = target.find("population")) {
    objective.population = field->choice<loss::Population>(population_names);
  }
  if (const auto field = target.find("papers")) {
    objective.papers = static_cast<double>(field->count(1));
  }
  if (const auto field = target.find("bins_per_decade")) {
    objective.bins_per_decade = static_cast<int>(field->count(1, most_bins_per_decade));
  }
  if (const auto field = target.find("observables")) {
    objective.fitted = read_observables(*field, model);
  }
  if (const auto field = target.find("weighted")) objective.weighted = field->flag();
}

}  // namespace

void read_target(const Field& root, const Surroundings& surroundings, Study& study) {
  if (!root.find("target") && !root.find("fit")) return;
  const Field target = root.need("target", "{file: data/counts.csv}");
  target.allow_keys({"file", "columns", "population", "papers", "loss", "from", "to",
                     "bins_per_decade", "observables", "weighted", "observed_live_fraction",
                     "observed_mean_live", "observed_mean_dead"});
  loss::Objective objective{read_contents(target, surroundings, study)};
  check_family(target, objective.target, *study.model);
  objective.kind = read_loss(root, target);
  read_comparison(target, *study.model, objective);
  target.placed([&] { loss::validate(objective); });
  study.objective = std::move(objective);
}

}  // namespace netfit::study
