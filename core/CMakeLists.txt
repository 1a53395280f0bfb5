stridefill_public_headers(include)
stridefill_component(core SOURCES
  interface/boundary.cpp interface/buffer.cpp interface/descriptor.cpp interface/dry_run.cpp
  interface/message.cpp interface/policy.cpp interface/queue.cpp interface/side.cpp
  interface/version.cpp
  validate/check_arithmetic.cpp validate/check_halo.cpp validate/check_walls.cpp
  validate/check_indices.cpp validate/check_inputs.cpp
  validate/checked_call.cpp validate/operand_checks.cpp validate/overlap.cpp
  plan/faces.cpp plan/pieces.cpp plan/plan.cpp plan/planner.cpp plan/reduction.cpp
  plan/simplify.cpp
  batch/batch.cpp batch/recorded_calls.cpp batch/schedule.cpp batch/twins.cpp
  launch/backend.cpp launch/dense_fill.cpp launch/shared_staging.cpp launch/submit.cpp
  launch/transfer.cpp)
add_subdirectory(values)
stridefill_use_configuration(stridefill_core)
