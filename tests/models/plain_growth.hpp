// The word models' rules as stated, with every weight written out.
#pragma once

#include <algorithm>
#include <numeric>

#include "graph/edge.hpp"
#include "models/points.hpp"

namespace netfit::testing {

class PlainGrowth {
 public:
  PlainGrowth(const Point& point, std::size_t size, Random random)
      : point_(point), size_(size), random_(random), linked_(size * size), degree_(size) {
    while (static_cast<double>(nodes_) < value("n0")) chain_step();
    if (point.model.name.starts_with("simon")) {
      walk();
    } else {
      accelerate();
    }
  }

  std::vector<graph::Edge> edges;

 private:
  double value(const std::string& name, double otherwise = 0) const {
    for (std::size_t i = 0; i < point_.values.size(); ++i) {
      if (point_.model.parameters[i].name == name) return point_.values[i];
    }
    return otherwise;
  }
  bool free(std::size_t a, std::size_t b) const { return a != b && linked_[a * size_ + b] == 0; }
  void mark(std::size_t a, std::size_t b, int change) {
    linked_[a * size_ + b] += change;
    linked_[b * size_ + a] += change;
    degree_[a] += change;
    degree_[b] += change;
  }
  void link(std::size_t a, std::size_t b) {
    mark(a, b, 1);
    edges.push_back({static_cast<graph::Node>(a), static_cast<graph::Node>(b)});
  }
  /// `count` if every weight is zero.
  std::size_t pick(std::size_t count, const auto& weight) {
    std::size_t picked = count;
    double total = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const double each = weight(i);
      total += each;
      if (each > 0 && random_.uniform() * total < each) picked = i;
    }
    return picked;
  }
  int rounded(double amount) { return static_cast<int>(amount + random_.uniform()); }

  void chain_step() {
    link(nodes_, nodes_ - 1);
    ++nodes_;
  }

  void accelerate() {
    bool after_chain = false;
    for (double t = 1; nodes_ < size_; ++t) {
      const bool chain = random_.uniform() < value("p0") * std::pow(t, -value("mu"));
      if (chain) {
        chain_step();
      } else {
        attach(after_chain);
        for (int i = rounded(value("c0") * std::pow(t, value("alpha"))); i > 0 && add_edge();) --i;
        for (int i = rounded(value("r0") * std::pow(t, value("rho"))); i > 0; --i) rewire();
      }
      after_chain = chain;
    }
  }

  void attach(bool after_chain) {
    const std::size_t node = nodes_++;
    if (after_chain) link(node, node - 1);
    while (degree_[node] < std::min(value("m"), static_cast<double>(node))) {
      link(node, pick(node, [&](std::size_t i) { return free(node, i) ? degree_[i] : 0; }));
    }
  }

  bool add_edge() {
    const std::size_t pair = pick(nodes_ * nodes_, [&](std::size_t i) {
      return free(i / nodes_, i % nodes_) ? degree_[i / nodes_] * degree_[i % nodes_] : 0;
    });
    if (pair < nodes_ * nodes_) link(pair / nodes_, pair % nodes_);
    return pair < nodes_ * nodes_;
  }

  void rewire() {
    graph::Edge& edge = edges[random_.below(edges.size())];
    if (random_.below(2) == 0) std::swap(edge.from, edge.to);
    const std::size_t to = pick(nodes_, [&](std::size_t i) { return degree_[i]; });
    if (degree_[edge.to] == 1 || !free(edge.from, to)) return;
    mark(edge.from, edge.to, -1);
    edge.to = static_cast<graph::Node>(to);
    mark(edge.from, edge.to, 1);
  }

  void walk() {
    std::size_t walker = random_.below(nodes_);
    for (double t = 1; nodes_ < size_; ++t) {
      const double xi = std::max(value("xi_min", 1), value("c1") * std::pow(t, -value("eta")));
      std::size_t next = nodes_;
      if (t > 1 && random_.uniform() >= value("p0") * std::pow(t, -value("mu"))) {
        next = pick(nodes_,
                    [&](std::size_t i) { return free(walker, i) ? std::pow(degree_[i], xi) : 0; });
      }
      if (next == nodes_) ++nodes_;
      link(walker, next);
      walker = next;
    }
  }

  const Point& point_;
  std::size_t size_, nodes_ = 1;
  Random random_;
  std::vector<int> linked_;
  std::vector<double> degree_;
};

}  // namespace netfit::testing
