#include "data/text/text_curves.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "data/text/word_network.hpp"

namespace netfit::data {
namespace {

constexpr std::size_t most_measurements = 10'000'000;
/// Enough to keep the threads evenly busy, and few enough to hold their networks in memory.
constexpr std::size_t pieces_a_thread = 8;
/// From here on, one network has work for several threads.
constexpr graph::Node shareable_nodes = 4096;

Sizes usual_sizes(std::span<const Text> texts) {
  constexpr std::int64_t first_size = 10, sizes_a_decade = 5;
  std::int64_t last = largest_size;
  for (const auto& text : texts) last = std::min<std::int64_t>(last, text.vocabulary.size());
  return log_spaced_sizes(std::min(first_size, last), last, sizes_a_decade);
}

std::vector<PieceCurve> lay_out_pieces(std::span<const Text> texts, const CurvePlan& plan) {
  const std::size_t versions = std::max<std::size_t>(plan.shuffles, 1);
  if (texts.size() * versions * plan.pieces > most_measurements / plan.sizes.size()) {
    throw InputError(
        fmt::format("that is more than the limit of {} networks; ask for fewer "
                    "sizes, pieces or shuffles",
                    most_measurements));
  }
  std::vector<PieceCurve> pieces;
  for (std::size_t text = 0; text < texts.size(); ++text) {
    const std::size_t words = texts[text].words.size();
    if (plan.pieces > words) {
      throw InputError(fmt::format("{} has {} words, too few for --pieces {}", texts[text].name,
                                   words, plan.pieces));
    }
    for (std::size_t index = 0; index < versions * plan.pieces; ++index) {
      pieces.push_back({text, index / plan.pieces,
                        graph::start_of_piece(index % plan.pieces, plan.pieces, words)});
    }
  }
  return pieces;
}

std::vector<graph::Node> shuffled_words(const Text& text, Random random) {
  auto words = text.words;
  for (std::size_t left = words.size(); left > 1; --left) {
    std::swap(words[left - 1], words[random.below(left)]);
  }
  return words;
}

/// The networks of the pieces begin .. end-1.
std::vector<WordNetwork> grow_pieces(std::span<const Text> texts, const TextCurves& curves,
                                     std::size_t begin, std::size_t end) {
  const CurvePlan& plan = curves.plan;
  const std::size_t first_version = begin / plan.pieces;
  std::vector<std::vector<graph::Node>> shuffles;
  if (plan.shuffles > 0) shuffles.resize((end - 1) / plan.pieces - first_version + 1);
  parallel_for(shuffles.size(), plan.threads, [&](std::size_t i) {
    const PieceCurve& piece = curves.pieces[(first_version + i) * plan.pieces];
    shuffles[i] =
        shuffled_words(texts[piece.text], common_stream(plan.seed, piece.text, piece.shuffle));
  });
  std::vector<WordNetwork> networks(end - begin);
  parallel_for(networks.size(), plan.threads, [&](std::size_t i) {
    const std::size_t index = begin + i;
    const PieceCurve& piece = curves.pieces[index];
    const Text& text = texts[piece.text];
    const auto& words =
        shuffles.empty() ? text.words : shuffles[index / plan.pieces - first_version];
    const std::size_t next_start =
        graph::start_of_piece(index % plan.pieces + 1, plan.pieces, words.size());
    const std::size_t length = plan.disjoint ? next_start - piece.start : words.size();
    networks[i] = grow_word_network({words, piece.start, length}, plan.sizes);
  });
  return networks;
}

void measure_pieces(std::span<const WordNetwork> networks, const CurvePlan& plan,
                    std::span<PieceCurve> pieces) {
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    for (const Stage& stage : networks[i].stages) pieces[i].words.push_back(stage.words);
    pieces[i].measured.resize(plan.sizes.size());
  }
  const auto measure_one = [&](std::size_t task, int threads) {
    const std::size_t i = task % pieces.size(), size = task / pieces.size();
    const auto network = networks[i].view(networks[i].stages[size]);
    pieces[i].measured[size] = graph::measure(network, plan.observables, threads);
  };
  // Largest first. Where the pieces are too few to go round, the threads share each large network.
  std::size_t tasks = pieces.size() * plan.sizes.size();
  const bool few = pieces.size() < pieces_a_thread * plan.threads;
  while (few && tasks > 0 && plan.sizes[(tasks - 1) / pieces.size()] >= shareable_nodes) {
    measure_one(--tasks, plan.threads);
  }
  parallel_for(tasks, plan.threads, [&](std::size_t i) { measure_one(tasks - 1 - i, 1); });
}

std::string describe_reach(const Text& text, const CurvePlan& plan, std::int64_t size) {
  if (plan.disjoint && size <= text.vocabulary.size()) {
    return fmt::format("a disjoint piece of {} has fewer than {} distinct words", text.name, size);
  }
  return fmt::format("{} has only {} distinct words", text.name, text.vocabulary.size());
}

}  // namespace

std::vector<graph::Observable> observables_of_curve(const std::string& list, bool each) {
  auto asked = graph::parse_observables(list);
  if (!each && asked == std::vector{graph::Observable::degrees}) return asked;
  const bool all = list.find("all") != std::string::npos;
  return graph::parse_observables("aspl,edges," + list + (all ? ",degrees" : ""));
}

TextCurves measure_curves(std::span<const Text> texts, const CurvePlan& plan, Notes& notes) {
  TextCurves curves{.plan = plan};
  Sizes& sizes = curves.plan.sizes;
  if (sizes.empty()) sizes = usual_sizes(texts);
  for (const auto& text : texts) {
    curves.names.push_back(text.name);
    curves.lengths.push_back(text.words.size());
  }
  curves.pieces = lay_out_pieces(texts, curves.plan);
  std::string shortfall;
  const std::size_t batch = pieces_a_thread * plan.threads;
  for (std::size_t begin = 0; begin < curves.pieces.size(); begin += batch) {
    const std::size_t end = std::min(begin + batch, curves.pieces.size());
    const auto networks = grow_pieces(texts, curves, begin, end);
    for (std::size_t i = 0; i < networks.size(); ++i) {
      const std::size_t reached = networks[i].stages.size();
      if (reached >= sizes.size()) continue;
      const auto why = describe_reach(texts[curves.pieces[begin + i].text], plan, sizes[reached]);
      if (reached == 0) throw InputError(why + "; give smaller --sizes");
      shortfall = fmt::format("left out the sizes from {} on: {}", sizes[reached], why);
      sizes.resize(reached);
    }
    measure_pieces(networks, curves.plan, std::span(curves.pieces).subspan(begin, end - begin));
  }
  if (!shortfall.empty()) notes.push_back(shortfall);
  return curves;
}

}  // namespace netfit::data
