#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/sizes.hpp"
#include "core/table.hpp"
#include "data/text/text.hpp"
#include "graph/observables.hpp"

namespace netfit::data {

struct CurvePlan {
  Sizes sizes;  ///< if empty, five a decade from 10 to the whole vocabulary
  std::vector<graph::Observable> observables{graph::Observable::aspl, graph::Observable::edges};
  std::size_t pieces = 1;
  bool disjoint = false;     ///< a piece ends where the next starts
  std::size_t shuffles = 0;  ///< if any, they are measured instead of the texts
  std::uint64_t seed = 1;
  int threads = 1;  ///< changes only the time taken
};

/// `aspl` and `edges`, then the others in `list`, where `all` takes in the degrees. `degrees` alone
/// stays alone, for degree_table(), unless the single pieces are wanted. Throws InputError.
std::vector<graph::Observable> observables_of_curve(const std::string& list, bool each);

struct PieceCurve {
  std::size_t text = 0, shuffle = 0, start = 0;
  std::vector<std::size_t> words;             ///< [size]: read to reach it
  std::vector<graph::Measurements> measured;  ///< [size]
};

struct TextCurves {
  CurvePlan plan;  ///< with only the sizes that every piece reaches
  std::vector<std::string> names;
  std::vector<std::size_t> lengths;  ///< [text]: its words
  std::vector<PieceCurve> pieces;    ///< by text, then shuffle, then start
};

/// Throws InputError if no size is within reach, and notes the sizes that are not.
TextCurves measure_curves(std::span<const Text> texts, const CurvePlan& plan, Notes& notes);

/// `n`, then each observable or bin of degrees and its `_sem`; for the pieces of one text also
/// `pieces` and `text_words`, and for several texts `aspl_of_NAME` for each.
Table mean_curve_table(const TextCurves& curves);
/// `piece,start,n,words` and the observables, then `shuffle` and `file` where they apply.
Table piece_table(const TextCurves& curves);
/// `n,degree,fraction`, averaged over the pieces. Needs the observable `degrees`.
Table degree_table(const TextCurves& curves);

}  // namespace netfit::data
