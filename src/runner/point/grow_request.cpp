#include "runner/point/grow_request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/sizes.hpp"

namespace netfit::runner {
namespace {

/// A point that a sweep used, or the best point of a fit.
struct RunPoint {
  Point point;
  std::int64_t largest_size = 0;
  std::int64_t replicates = most_replicates;  ///< that the run grew, where its study says
};

/// `given` may name the model, and picks among the run's points.
RunPoint run_point(const std::filesystem::path& folder, const PointOptions& given) {
  const auto store = store::Store::open_to_read(folder);
  const study::Study study = stored_study(store, folder);
  std::span<const std::string> words = given.words;
  if (!words.empty() && words.front().find('=') == std::string::npos) {
    if (is_study_file(words.front()) || models::model_named(words.front()) != study.model) {
      throw InputError(
          fmt::format("that run is of {}; leave out {}", study.model->name, words.front()));
    }
    words = words.subspan(1);
  }
  const Settings settings = parse_settings(*study.model, words);
  if (study.fit && !store.published()) {
    throw InputError("that fit has no result yet; finish it with " + resume_command({folder}));
  }
  RunPoint run{{methods::setup_of(study)}, study.at.empty() ? 0 : std::llround(study.at.back())};
  run.point.notes = store.warnings();
  if (study.model->random) run.point.values = point_of_run(study, folder, settings);
  if (!study.replicates.empty()) run.replicates = std::ranges::max(study.replicates);
  given.apply_options(run.point);
  if (run.point.setup.seed != study.seed) {
    throw InputError(fmt::format("that run used the seed {}; leave out --seed", study.seed));
  }
  return run;
}

}  // namespace

GrowRequest grow_request(const GrowOptions& given) {
  const RunPoint run =
      given.from ? run_point(run_folder(*given.from), given.point) : RunPoint{given.point.point()};
  const auto& [setup, values, notes, at] = run.point;
  const std::int64_t replicate =
      given.replicate ? require_count("--replicate", *given.replicate, 0, run.replicates - 1) : 0;
  const Random stream = point_stream(setup.seed, values, replicate);
  if (given.words) {
    if (given.size) throw InputError("--words gives a text; leave out --size");
    return {run.point, stream, require_count("--words", *given.words, 1, largest_size)};
  }
  if (!given.size && !given.from) throw InputError("give the number of nodes, as in --size 1000");
  const std::int64_t size =
      given.size ? require_count("--size", *given.size, 2, largest_size) : run.largest_size;
  if (const auto cause = setup.model->refusal(values, static_cast<double>(size), setup.max_edges)) {
    throw InputError(*cause + " (here --max-edges)");
  }
  return {run.point, stream, size};
}

}  // namespace netfit::runner
