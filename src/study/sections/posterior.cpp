// The key `fit.posterior`, and the `prior` of each parameter.
#include "study/sections/sections.hpp"

namespace netfit::study {
namespace {

constexpr std::int64_t least_ess = 100, most_ess = 1'000'000;
constexpr std::int64_t least_draws = 320, most_draws = 20'000'000;

double positive_number(const Field& field) {
  if (field.number() <= 0) field.want("a number above 0");
  return field.number();
}

Prior read_prior(const Field& field, const Axis& axis) {
  if (!axis.range)
    field.refuse("whole numbers are equally likely; list those you want, without a prior");
  field.allow_keys({"normal", "log-normal"});
  if (const auto normal = field.find("normal")) {
    field.forbid({"log-normal"}, "a parameter has one prior");
    normal->allow_keys({"mean", "sd"});
    return {false, normal->need("mean", "0.5").number(),
            positive_number(normal->need("sd", "0.1"))};
  }
  const Field log_normal = field.need("log-normal", "{median: 10, sigma: 0.5}");
  log_normal.allow_keys({"median", "sigma"});
  if (axis.range->from < 0)
    log_normal.refuse(
        "a log-normal prior has no negative values; let the range start at 0 or above");
  return {true, positive_number(log_normal.need("median", "10")),
          positive_number(log_normal.need("sigma", "0.5"))};
}

std::optional<PosteriorSettings> read_posterior_key(const Field& field) {
  PosteriorSettings settings;
  if (field.is_scalar()) return field.flag() ? std::optional(settings) : std::nullopt;
  field.allow_keys({"ess", "draws"});
  if (const auto ess = field.find("ess")) settings.ess = ess->count(least_ess, most_ess);
  if (const auto draws = field.find("draws"))
    settings.draws = draws->count(least_draws, most_draws);
  return settings;
}

}  // namespace

void read_posterior(const Field& root, Study& study) {
  const auto field = study.fit ? root.find("fit")->find("posterior") : std::nullopt;
  auto settings = field ? read_posterior_key(*field) : std::nullopt;
  const auto parameters = root.find("parameters");
  for (std::size_t i = 0; i < study.axes.size(); ++i) {
    const auto given =
        parameters ? parameters->find(study.model->parameters[i].name) : std::nullopt;
    const auto prior = given && given->is_map() ? given->find("prior") : std::nullopt;
    if (settings)
      settings->priors.push_back(prior ? std::optional(read_prior(*prior, study.axes[i]))
                                       : std::nullopt);
    if (!field && prior) given->forbid({"prior"}, "only a fit with posterior: true uses it");
  }
  if (!settings) return;
  if (study.fit->sum_rule)
    field->refuse("a posterior weighs all the data, their mean too; leave out sum_rule");
  if (std::ranges::all_of(study.axes, [](const Axis& axis) { return axis.values.size() == 1; })) {
    field->refuse("every parameter is fixed, so there is no posterior; give one a range");
  }
  study.fit->posterior = std::move(settings);
}

}  // namespace netfit::study
