#pragma once

#include <functional>
#include <string>

namespace netfit::engine {

/// From now on the stop signals only leave a note, and any earlier note is dropped.
void catch_stop_signals();

/// For loading MPI, whose network libraries put in their own handlers: UCX for SIGHUP, and PSM for
/// SIGINT and SIGTERM. Stop signals that come meanwhile wait until ours are back.
void keep_stop_signals_through(const std::function<void()>& work);

/// The signal that asked for a stop, or 0. SIGTERM outranks the others: SIGKILL follows it.
int stop_signal();

/// Leaves that note for a signal that reached another rank.
void note_stop_signal(int signal);

std::string signal_name(int signal);

}  // namespace netfit::engine
