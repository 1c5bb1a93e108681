// Boost.MPI's own serialised messages advance only while both ends wait, and waiting spins.
// So these are plain arrays of bytes, probed for their size and moved without blocking.

// Boost defines it again, in other words than the build does.
#undef OMPI_SKIP_MPICXX

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <limits>
#include <list>

#include "core/error.hpp"
#include "engine/mpi/transport.hpp"

namespace netfit::engine {
namespace {

namespace mpi = boost::mpi;

class MpiTransport final : public Transport {
 public:
  /// Otherwise the last message to the launcher waits 40 ms for the answer to one that gets none.
  /// MPI does not say which socket that is, and the call does nothing to other files.
  MpiTransport() {
    constexpr int early_files = 64, yes = 1;
    for (int file = 3; file < early_files; ++file)
      setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  }

  std::size_t rank() const override { return static_cast<std::size_t>(world_.rank()); }
  std::size_t ranks() const override { return static_cast<std::size_t>(world_.size()); }
  bool busy() const override { return !outgoing_.empty() || !incoming_.empty(); }

  void send(std::size_t to, std::string bytes) override {
    if (bytes.size() > std::numeric_limits<int>::max()) {
      throw Failure("a study or a result is too large to pass between ranks (2 GB)");
    }
    Transfer& transfer = outgoing_.emplace_back(static_cast<int>(to), std::move(bytes));
    transfer.request = world_.isend(transfer.peer, tag, transfer.bytes.data(), transfer.size());
    if (transfer.complete()) outgoing_.pop_back();
  }

  std::optional<Packet> receive() override {
    // The first probe may only make MPI notice a message that has been waiting.
    if (!accept_next() && !accept_next()) {
      outgoing_.remove_if([](Transfer& transfer) { return transfer.complete(); });
    }
    for (auto transfer = incoming_.begin(); transfer != incoming_.end(); ++transfer) {
      const auto same_peer = [&](const Transfer& other) { return other.peer == transfer->peer; };
      if (!transfer->complete() || std::any_of(incoming_.begin(), transfer, same_peer)) continue;
      Packet packet{static_cast<std::size_t>(transfer->peer), std::move(transfer->bytes)};
      incoming_.erase(transfer);
      return packet;
    }
    return std::nullopt;
  }

  void abort(ExitStatus status) override {
    // srun takes 0 for no code, and would report the killed ranks. A status has only eight bits.
    constexpr int zero_modulo_256 = 256;
    world_.abort(status == ExitStatus::done ? zero_modulo_256 : static_cast<int>(status));
  }

 private:
  static constexpr int tag = 1;

  struct Transfer {
    Transfer(int other, std::string contents) : peer(other), bytes(std::move(contents)) {}
    int size() const { return static_cast<int>(bytes.size()); }
    bool complete() { return done = done || request.test().has_value(); }

    int peer;
    std::string bytes;
    mpi::request request;
    bool done = false;
  };

  bool accept_next() {
    const auto status = world_.iprobe(mpi::any_source, tag);
    if (!status) return false;
    const auto size = static_cast<std::size_t>(*status->count<char>());
    Transfer& transfer = incoming_.emplace_back(status->source(), std::string(size, '\0'));
    transfer.request = world_.irecv(transfer.peer, tag, transfer.bytes.data(), transfer.size());
    return true;
  }

  mpi::environment environment_{mpi::threading::funneled};
  mpi::communicator world_;
  /// Lists, because MPI holds the addresses of their bytes.
  std::list<Transfer> outgoing_, incoming_;
};

}  // namespace

std::unique_ptr<Transport> connect_by_mpi() { return std::make_unique<MpiTransport>(); }

}  // namespace netfit::engine
