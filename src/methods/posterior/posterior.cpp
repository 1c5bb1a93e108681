#include "methods/posterior/posterior.hpp"

#include "evaluate/side_by_side.hpp"
#include "methods/posterior/further_survey.hpp"
#include "methods/posterior/predictive.hpp"

namespace netfit::methods {
namespace {

/// A stretch of a user's program is shorter, since a kill loses it.
constexpr std::size_t quick_stretch_draws = 1000, slow_stretch_draws = 100;
constexpr std::int64_t least_draw_limit = 200'000, draws_for_each_effective = 20;
constexpr std::size_t draws_for_predict = 400, most_further_surveys = 4;

struct TaskFailed {};

void run_on(evaluate::Evaluator& evaluator, std::vector<TargetDensity> densities, Stretch stretch,
            Numbers& draws) {
  const auto density = [&](std::size_t target, const Place& place) {
    evaluator.executor.check_stop();
    return densities[target].log_at(evaluator, place);
  };
  run_stretch(std::move(stretch), density, evaluator.setup.seed, draws);
}

class PosteriorStage {
 public:
  PosteriorStage(evaluate::Evaluator& evaluator, Outcomes& outcomes, Posterior& posterior)
      : evaluator_(evaluator),
        outcomes_(outcomes),
        study_(outcomes.study),
        posterior_(posterior),
        space_(study_) {
    for (std::size_t target = 0; target < study_.targets.size(); ++target) {
      settings_.emplace_back(outcomes, target, space_);
      for (std::size_t i = 0; i < study_.axes.size(); ++i) {
        if (study_.axes[i].values.size() == 1 || (target > 0 && space_.is_shared(i))) continue;
        const bool own = study_.targets.size() > 1 && !space_.is_shared(i);
        posterior.quantities.push_back({i, own ? std::optional(target) : std::nullopt});
      }
    }
  }

  void run() {
    const study::PosteriorSettings &wanted = *study_.fit->posterior, usual;
    // What is simulated must not depend on the draws that are wanted, or more would redo it.
    const bool random = study_.model->random;
    if (!sample(random ? usual : wanted)) return;
    if (spread_noise() && !sample(usual)) return;
    for (std::size_t round = 0; random && survey_further(round < most_further_surveys); ++round) {
      if (!sample(usual)) return;
    }
    if (random && (wanted.ess != usual.ess || wanted.draws)) sample(wanted);
    for (std::size_t target = 0; target < settings_.size(); ++target) {
      Outcome& outcome = outcomes_.targets[target];
      add_predictive(evaluator_, settings_[target], outcome.verdict,
                     points_of(target, most_predictive_draws), posterior_.predictive);
      outcome.uncertainty->draws = points_of(target, draws_for_predict);
    }
  }

 private:
  std::vector<Numbers> points_of(std::size_t target, std::size_t count) const {
    std::vector<Numbers> points;
    for (const std::size_t draw : posterior_.spread(count))
      points.push_back(posterior_.values(study_, target, draw));
    return points;
  }

  /// Simulated noise can change severalfold along a valley, and the best point often lies at one
  /// end. So it is taken again, over the first draws. Whether any was.
  bool spread_noise() {
    evaluate::side_by_side(settings_.size(), [&](std::size_t target) {
      TargetSetting& setting = settings_[target];
      if (!setting.noise.simulated) return;
      setting.noise = noise_of({setting.objective, evaluator_}, outcomes_.targets[target].verdict,
                               points_of(target, simulated_measurements(setting.objective)));
    });
    return std::ranges::any_of(
        settings_, [](const TargetSetting& setting) { return setting.noise.simulated; });
  }

  /// Whether anything was simulated.
  bool survey_further(bool allowed) {
    Numbers outside(settings_.size());
    evaluate::side_by_side(settings_.size(), [&](std::size_t target) {
      const std::vector<Numbers> points = points_of(target, most_predictive_draws);
      outside[target] = extrapolated_share(settings_[target], points);
      if (allowed && outside[target] > most_extrapolated_share)
        simulate_around(evaluator_, settings_[target], points);
    });
    posterior_.extrapolated = std::ranges::max(outside);
    return allowed && posterior_.extrapolated > most_extrapolated_share;
  }

  bool sample(const study::PosteriorSettings& wanted) {
    evaluator_.executor.announce("sampling the posterior");
    const bool cheap = study_.model->quick || study_.model->random;
    Sampler sampler{.shared = space_.shared(),
                    .stretch_draws = cheap ? quick_stretch_draws : slow_stretch_draws,
                    .ess = static_cast<double>(wanted.ess),
                    .most_draws = static_cast<std::size_t>(wanted.draws.value_or(
                        std::max(least_draw_limit, draws_for_each_effective * wanted.ess)))};
    sampler.stretch_draws =
        std::min(sampler.stretch_draws, sampler.most_draws / (2 * chain_count) * 2);
    for (TargetSetting& setting : settings_) {
      setting.prepare(evaluator_, !outcomes_.shares());
      sampler.optima.push_back(setting.peaks);
    }
    sampler.starts = starts();
    if (sampler.starts.empty()) {
      posterior_.obstacle =
          "the likelihood is not finite around the best point, as when data without errors are met "
          "exactly";
      return false;
    }
    for (const auto& quantity : posterior_.quantities)
      sampler.listed.push_back(!study_.axes[quantity.parameter].range);
    sampler.run = [this](const std::vector<Stretch>& stretches) { return run_all(stretches); };
    sampler.report = [this, values = Numbers{}](const ChainState& state, Numbers& row) mutable {
      std::size_t held = state.size();
      for (const auto& [parameter, target] : posterior_.quantities) {
        if (std::exchange(held, target.value_or(0)) != target.value_or(0))
          space_.values(state[held], values);
        row.push_back(values[parameter]);
      }
    };
    sampler.sample(posterior_.draws);
    return true;
  }

  /// The chains begin at different peaks, so that R-hat shows if they cannot pass between them.
  std::vector<ChainState> starts() const {
    std::vector<ChainState> all(chain_count);
    for (const TargetSetting& setting : settings_) {
      if (setting.peaks.empty()) return {};
      for (std::size_t chain = 0; chain < chain_count; ++chain) {
        all[chain].push_back(outcomes_.shares()
                                 ? setting.found.front()
                                 : setting.peaks[chain % setting.peaks.size()].centre);
      }
      const auto combination = [](const Component& peak) { return peak.centre.combination; };
      if (std::ranges::count(setting.peaks, all[0].back().combination, combination) == 0) return {};
    }
    return all;
  }

  std::vector<Numbers> run_all(const std::vector<Stretch>& stretches) {
    std::vector<TargetDensity> densities;
    densities.reserve(settings_.size());
    for (const TargetSetting& setting : settings_) densities.push_back(setting.density);
    std::vector<Numbers> numbers(stretches.size());
    if (study_.model->random) {
      evaluate::side_by_side(numbers.size(), [&](std::size_t i) {
        run_on(evaluator_, densities, stretches[i], numbers[i]);
      });
      return numbers;
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      for (const TargetDensity& density : densities) density.pack(numbers[i]);
      stretches[i].pack(numbers[i]);
    }
    numbers = evaluator_.map_on_workers(stretch_routine(outcomes_), numbers);
    if (std::ranges::any_of(numbers, &Numbers::empty)) throw TaskFailed{};
    return numbers;
  }

  evaluate::Evaluator& evaluator_;
  Outcomes& outcomes_;
  const study::Study& study_;
  Posterior& posterior_;
  const SampledSpace space_;
  std::vector<TargetSetting> settings_;
};

}  // namespace

Numbers Posterior::values(const study::Study& study, std::size_t target, std::size_t draw) const {
  Numbers all;
  for (const study::Axis& axis : study.axes) all.push_back(axis.range ? 0 : axis.values.front());
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    if (quantities[i].target.value_or(target) == target)
      all[quantities[i].parameter] = draws.columns[i][draw];
  }
  return all;
}

std::vector<std::size_t> Posterior::spread(std::size_t count) const {
  std::vector<std::size_t> chosen(std::min(count, draws.size()));
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = i * draws.size() / chosen.size();
  return chosen;
}

void sample_posterior(evaluate::Evaluator& evaluator, Outcomes& outcomes, Posterior& posterior) {
  const auto ready = [](const Outcome& outcome) {
    return outcome.status == Status::converged && outcome.uncertainty;
  };
  try {
    if (std::ranges::all_of(outcomes.targets, ready)) {
      PosteriorStage(evaluator, outcomes, posterior).run();
    } else {
      posterior.obstacle = "the search found no optimum with intervals to start from";
    }
  } catch (const TaskFailed&) {
    posterior.draws.converged = false;
  }
  if (!evaluator.failure().empty())
    posterior.obstacle = "a task failed (" + evaluator.failure() + "); run again to retry it";
  posterior.finished = true;
}

void add_posterior_cost(const study::Study& study, Estimate& estimate) {
  constexpr double tuning_draws = 10'000, seconds_for_each_draw = 1e-5, stretches = 7;
  const double draws = std::max(static_cast<double>(chain_count * quick_stretch_draws),
                                2 * static_cast<double>(study.fit->posterior->ess));
  const double all = (tuning_draws + draws) * static_cast<double>(study.targets.size());
  estimate.core_seconds += all * seconds_for_each_draw;
  estimate.disk_bytes += 2 * all * static_cast<double>(study.axes.size() * sizeof(double));
  if (study.model->random) {
    estimate.notes.emplace_back(
        "the posterior may simulate about as much again, for its noise and where it reaches beyond "
        "the intervals");
    return;
  }
  estimate.tasks += chain_count * stretches;
  if (!study.model->quick)
    estimate.notes.emplace_back(
        "the posterior runs the model some 30,000 times more for each target");
}

evaluate::Routine stretch_routine(const Outcomes& outcomes) {
  constexpr double stretch_microseconds = 10'000;
  Numbers facts;
  for (const Objective& objective : outcomes.objectives)
    facts.push_back(objective.routine_id("stretch"));
  for (const auto& prior : outcomes.study.fit->posterior->priors) {
    prior ? pack(facts, 1 + prior->log, prior->centre, prior->width) : pack(facts, 0);
  }
  const auto run = [&outcomes](evaluate::Evaluator& evaluator, Row arguments, Numbers& draws) {
    const SampledSpace space(outcomes.study);
    std::vector<TargetDensity> densities;
    for (const Objective& objective : outcomes.objectives) {
      densities.emplace_back(objective, space, densities.size()).unpack(arguments);
    }
    run_on(evaluator, std::move(densities), Stretch::unpack(arguments), draws);
  };
  return {evaluate::id_of(facts), run, stretch_microseconds};
}

}  // namespace netfit::methods
