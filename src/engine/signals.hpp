#pragma once

#include <string>

namespace netfit::engine {

/// From now on the stop signals only leave a note, and any earlier note is dropped.
void catch_stop_signals();

/// The signal that asked for a stop, or 0. SIGTERM outranks the others: SIGKILL follows it.
int stop_signal();

/// Leaves that note for a signal that reached another rank.
void note_stop_signal(int signal);

std::string signal_name(int signal);

}  // namespace netfit::engine
