stridefill_public_headers(include)
stridefill_component(core SOURCES
  interface/buffer.cpp interface/descriptor.cpp interface/dry_run.cpp interface/message.cpp
  interface/policy.cpp interface/queue.cpp interface/version.cpp
  validate/checked_call.cpp validate/operand_checks.cpp validate/overlap.cpp
  plan/dense_fill.cpp plan/planner.cpp
  batch/batch.cpp batch/schedule.cpp
  launch/backend.cpp)
add_subdirectory(values)
target_compile_definitions(stridefill_core PRIVATE STRIDEFILL_VERSION="${PROJECT_VERSION}")
