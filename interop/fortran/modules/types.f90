!> The types and constants of the Fortran interface.
module stridefill_types
  use, intrinsic :: iso_c_binding, only: c_bool, c_int, c_int64_t, c_null_ptr, c_ptr
  implicit none
  private

  !> The values of `stat`, which are the statuses of the C interface.
  integer(c_int), parameter, public :: sf_success = 0, sf_error_invalid_argument = 1, &
    sf_error_unavailable = 2, sf_error_out_of_memory = 3, sf_error_device = 4

  !> What `sf_masked_copy` does where the mask does not select.
  integer(c_int), parameter, public :: sf_unselected_keep = 0, sf_unselected_zero = 1

  !> Which elements `sf_set_identity` writes. The diagonal is always among them.
  integer(c_int), parameter, public :: sf_part_full = 0, sf_part_upper = 1, sf_part_lower = 2

  !> The order of elements in a packed buffer. Column-major is Fortran's own.
  integer(c_int), parameter, public :: sf_order_row_major = 0, sf_order_column_major = 1

  !> How `accumulating` and `sf_reduce_halo` combine two numbers.
  integer(c_int), parameter, public :: sf_op_sum = 0, sf_op_min = 1, sf_op_max = 2

  !> Where calls run. `handle` is a `stridefill_queue*`, so C and Fortran can share a queue.
  type, bind(c), public :: sf_queue
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> Calls that are recorded once and run many times. A copy names the same batch.
  type, bind(c), public :: sf_batch
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! binding/ has the layouts of the types below. `select type` could not name them as `bind(c)`.

  !> Describes an array in host or device memory. It owns nothing.
  type, public :: sf_array
    integer(c_int64_t), private :: words(48) = 0
  end type

  !> The rule for the ghost cells on one side. It skips them until it is assigned another rule.
  type, public :: sf_side
    integer(c_int64_t), private :: words(105) = 0
  end type

  !> A rule for each side of an array. Its dimensions are counted without the one of the channels.
  type, public :: sf_boundary
    !> The rule at the lower end of each dimension.
    type(sf_side) :: low(8)
    !> The rule at the upper end of each dimension.
    type(sf_side) :: high(8)
    !> Whether a dimension's first and last interior points lie on the boundary itself.
    logical(c_bool) :: on_nodes(8) = .false.
    !> Whether to write the cells that are ghosts in two or more dimensions.
    logical(c_bool) :: corners = .true.
  end type
end module
