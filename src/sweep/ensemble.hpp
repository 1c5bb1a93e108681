#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/statistics.hpp"
#include "loss/comparison.hpp"
#include "sweep/replicate.hpp"

namespace netfit::sweep {

/// The numbers of one network that measured_names() names.
void read_measured(const study::Study& study, const StoredReplicate& stored, std::size_t size,
                   std::vector<double>& measured);

/// The replicates of one point, taken together in their own order.
class Ensemble {
 public:
  struct AtSize {
    std::int64_t replicates = 0;
    std::vector<Tally> measured;
    std::vector<Tally> live, dead;           ///< for each bin of a histogram target
    std::map<double, double> degree_counts;  ///< over all replicates; only if asked for
  };

  Ensemble(const study::Study& study, const store::Store& store, bool with_degrees);

  /// False if the store lacks a replicate that the point wants.
  bool gather(const PointWork& work);

  const AtSize& at(std::size_t size) const { return sizes_[size]; }
  bool complete(std::size_t size) const {
    return sizes_[size].replicates == study_.replicates[size];
  }
  /// Against the study's target. A curve is scored as a whole, so all sizes give the same.
  loss::Score score(std::size_t size);

 private:
  void add(std::size_t size);
  void add_bins(AtSize& sums, const models::Census& census) const;
  void predict_curve();
  void predict_papers(std::size_t size);

  const study::Study& study_;
  const bool with_degrees_;
  const std::vector<std::string> names_;
  std::optional<loss::Comparison> comparison_;
  bool binned_ = false;
  StoredReplicate stored_;
  std::vector<AtSize> sizes_;
  std::vector<double> measured_, predicted_;
};

}  // namespace netfit::sweep
