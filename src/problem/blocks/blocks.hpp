// Each kind of table as blocks of residuals. Nothing beyond this folder asks which kind it was.
#pragma once

#include "core/numbers.hpp"
#include "models/model.hpp"
#include "problem/target_settings.hpp"

namespace netfit::problem {

/// One cell of what the model gives at a place.
struct Term {
  const models::Output* output = nullptr;
  std::size_t bin = 0;
};

/// One number of a target: a bin, an observable at one size, or a figure.
struct Datum {
  double from = 0, to = 0;  ///< the bin, ends included, or else `at` twice
  double observed = 0;
  double error = not_a_number;  ///< its standard error, if known
  bool fitted = false;
  /// The model's prediction is `scale` times the sum of these. None if it gives no such thing.
  std::vector<Term> terms;
  double scale = 1;
  /// The value of the model's variable; NaN if the datum holds at any.
  double at = not_a_number;
  double weight = 1;
};

/// How a block's data would scatter if they were gathered again.
struct Noise {
  enum class Kind {
    counts,    ///< Poisson, about the model's means
    pieces,    ///< as the single pieces do; the blocks of a target share them
    errors,    ///< by each datum's error, and alike at nearby places
    sampling,  ///< as a moment of so many papers does
    rounding,  ///< by no more than is known: the last digit
    unknown,   ///< as `errors`, of a size that only the model or the misfit can tell
    stated,    ///< independently, by each datum's error
    scatter,   ///< independently, by as much as the residuals do
  };
  Kind kind = Kind::unknown;
  /// [datum][piece]: offsets whose squares add up to the datum's variance.
  std::vector<Numbers> offsets;
  Numbers freedom;  ///< [datum]: the degrees of freedom of that variance
};

/// One quantity of one target, such as live, total, aspl or observed_mean_live.
struct Block {
  std::string quantity;
  std::size_t first = 0, end = 0;  ///< among the target's data
  Noise noise;
};

struct Blocks {
  std::vector<Datum> data;
  std::vector<Block> blocks;
  Loss loss = Loss::log;
  Counts bounds;  ///< of the model's bins
  /// The share of the model that the table did not count.
  std::vector<Term> uncounted;
  double papers = 0;  ///< zero if unknown
  /// Citations per counted paper, where the target tells.
  std::optional<double> mean_citations;
  /// The `pieces` of one text, and its `words`, where the target tells that it was measured so.
  models::Measuring measured;
  Texts notes;  ///< what the user should know about how it was read

  /// Closes a block over the data added since the last one, if there are any.
  void end_block(std::string quantity, Noise noise);
};

/// Each throws InputError if the settings or the model do not suit the table.
Blocks blocks_of(const data::Histogram& histogram, const TargetSettings& settings,
                 const models::Model& model);
Blocks blocks_of(const data::Curve& curve, const TargetSettings& settings,
                 const models::Model& model);
Blocks blocks_of(const data::Figures& figures, const TargetSettings& settings,
                 const models::Model& model);
Blocks blocks_of(const data::Observations& table, const TargetSettings& settings,
                 const models::Model& model);

/// Throws InputError, with the targets that would suit, if the model lacks the output.
const models::Output& needed_output(const models::Model& model, const std::string& name,
                                    std::string_view target_is);

using data::logarithmic_bounds;

}  // namespace netfit::problem
