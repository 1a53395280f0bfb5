#include "backends/opencl/batch_table.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "backends/opencl/host_fallback.hpp"
#include "backends/opencl/status.hpp"
#include "kernels/grid/batch/job_table.hpp"

namespace stridefill::detail::opencl {
namespace {

constexpr const char* operation = "Batch";

/// A launch sets every argument, and each count of them is a program of its own. So the count is
/// rounded up to one of a few: 16, 64, or the most that the device takes.
int argument_count(std::size_t buffers, const DeviceFacts& facts) noexcept {
  int count = 16;
  while (static_cast<std::size_t>(count) < buffers) count *= 4;
  return std::min(count, facts.most_buffers);
}

/// For each buffer that the plans use, whether they reach its memory through more than one handle.
std::map<const void*, bool> find_relatives(Plans plans) {
  std::map<const void*, const void*> first_handles;
  std::map<const void*, bool> has_relatives;
  for (const Plan& plan : plans) {
    for (const Operand* operand : {&plan.dst, &plan.selector, &plan.src}) {
      const void* space = operand->placement.space;
      const void* first = first_handles.emplace(space, operand->handle).first->second;
      has_relatives[space] = has_relatives[space] || first != operand->handle;
    }
  }
  return has_relatives;
}

class BatchTable final : public Backend::Table {
 public:
  BatchTable(OpenclBackend& backend, const std::vector<Plans>& stages, Tuning tuning)
      : backend_(backend),
        tuning_(tuning),
        plans_{stages[0].first, static_cast<std::size_t>(stages.back().end() - stages[0].first)},
        jobs_(tuning.policy, backend.facts().grid) {
    for (const Plans& stage : stages) add_stage(stage);
    // One program serves all the launches that are not typed.
    const auto is_typed = [](const auto& stage) {
      return stage.first_kernel >= grid::first_typed_kernel;
    };
    grid::KernelSet untyped;
    for (const auto& stage : jobs_.stages()) {
      if (!is_typed(stage)) untyped |= stage.kernels;
    }
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      Arguments& arguments = launches_[i];
      const auto& stage = jobs_.stages()[i];
      if (stage.alone != nullptr) continue;
      const grid::KernelSet& kernels = is_typed(stage) ? stage.kernels : untyped;
      const int count = argument_count(arguments.buffers.size(), backend.facts());
      arguments.buffers.resize(static_cast<std::size_t>(count), arguments.buffers.front());
      arguments.program = backend.program({kernels, count}, tuning.options, operation);
      on_host_ = on_host_ || arguments.program == nullptr;
    }
    if (on_host_) return;
    const std::vector<std::uint64_t> contents = jobs_.take_contents();
    table_ = backend.allocate(8 * contents.size());
    backend.upload(table_.memory, contents.data(), 8 * contents.size());
  }

  std::size_t launches() const override { return on_host_ ? plans_.count : launches_.size(); }

  void run() override {
    if (jobs_.is_indexed()) backend_.raise_index_report(operation);
    if (on_host_) {
      for (const Plan& plan : plans_) run_on_host(backend_, plan);
      return;
    }
    const auto mailbox =
        jobs_.is_indexed() ? backend_.mailbox(jobs_.reports(), operation) : nullptr;
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      const auto& stage = jobs_.stages()[i];
      if (stage.alone != nullptr) {
        backend_.enqueue({stage.alone, 1}, tuning_);
      } else {
        launch(launches_[i], stage.launch, mailbox.get());
      }
    }
    if (mailbox != nullptr) mailbox->after_launch(jobs_.reports(), operation);
  }

  void refresh(std::size_t plan) override {
    if (on_host_) return;
    const Operand table{table_.memory.handle, 0,
                        backend_.locate(table_.memory, {0, 0}, {operation, "table", true})};
    jobs_.refresh(plan, table, [&](Plans fill) { backend_.enqueue(fill, tuning_); });
  }

 private:
  struct Arguments {
    std::vector<void*> buffers;
    Program* program = nullptr;
  };

  /// A stage's plans may run in any order. Sorted by buffer, those of one buffer share a launch
  /// however they were recorded.
  void add_stage(Plans stage) {
    std::vector<const Plan*> order;
    for (const Plan& plan : stage) {
      if (!jobs_.add_alone(plan)) order.push_back(&plan);
    }
    std::stable_sort(order.begin(), order.end(), [](const Plan* a, const Plan* b) {
      return std::less<>()(a->dst.handle, b->dst.handle);
    });
    const auto most = static_cast<std::size_t>(backend_.facts().most_buffers);
    std::vector<void*> buffers;
    const std::map<const void*, bool> has_relatives = find_relatives(stage);
    const std::int64_t stage_bytes = stage.bytes();
    for (const Plan* recorded : order) {
      Plan plan = *recorded;
      for (Operand* operand : {&plan.dst, &plan.selector, &plan.src}) {
        if (has_relatives.at(operand->placement.space)) use_parent_buffer(*operand);
      }
      const std::size_t before = buffers.size();
      auto slots = take_slots(plan, buffers);
      if (buffers.size() > most) {
        buffers.resize(before);
        close_launch(buffers);
        slots = take_slots(plan, buffers);
      }
      jobs_.add(plan, static_cast<std::size_t>(recorded - plans_.first), stage_bytes, slots);
    }
    close_launch(buffers);
  }

  /// Finds the plan's buffers among a launch's, adding those that are missing.
  static grid::BufferSlots take_slots(const Plan& plan, std::vector<void*>& buffers) {
    const auto slot = [&](void* handle) {
      if (handle == nullptr) handle = plan.dst.handle;
      const auto index = std::find(buffers.begin(), buffers.end(), handle) - buffers.begin();
      if (static_cast<std::size_t>(index) == buffers.size()) buffers.push_back(handle);
      return static_cast<std::uint16_t>(index);
    };
    return {slot(plan.dst.handle), slot(plan.selector.handle), slot(plan.src.handle)};
  }

  void close_launch(std::vector<void*>& buffers) {
    jobs_.close_launch();
    launches_.resize(jobs_.stages().size(), {buffers});
    buffers.clear();
  }

  void launch(const Arguments& arguments, const grid::Launch& parts, Mailbox* mailbox) {
    const std::lock_guard lock(arguments.program->mutex);
    cl_uint index = 0;
    const auto pass = [&](const auto& argument) {
      check(clSetKernelArg(arguments.program->kernel.get(), index++, sizeof argument, &argument),
            operation, "pass an argument");
    };
    pass(table_.memory.handle);
    pass(parts);
    // Jobs that do not report leave this argument alone.
    pass(mailbox != nullptr ? mailbox->buffer() : arguments.buffers.front());
    pass(mailbox != nullptr ? mailbox->epoch() : cl_uint{0});
    for (void* const& buffer : arguments.buffers) pass(buffer);
    backend_.launch(*arguments.program, parts.threads, operation);
  }

  OpenclBackend& backend_;
  Tuning tuning_;
  Plans plans_;
  grid::JobTable jobs_;
  std::vector<Arguments> launches_;
  Backend::Allocation table_;
  bool on_host_ = false;
};

}  // namespace

std::unique_ptr<Backend::Table> make_batch_table(OpenclBackend& backend,
                                                 const std::vector<Plans>& stages, Tuning tuning) {
  return std::make_unique<BatchTable>(backend, stages, tuning);
}

}  // namespace stridefill::detail::opencl
