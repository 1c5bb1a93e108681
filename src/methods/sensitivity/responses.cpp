#include "methods/sensitivity/responses.hpp"

#include "evaluate/task.hpp"
#include "methods/sweep/replicate.hpp"
#include "problem/prediction.hpp"

namespace netfit::methods {
namespace {

Response response_of(const Tally& replicates, bool random) {
  const double variance = random ? replicates.sd() * replicates.sd() : 0;
  return {replicates.mean(), variance / replicates.count, variance};
}

class ResponseReader {
 public:
  ResponseReader(const study::Study& study, const models::Probe& probe, const store::Store& store)
      : study_(study),
        probe_(probe),
        numbers_(numbers_among(probe.outputs)),
        work_(study),
        stored_(probe, records_of(stored_outputs(study)), store) {
    if (study.targets.empty()) return;
    // As in the summary, a curve has one loss, and data that hold at any size have one at each.
    const problem::Target& target = study.targets.front();
    const std::size_t losses = target.fitted_places().empty() ? probe.places() : 1;
    for (std::size_t place = 0; place < losses; ++place) {
      predictions_.emplace_back(target, probe, place);
    }
  }

  std::vector<Responses::Quantity> quantities() const {
    const auto at = [&](std::size_t place) {
      return probe_.at.empty() ? not_a_number : probe_.at[place];
    };
    std::vector<Responses::Quantity> all;
    for (const models::Output* output : numbers_) {
      if (output->use == models::Output::Use::along) continue;
      for (std::size_t place = 0; place < probe_.places(); ++place) {
        all.push_back({output->name, at(place)});
      }
    }
    for (std::size_t place = 0; place < predictions_.size(); ++place) {
      const bool whole_curve = !study_.targets.front().fitted_places().empty();
      all.push_back({"loss", whole_curve ? not_a_number : at(place)});
    }
    return all;
  }

  bool operator()(models::Values values, std::span<Response> responses) {
    work_.move_to(values);
    const bool all_there = point_.gather(work_, stored_, probe_);
    auto response = responses.begin();
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      if (numbers_[i]->use == models::Output::Use::along) continue;
      for (std::size_t place = 0; place < probe_.places(); ++place) {
        *response++ = response_of(point_.cells[place * probe_.width() + i], study_.model->random);
      }
    }
    if (!predictions_.empty()) read_losses(responses.last(predictions_.size()));
    return all_there;
  }

 private:
  double loss_of(std::size_t which, const std::vector<Tally>& cells) {
    predictions_[which].predict(cells, predicted_, errors_);
    return study_.targets.front().score(predicted_).loss;
  }

  /// The loss of a mean is not linear in its noise, so no resampling tells that noise without bias.
  /// The losses of two halves of the replicates do.
  void read_losses(std::span<Response> losses) {
    const bool random = study_.model->random;
    const auto halves = random ? cells_of_halves() : std::vector(1, point_.cells);
    for (std::size_t i = 0; i < losses.size(); ++i) {
      Tally tally;
      for (const auto& cells : halves) tally.add(loss_of(i, cells));
      losses[i] = response_of(tally, random);
    }
  }

  std::vector<std::vector<Tally>> cells_of_halves() {
    std::vector halves(2, std::vector<Tally>(point_.cells.size()));
    for (std::int64_t replicate = 0; replicate < work_.replicates(); ++replicate) {
      stored_.load(work_.values(), replicate);
      for (std::size_t place = 0; place < probe_.places(); ++place) {
        const bool complete = point_.replicates[place] == study_.replicates[place];
        if (!complete || replicate >= study_.replicates[place] / 2 * 2) continue;
        for (Tally* cell = &halves[replicate % 2][place * probe_.width()];
             const double value : stored_.cells(place)) {
          evaluate::add_replicate(*cell++, value);
        }
      }
    }
    return halves;
  }

  const study::Study& study_;
  const models::Probe& probe_;
  const models::Outputs numbers_;
  PointWork work_;
  StoredReplicate stored_;
  PointSummary point_;
  std::vector<problem::Prediction> predictions_;
  Numbers predicted_, errors_;
};

}  // namespace

Responses replicate_responses(const study::Study& study, const models::Probe& probe,
                              const store::Store& store) {
  const ResponseReader reader(study, probe, store);
  return {reader.quantities(), reader};
}

}  // namespace netfit::methods
