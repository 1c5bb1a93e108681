#include "methods/intervals/foci.hpp"

namespace netfit::methods {
namespace {

/// Of the region's size: how near two positions must be to share a focus, and how far from it the
/// points lie, so that they show the slopes too.
constexpr double shared_within = 0.3, focus_radius = 0.5;
/// What a part spends anywhere in its region, for the slopes, over what it spends at its foci.
constexpr double exploring_share = 0.2;
/// Of the greatest worth. A focus below it is left out.
constexpr double least_worth = 0.05;

/// From the squared derivatives of what is wanted by the residuals, which are known only roughly.
Vector importance_of(const Part& part, const Vector& squares) {
  constexpr double least_share = 0.05;
  return (squares.array() + least_share * squares.mean()) * part.emulator->uncontrolled().array();
}

Focus focus_at(const Part& part, const Vector& centre, double radius) {
  return {centre, radius, allocation_for_loss(part, centre)};
}

/// The index of the focus that serves a position of the joint cube. It is added if need be.
std::size_t serve(const Part& part, const Vector& position, std::vector<Focus>& foci) {
  const Vector centre = part.local(position);
  const std::size_t index =
      std::ranges::find_if(
          foci,
          [&](const Focus& focus) {
            return focus.radius < 1 &&
                   (part.region.local(focus.centre) - part.region.local(centre)).norm() <
                       shared_within;
          }) -
      foci.begin();
  if (index == foci.size()) foci.push_back(focus_at(part, centre, focus_radius));
  return index;
}

Focus& whole_region(const Part& part, std::vector<Focus>& foci) {
  const auto found = std::ranges::find(foci, 1, &Focus::radius);
  return found != foci.end() ? *found : foci.emplace_back(focus_at(part, part.region.centre(), 1));
}

/// With their worth for microseconds. Gradients at one focus may cancel, as a shared optimum's do.
std::vector<Focus> weighed_foci(const Part& part, std::size_t candidate, Index first_row,
                                const std::vector<EndError>& ends) {
  const Index rows = part.objective->residual_count();
  std::vector<Focus> foci;
  std::vector<Vector> squares;
  for (const auto& [error, dependences] : ends) {
    std::map<std::size_t, Vector> gradients;
    for (const Dependence& each : dependences) {
      if (each.candidate != candidate) continue;
      gradients.emplace(serve(part, each.position, foci), Vector::Zero(rows)).first->second +=
          each.gradient.segment(first_row, rows);
    }
    squares.resize(foci.size(), Vector::Zero(rows));
    for (const auto& [index, gradient] : gradients)
      squares[index] += (error * error * gradient).cwiseAbs2();
  }
  for (std::size_t i = 0; i < foci.size(); ++i)
    foci[i].microseconds = foci[i].allocation.weigh(importance_of(part, squares[i]));
  return foci;
}

void each_part(const Solution& solution, Foci& all, const auto& work) {
  for (std::size_t index = 0; index < all.size(); ++index) {
    for (std::size_t i = 0; i < all[index].size(); ++i)
      work(solution.candidates[index].parts[i], all[index][i]);
  }
}

}  // namespace

Allocation allocation_for_loss(const Part& part, const Vector& position) {
  Allocation allocation = part.allocation_at(position);
  allocation.weigh(importance_of(part, part.emulator->residuals(position).cwiseAbs2()));
  return allocation;
}

Foci steadying_foci(const Solution& solution, const WidthErrors& errors, double microseconds) {
  // The least steady come first, to have the foci at their very positions.
  std::vector<EndError> ends = errors.ends;
  std::ranges::stable_sort(ends, std::greater{}, &EndError::error);
  Foci all(solution.candidates.size());
  double greatest = 0, sum = 0;
  for (std::size_t index = 0; index < all.size(); ++index) {
    for (Index first_row = 0; const Part& part : solution.candidates[index].parts) {
      for (const Focus& focus : all[index].emplace_back(weighed_foci(part, index, first_row, ends)))
        greatest = std::max(greatest, focus.microseconds);
      first_row += part.objective->residual_count();
    }
  }
  each_part(solution, all, [&](const Part& part, std::vector<Focus>& foci) {
    std::erase_if(foci, [&](const Focus& focus) {
      const bool worthwhile = microseconds > 0 && focus.microseconds > least_worth * greatest;
      return !worthwhile;
    });
    double own = 0;
    for (const Focus& focus : foci) own += focus.microseconds;
    if (own > 0) whole_region(part, foci).microseconds = exploring_share * own;
    sum += (1 + exploring_share) * own;
  });
  each_part(solution, all, [&](const Part&, std::vector<Focus>& foci) {
    for (Focus& focus : foci) focus.microseconds *= microseconds / sum;
  });
  return all;
}

void add_checks(const Part& part, const Vector& optimum, const Outline& outline,
                double microseconds, std::vector<Focus>& foci) {
  serve(part, optimum, foci);
  for (const Index coordinate : part.coordinates) {
    for (const ProfilePoint& end : outline[coordinate]) serve(part, end.position, foci);
  }
  whole_region(part, foci);
  for (Focus& focus : foci) focus.microseconds = std::max(focus.microseconds, microseconds);
}

}  // namespace netfit::methods
