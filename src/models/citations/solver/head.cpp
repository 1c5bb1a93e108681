#include "models/citations/solver/head.hpp"

#include <algorithm>
#include <vector>

namespace netfit::models {
namespace {

/// (k + 1)^-gamma for the terms of each block. Most studies keep gamma fixed, and so fill it once.
class DeathRateTable {
 public:
  const Block::Terms& of_block(std::size_t index, double gamma) {
    if (gamma != gamma_) {
      gamma_ = gamma;
      blocks_.clear();
      powers_.assign(2, 1);
    }
    while (blocks_.size() <= index) add_block();
    return blocks_[index];
  }

 private:
  double next_power() const {
    const std::size_t n = powers_.size();
    // Products of earlier powers save three calls of pow() in four.
    if (n > 5 && n % 2 == 0) return powers_[2] * powers_[n / 2];
    if (n > 5 && n % 3 == 0) return powers_[3] * powers_[n / 3];
    if (n > 5 && n % 5 == 0) return powers_[5] * powers_[n / 5];
    return std::pow(static_cast<double>(n), -gamma_);
  }

  void add_block() {
    Block::Terms& terms = blocks_.emplace_back();
    for (std::size_t term = 0; term < Block::terms; ++term) {
      powers_.push_back(next_power());
      terms[term % Block::run_length][term / Block::run_length] = powers_.back();
    }
  }

  double gamma_ = -1;
  std::vector<double> powers_;
  std::vector<Block::Terms> blocks_;
};

}  // namespace

void Head::solve_next_block() {
  thread_local DeathRateTable death_rates;
  solve_block_(rates_, static_cast<double>(done_ + 1),
               death_rates.of_block(done_ / Block::terms, rates_.gamma), block_);
}

void Head::add_papers(std::int64_t k, double& live, double& dead) {
  const auto wanted = static_cast<std::size_t>(k - 1);
  double live_sum = 0, dead_sum = 0, reached = reached_;
  while (done_ < wanted && reached >= least_share) {
    if (done_ % Block::terms == 0) solve_next_block();
    std::size_t run = done_ % Block::terms / Block::run_length;
    const std::size_t first = done_ % Block::run_length;
    if (first == 0 && wanted - done_ >= Block::run_length) {
      const std::size_t runs = std::min(Block::runs - run, (wanted - done_) / Block::run_length);
      for (const std::size_t last = run + runs; run < last; ++run) {
        live_sum += reached * block_.live[run];
        dead_sum += reached * block_.dead[run];
        reached *= block_.passed[run];
      }
      done_ += runs * Block::run_length;
      continue;
    }
    const std::size_t last = std::min(Block::run_length, first + wanted - done_);
    for (std::size_t step = first; step < last; ++step) {
      live_sum += reached * block_.live_terms[step][run];
      dead_sum += reached * block_.dead_terms[step][run];
    }
    done_ += last - first;
    if (last == Block::run_length) reached *= block_.passed[run];
  }
  reached_ = reached < least_share ? 0 : reached;
  live += live_sum;
  dead += dead_sum;
}

void Head::add_block(PaperSums& sums) {
  solve_next_block();
  for (std::size_t run = 0; run < Block::runs && reached_ >= least_share; ++run) {
    sums.add({block_.live[run], block_.dead[run], block_.live_citations[run],
              block_.dead_citations[run]},
             reached_);
    reached_ *= block_.passed[run];
  }
  if (reached_ < least_share) reached_ = 0;
  done_ += Block::terms;
}

}  // namespace netfit::models
