#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/drawing/drawing.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

constexpr int picture_width = 640;
constexpr int plot_height = 420;
constexpr int legend_row_height = 20;
constexpr int legend_gap = 6;
constexpr int x_axis_height = 66;
constexpr std::size_t legend_width = 58;  // characters
constexpr std::size_t longest_legend_entry = 50;
constexpr std::size_t longest_title = 64;

/// Okabe and Ito's colours, less their yellow, which is lost on white.
constexpr std::array<std::string_view, palette_size> palette{
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"};
/// Circle, square, triangle, diamond, inverted triangle; the open form of each is one less.
constexpr std::array<int, 5> filled_symbols{7, 5, 9, 13, 11};

constexpr std::string_view house_style = R"(reset
set encoding utf8
set datafile separator comma
set border 3 linecolor "#555555"
set tics nomirror out scale 0.6,0.3 textcolor "#333333"
set errorbars 0
set xlabel offset 0,0.5
)";
constexpr std::string_view viridis =
    R"(0 "#440154", 1 "#414487", 2 "#2a788e", 3 "#22a884", 4 "#7ad151", 5 "#fde725")";
constexpr std::string_view blue_to_orange = R"(-1 "#67a9cf", 0 "#f7f7f7", 1 "#ef8a62")";

/// gnuplot's SVG writer passes "&#x" and "]]>" through, which breaks the XML; an invisible word
/// joiner keeps them text.
std::string shown(std::string_view text, std::size_t most) {
  std::string line = shortened(text, most);
  for (const std::string_view trap : {"&#x", "]]>"}) {
    for (auto at = line.find(trap); at != std::string::npos; at = line.find(trap, at)) {
      line.insert(at + 1, "\u2060");
    }
  }
  return gnuplot_string(line);
}

std::string colour_of(const Series& series) {
  if (series.colour < 0) return series.colour == black ? R"("#111111")" : R"("#b4b4b4")";
  return gnuplot_string(palette[series.colour % palette.size()]);
}

std::string axis_commands(std::string_view name, const Axis& axis, Extent extent) {
  std::string out = fmt::format("set {0}label {1} noenhanced\nset {0}range [{2:.12g}:{3:.12g}]\n",
                                name, shown(axis.label, longest_title), extent.from, extent.to);
  if (axis.log) out += fmt::format("set logscale {}\n", name);
  // gnuplot labels only powers of ten, which leaves a short logarithmic axis bare.
  const bool short_log = axis.log && axis.ticks.empty() && extent.to < 60 * extent.from;
  Texts ticks;
  for (const auto& tick : short_log ? round_ticks(extent, true) : axis.ticks) {
    ticks.push_back(fmt::format("{} {}", shown(tick.label, longest_title), tick.position));
  }
  if (!ticks.empty()) {
    out += fmt::format("set {}tics noenhanced ({})\n", name, fmt::join(ticks, ", "));
  } else if (axis.log && (extent.from < 1e-3 || extent.to > 5e4)) {
    out += fmt::format("set format {} \"10^{{%T}}\"\n", name);
  }
  return out;
}

bool has_errors(const Series& series) {
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    if (series.high[i] > series.low[i]) return true;
  }
  return false;
}

/// A line through one point would not show.
Mark mark_of(const Series& series) {
  const bool line = series.mark <= Mark::thin;
  const auto known = std::ranges::count_if(series.y, [](double y) { return std::isfinite(y); });
  return line && known == 1 ? Mark::points : series.mark;
}

std::string style_of(const Series& series) {
  const int turn = std::max(series.colour + 1, 0);
  const int symbol = filled_symbols[turn % filled_symbols.size()];
  // Dashes tell apart the series that share a colour.
  const int dashes = 1 + std::max(series.colour, 0) / palette_size % 5;
  switch (mark_of(series)) {
    case Mark::line:
      return fmt::format("lines linewidth 2.2 dashtype {}", dashes);
    case Mark::dashed:
      return "lines linewidth 1.8 dashtype 2";
    case Mark::thin:
      return "lines linewidth 0.7";
    case Mark::points:
      return fmt::format("points pointtype {} pointsize 0.75*symbols", symbol);
    case Mark::open_points:
      return fmt::format("points pointtype {} pointsize 0.85*symbols", symbol - 1);
    case Mark::joined_points:
      return fmt::format("linespoints linewidth 1.8 dashtype {} pointtype {} pointsize 0.6*symbols",
                         dashes, symbol);
    case Mark::dots:
      break;
  }
  return "points pointtype 7 pointsize 0.35*symbols";
}

/// Bands and bars come first, so that they cover no line.
Texts series_layers(const Figure& figure) {
  Texts layers, marks;
  if (figure.guide) {
    layers.push_back(fmt::format(R"({} with lines linecolor "#777777" notitle)", *figure.guide));
  }
  std::size_t row = 0;
  for (const auto& series : figure.series) {
    const auto rows = fmt::format("data skip 1 every ::{}::{}", row, row + series.x.size() - 1);
    row += series.x.size();
    const bool bars = mark_of(series) == Mark::points || mark_of(series) == Mark::open_points;
    if (has_errors(series)) {
      layers.push_back(
          fmt::format("{} using {} linecolor {} notitle", rows,
                      bars ? "1:2:(low($2,$3)):(high($2,$4)) with yerrorbars pointsize 0"
                           : "1:(low($2,$3)):(high($2,$4)) with filledcurves fillstyle transparent "
                             "solid 0.2 noborder",
                      colour_of(series)));
    }
    marks.push_back(fmt::format(
        "{} using 1:2 with {} linecolor {} {}", rows, style_of(series), colour_of(series),
        series.label.empty() ? "notitle" : "title " + shown(series.label, longest_legend_entry)));
  }
  layers.insert(layers.end(), marks.begin(), marks.end());
  return layers;
}

Texts heat_layers(const HeatMap& heat) {
  Texts layers{
      fmt::format("data skip 1 using 1:(abs($3) < 1e308{} ? $2 : NaN):(0.5):(0.5):3 with "
                  "boxxyerror fillstyle solid noborder linecolor palette notitle",
                  heat.log ? " && $3 > 0" : "")};
  if (heat.correlations) {
    layers.emplace_back(
        R"(data skip 1 using 1:2:($3 == $3 ? sprintf("%.2f", $3) : "") with labels notitle)");
  }
  return layers;
}

std::string heat_settings(const HeatMap& heat, const Frame& frame) {
  return axis_commands("cb", {heat.label, heat.log}, frame.colour) +
         fmt::format("set palette defined ({})\nset colorbox noborder\n",
                     heat.correlations ? blue_to_orange : viridis) +
         "set object rectangle from graph 0,0 to graph 1,1 behind fillcolor rgb \"#dddddd\" "
         "fillstyle solid noborder\n";
}

int legend_rows(const Figure& figure) {
  constexpr std::size_t sample_width = 5;
  std::size_t entries = 0, longest = 0;
  for (const auto& series : figure.series) {
    entries += series.label.empty() ? 0 : 1;
    longest = std::max(longest, std::min(series.label.size(), longest_legend_entry));
  }
  const std::size_t columns = std::max<std::size_t>(1, legend_width / (longest + sample_width));
  return static_cast<int>((entries + columns - 1) / columns);
}

int picture_height(int rows) { return plot_height + rows * legend_row_height; }

/// The legend lies under the plot, where it can cover no data.
std::string series_settings(int rows, const Frame& frame) {
  const double height = picture_height(rows);
  const double legend_top = rows * legend_row_height + legend_gap;
  return fmt::format(
      "set grid linetype 1 linewidth 0.6 linecolor \"#e6e6e6\"\n"
      "set bmargin at screen {0:.3f}\n"
      "set key at screen 0.08,{1:.3f} left top vertical maxrows {2} Left reverse samplen 2 "
      "noenhanced\n"
      "# An unknown error is drawn as none, and one that leaves the plot ends at its edge.\n"
      "low(y, end) = end != end ? y : end > {3:.12g} ? end : {3:.12g}\n"
      "high(y, end) = end != end ? y : end < {4:.12g} ? end : {4:.12g}\n",
      (legend_top + x_axis_height) / height, legend_top / height, std::max(rows, 1), frame.y.from,
      frame.y.to);
}

std::string terminal_for(const std::string& picture, int height) {
  constexpr double pixels_per_inch = 120;
  std::string terminal;
  if (picture.ends_with(".svg")) {
    terminal = fmt::format("svg size {},{} dynamic font \"sans-serif,13\" background \"white\"",
                           picture_width, height);
  } else if (picture.ends_with(".pdf")) {
    terminal = fmt::format("pdfcairo size {:.2f},{:.2f} font \"sans-serif,11\" linewidth 0.8",
                           picture_width / pixels_per_inch, height / pixels_per_inch);
  } else {
    terminal = fmt::format("pngcairo size {},{} font \"sans-serif,19\" linewidth 2 pointscale 2",
                           2 * picture_width, 2 * height);
  }
  return fmt::format("\nset terminal {}\nset output {}\nsymbols = {}\n", terminal,
                     gnuplot_string("./" + picture),
                     picture.ends_with(".svg")   ? 1.0
                     : picture.ends_with(".pdf") ? 0.7
                                                 : 1.5);
}

}  // namespace

std::string gnuplot_script(const Figure& figure, const std::string& data, const Texts& pictures) {
  const Frame frame = frame_of(figure);
  const int rows = legend_rows(figure);
  std::string script = "# To redraw, run gnuplot on this file from its own folder.\n";
  script += house_style;
  script += fmt::format("data = {}\nset title {} noenhanced\n", gnuplot_string("./" + data),
                        shown(figure.title, longest_title));
  script += axis_commands("x", figure.x, frame.x) + axis_commands("y", figure.y, frame.y);
  script += figure.heat ? heat_settings(*figure.heat, frame) : series_settings(rows, frame);
  const auto layers = figure.heat ? heat_layers(*figure.heat) : series_layers(figure);
  for (const auto& picture : pictures) {
    script += terminal_for(picture, picture_height(rows));
    script += &picture == &pictures.front()
                  ? fmt::format("plot {}\n", fmt::join(layers, ", \\\n     "))
                  : "replot\n";
    script += "unset output\n";
  }
  return script;
}

void run_gnuplot(const std::filesystem::path& folder, const Texts& scripts) {
  Texts command{"gnuplot", "--default-settings", "-e",
                "cd " + gnuplot_string(std::filesystem::absolute(folder).string())};
  for (const auto& script : scripts) command.push_back("./" + script);
  run_program(command, "gnuplot");
}

}  // namespace netfit::report
