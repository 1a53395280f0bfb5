! Built so that plain integers and logicals have 8 bytes, and are wider than the module's.
program kinds_test
  use, intrinsic :: iso_c_binding, only: c_null_ptr
  use, intrinsic :: iso_fortran_env, only: int8
  use stridefill
  implicit none

  integer, target :: a(3, 3)
  integer :: stat, choice, entry
  integer(int8) :: small_stat
  character(len=100) :: message
  type(sf_queue) :: queue
  type(sf_batch) :: batch
  type(sf_array) :: array

  if (storage_size(stat) /= 64) error stop 'the default integer is not wide'
  stat = -1
  call sf_queue_create(queue, 'host', stat)
  if (stat /= sf_success) error stop 'all of stat is set'
  choice = sf_part_lower
  a = 9
  call sf_set_identity(a, part=choice, queue=queue, stat=stat)
  if (any([a] /= [1, 0, 0, 9, 1, 0, 9, 9, 1])) error stop 'part'
  choice = sf_unselected_zero
  call sf_masked_copy(a, a /= 9, 2, choice, .true., stat=stat)
  if (any([a] /= [0, 0, 0, 2, 0, 0, 2, 2, 0])) error stop 'unselected'
  call sf_fill(a(1, 1), 0.5, queue=queue, stat=stat, errmsg=message)
  if (stat /= sf_error_invalid_argument) error stop 'a wide stat'
  call sf_fill(a, 0.5, stat=small_stat)
  if (small_stat /= sf_error_invalid_argument) error stop 'a narrow stat'
  array = sf_device_array(c_null_ptr, 0, [2, 2], stat=stat)
  call sf_batch_create(batch, queue, stat)
  call sf_batch_fill(batch, sf_view(a), 3, entry=entry, stat=stat)
  call sf_batch_set_value(batch, entry, 4, stat)
  call sf_batch_run(batch, stat)
  if (any(a /= 4)) error stop 'a batch'
  call sf_batch_destroy(batch)
  call sf_queue_destroy(queue)
end program
