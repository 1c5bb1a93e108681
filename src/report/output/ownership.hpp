// netfit replaces only what it wrote and nobody has changed. These tell which files are such.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "report/pages/page.hpp"

namespace netfit::report {

/// The bytes of each file of figures/, by its name.
using Files = std::map<std::string, std::string>;

/// Writes the files, and removes those of an earlier report. A figure with a file that netfit did
/// not leave as it is stays untouched; returns the names of those that were to be replaced.
std::set<std::string> install_figures(const Files& fresh, const std::filesystem::path& folder);

/// Throws InputError unless a page of this source may take the place of `out`/report.html.
void check_page_place(const PageSource& source, const std::filesystem::path& out);
/// Ends the page with a record of its source, its checksum and, if it is complete, its figures.
void install_page(std::string html, const PageSource& source, const Files* complete,
                  const std::filesystem::path& out);
/// Whether `out` holds a page of these results that was drawn whole, and all of its figures' files.
bool is_current(const std::filesystem::path& out, std::uint64_t results);

/// Writes the script of a single picture, and the numbers that it draws unless those are empty.
/// Earlier ones that were changed become NAME.old-N.
void install_script(const std::filesystem::path& script_file, const std::string& script,
                    const std::filesystem::path& data_file = {}, const std::string& data = "");

}  // namespace netfit::report
