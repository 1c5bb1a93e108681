#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/figure.hpp"

namespace netfit::report {

/// A script that draws a pruned figure from the CSV file `data` into each of `pictures`, whose
/// extensions are .svg, .pdf or .png. The files lie in the folder that gnuplot runs in.
std::string gnuplot_script(const Figure& figure, const std::string& data,
                           const std::vector<std::string>& pictures);

/// Runs all the scripts of a folder in one process. Throws Failure.
void run_gnuplot(const std::filesystem::path& folder, const std::vector<std::string>& scripts);

}  // namespace netfit::report
