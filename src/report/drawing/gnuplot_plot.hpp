#pragma once

#include "report/figures/figure.hpp"

namespace netfit::report {

/// The gnuplot commands for one pair of axes, but for its place and its legend.
struct PlotCommands {
  std::string settings, plot;
};
/// The figure's numbers begin at `first_row` of the file `data`. A `small` plot has fewer ticks.
PlotCommands plot_commands(const Figure& figure, std::size_t first_row, bool small);

inline constexpr std::size_t longest_legend_entry = 50;
/// A gnuplot string of at most so many characters.
std::string gnuplot_label(std::string_view text, std::size_t most = 64);

}  // namespace netfit::report
