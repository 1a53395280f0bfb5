#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <stridefill/queue.hpp>

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// Names an operand in a message.
struct Argument {
  const char* operation;
  const char* name;
  bool written = false;
};

/// The bytes that an array touches, counted from its handle.
struct ByteRange {
  std::int64_t begin;
  std::int64_t end;
};

/// A queue's choices, for one call.
struct Tuning {
  const Policy& policy;
  const QueueOptions& options;
};

/// How a halo of one constant is planned. Both give the same bytes.
enum class ConstantHalo {
  as_fills,  ///< A plain fill for each face.
  folded,    ///< As any other boundary is, which a GPU does in one launch with no table.
};

/// One queue of one device. Every member may be called from many threads.
class Backend {
 public:
  /// A batch, ready on the device. The backend and the plans outlive it.
  class Table {
   public:
    virtual ~Table() = default;
    virtual std::size_t launches() const = 0;
    /// Enqueues the stages in order. Allocates nothing.
    virtual void run() = 0;
    /// The value of this plan, counted over all stages, has changed.
    virtual void refresh(std::size_t plan) = 0;
  };

  virtual ~Backend() = default;

  virtual const char* name() const = 0;
  virtual std::string device_name() const = 0;
  virtual Policy default_policy() const = 0;

  /// Throws if the runtime is not running. Comes before every other use.
  virtual void check_running(const char* /*operation*/) const {}
  /// Throws unless kernels can touch `range` of `memory`, whose handle is not null.
  virtual Placement locate(const Memory& memory, ByteRange range, Argument argument) const = 0;
  /// Keeps the handle valid while the result lives, where handles are counted.
  virtual std::shared_ptr<const void> retain(void* /*handle*/) const { return nullptr; }
  /// Throws unless kernels compute with such numbers as IEEE 754 says, and atomically if asked.
  virtual void check_arithmetic(Number /*number*/, bool /*is_atomic*/,
                                const char* /*operation*/) const {}

  /// The form in which a direct call brings a halo of one constant. A batch brings fills.
  virtual ConstantHalo constant_halo() const { return ConstantHalo::as_fills; }
  /// Enqueues 1 to `max_plans_at_once` plans.
  virtual void enqueue(Plans plans, Tuning tuning) = 0;
  /// Enqueues all the faces of a halo's step, given only that of its outermost axis, or returns
  /// false and does nothing. That spares a small call the planning of the others.
  virtual bool enqueue_whole_halo(const Plan& /*outermost_face*/, Tuning /*tuning*/) {
    return false;
  }
  /// How `enqueue` would run the plan: kernel, width, and why.
  virtual std::string explain(const Plan& plan, Tuning tuning) = 0;
  /// Prepares stages to run one after the other. They are neighbours in one array of plans.
  virtual std::unique_ptr<Table> tabulate(const std::vector<Plans>& stages, Tuning tuning) = 0;
  /// Waits for the queue's work. A report of an index out of range stays pending.
  virtual void fence() = 0;
  /// Throws, once, if a kernel of this queue has reported an index out of range. It does not wait,
  /// so only after a fence is it sure to know of all earlier kernels. A table with an indexed plan
  /// calls it before each run.
  virtual void raise_index_report(const char* /*operation*/) {}

  struct Allocation {
    Memory memory;
    std::shared_ptr<const void> owner;
  };
  virtual Allocation allocate(std::size_t bytes) = 0;
  /// The same, such that another process can map it, as a GPU-aware MPI does within a node.
  virtual Allocation allocate_mappable(std::size_t bytes) { return allocate(bytes); }
  /// Host memory that the driver moves to and from the device at full speed, and without blocking.
  virtual Allocation allocate_pinned(std::size_t bytes) = 0;

  /// Both come after the queue's earlier work. The host's bytes are in use until the next fence.
  virtual void enqueue_upload(const Memory& to, const void* from, std::size_t bytes) = 0;
  virtual void enqueue_download(void* to, const Memory& from, std::size_t bytes) = 0;
  /// The same, and wait.
  void upload(const Memory& to, const void* from, std::size_t bytes);
  void download(void* to, const Memory& from, std::size_t bytes);

  /// The buffers through which transfers pass. Each is allocated at its first use.
  struct Staging {
    std::mutex mutex;  ///< Held for a whole transfer.
    Allocation pinned;
    Allocation on_device;
    /// For a backend whose `host` has to be made, and must not outlive its runtime.
    std::shared_ptr<Backend> host;
    std::once_flag host_made;
  };
  /// The backend for the host's half of a transfer: this one, if it runs on the host.
  virtual Backend& host() = 0;
  /// Whether `host` moves this host memory to and from a pinned buffer sooner than the driver does.
  virtual bool host_outruns_driver(const void* /*host_bytes*/) const { return false; }
  /// This queue's staging, or the one that raw queues share. Asked only if `host` is another.
  virtual Staging& staging();
};

/// Whether the queue's kernels run on the host, and so read addresses through their plans.
inline bool runs_on_host(const Queue& queue) {
  return &queue.backend()->host() == queue.backend().get();
}

/// `Queue::fence` for the library's own waits, which leave the user's errors to the user's calls.
inline void wait_for(const Queue& queue) {
  queue.backend()->check_running("fence");
  queue.backend()->fence();
}

/// Validates, plans and enqueues a call.
void submit(Backend& backend, const Call& call, Tuning tuning);

/// The same with default options, as a raw queue has them.
void submit(Backend& backend, const Call& call, const Policy& policy);

/// `locate` for a backend whose kernels take pointers to memory of the kind `own`, or shared.
Placement locate_pointer(const Backend& backend, MemoryKind own, const Memory& memory,
                         Argument argument);

/// Throws, saying that `backend` cannot reach this kind of memory.
[[noreturn]] void refuse_memory(const Backend& backend, MemoryKind kind, Argument argument);

}  // namespace stridefill::detail
