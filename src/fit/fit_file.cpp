#include "fit/fit_file.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "core/hash.hpp"

namespace netfit::fit {
namespace {

std::string yaml_number(double value) {
  if (std::isnan(value)) return ".nan";
  if (std::isinf(value)) return value > 0 ? ".inf" : "-.inf";
  std::string text = format_number(value);
  // YAML 1.1 readers, such as PyYAML, take 1e-05 for text.
  const auto exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos) {
    text.insert(exponent, ".0");
  }
  return text;
}

std::string comparison_id(const loss::Comparison& comparison) {
  Vector facts{static_cast<double>(comparison.kind())};
  for (const std::size_t i : comparison.fitted()) {
    const loss::Datum& datum = comparison.data()[i];
    facts.insert(facts.end(), {static_cast<double>(datum.from), static_cast<double>(datum.to),
                               datum.observed, datum.weight});
  }
  return fmt::format("{:016x}", hash_numbers(facts));
}

/// Minus twice the log-likelihood of a model that meets every count exactly.
double saturated_deviance(const loss::Comparison& comparison) {
  double sum = 0;
  for (const std::size_t i : comparison.fitted()) {
    const double count = comparison.data()[i].observed;
    if (count > 0) sum += 2 * (std::lgamma(count + 1) + count - count * std::log(count));
  }
  return sum;
}

class FitWriter {
 public:
  FitWriter(const Problem& problem, const Outcome& outcome) : problem_(problem), outcome_(outcome) {
    out_ << YAML::BeginMap;
  }

  void number(const std::string& key, double value) { out_ << key << yaml_number(value); }
  void word(const std::string& key, std::string_view value) { out_ << key << std::string(value); }
  void text(const std::string& key, const std::string& value) {
    out_ << key << YAML::DoubleQuoted << value;
  }

  void sentences(const std::string& key, const std::vector<std::string>& list) {
    open(key, list.empty()) << YAML::BeginSeq;
    for (const auto& sentence : list) out_ << YAML::DoubleQuoted << sentence;
    out_ << YAML::EndSeq;
  }

  void numbers(const std::string& key, const std::vector<std::pair<std::string, double>>& named) {
    open(key, named.empty()) << YAML::BeginMap;
    for (const auto& [label, value] : named) number(label, value);
    out_ << YAML::EndMap;
  }

  void parameter_names(const std::string& key, const std::vector<std::size_t>& parameters) {
    open(key, true) << YAML::BeginSeq;
    for (const std::size_t i : parameters) out_ << name(i);
    out_ << YAML::EndSeq;
  }

  void intervals(const std::string& key, const std::map<std::size_t, Interval>& all) {
    open(key, all.empty()) << YAML::BeginMap;
    for (const auto& [parameter, interval] : all) {
      open(name(parameter), true) << YAML::BeginSeq << yaml_number(interval.low)
                                  << yaml_number(interval.high) << YAML::EndSeq;
    }
    out_ << YAML::EndMap;
  }

  void best_point() {
    const Evaluation& best = outcome_.search.verdict;
    std::vector<std::pair<std::string, double>> values;
    for (std::size_t i = 0; i < best.values.size() && !best.failed(); ++i) {
      values.emplace_back(name(i), best.values[i]);
    }
    numbers("parameters", values);
  }

  void correlations(const Uncertainty& uncertainty) {
    const auto& parameters = uncertainty.correlated;
    open("correlations", parameters.size() < 2) << YAML::BeginSeq;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      for (std::size_t j = i + 1; j < parameters.size(); ++j) {
        out_ << YAML::Flow << YAML::BeginSeq << name(parameters[i]) << name(parameters[j])
             << yaml_number(uncertainty.correlations(i, j)) << YAML::EndSeq;
      }
    }
    out_ << YAML::EndSeq;
  }

  void quality() {
    const auto& comparison = problem_.comparison;
    const loss::Score score = score_of(problem_, outcome_);
    const auto points = static_cast<double>(comparison.fitted().size());
    double searched = 0;
    for (std::size_t i = 0; i < problem_.model.parameters.size(); ++i) {
      const Role role = problem_.space.role(i);
      if (role == Role::free || role == Role::listed) ++searched;
    }
    word("loss", loss::name_of(comparison.kind()));
    number("sum_of_squares", score.loss);
    number("rms", score.rms);
    number("rms_fractional_error", score.fractional_error);
    if (problem_.model.stochastic) {
      number("simulation_noise", std::sqrt(outcome_.search.verdict.noise / points));
    }
    number("data_points", points);
    number("free_parameters", searched);
    if (comparison.papers() > 0) number("papers", comparison.papers());
    if (comparison.kind() != loss::Kind::poisson) return;
    const double deviance = score.loss + saturated_deviance(comparison);
    number("aic", deviance + 2 * searched);
    number("bic", deviance + std::log(comparison.papers()) * searched);
  }

  std::string finish() {
    out_ << YAML::EndMap;
    return std::string(out_.c_str()) + '\n';
  }

 private:
  const std::string& name(std::size_t parameter) const {
    return problem_.model.parameters[parameter].name;
  }
  YAML::Emitter& open(const std::string& key, bool on_one_line) {
    return out_ << key << (on_one_line ? YAML::Flow : YAML::Block);
  }

  const Problem& problem_;
  const Outcome& outcome_;
  YAML::Emitter out_;
};

}  // namespace

std::string fit_file(const Problem& problem, const Outcome& outcome, const Diagnosis& diagnosis,
                     const std::map<std::string, std::string>& attributes) {
  const Uncertainty none;
  const Uncertainty& uncertainty = outcome.uncertainty ? *outcome.uncertainty : none;
  FitWriter file(problem, outcome);
  file.number("format", fit_file_format);
  file.text("study", problem.study.name);
  file.word("model", problem.model.name);
  file.word("status", name_of(outcome.search.status));
  file.text("verdict", diagnosis.verdict);
  file.best_point();
  file.intervals("intervals", uncertainty.intervals);
  if (!outcome.resampling.bootstrap.empty()) {
    file.intervals("bootstrap_intervals", outcome.resampling.bootstrap_intervals);
  }
  file.correlations(uncertainty);
  file.parameter_names("on_bound", diagnosis.on_bound);
  file.parameter_names("undetermined", uncertainty.undetermined);
  file.quality();
  file.number("expected_sum_of_squares", uncertainty.expected_loss);
  file.numbers("unfitted", diagnosis.unfitted);
  file.sentences("warnings", diagnosis.warnings);
  file.sentences("notes", diagnosis.notes);
  file.text("target", attributes.at("target"));
  file.text("target_id", attributes.at("target_id"));
  file.text("comparison_id", comparison_id(problem.comparison));
  return file.finish();
}

}  // namespace netfit::fit
