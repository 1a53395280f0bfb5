!> The halo exchange: the ghost cells of any number of fields, from the neighbouring ranks and from
!> the rules of the domain's own sides. A program uses this module beside `stridefill`.
!>
!> Fields are `sf_array`s, as a batch's arrays are, so that none is a compiler's temporary.
module stridefill_mpi
  use, intrinsic :: iso_c_binding, only: c_int, c_int32_t, c_int64_t, c_null_ptr, c_ptr
  use mpi_f08, only: MPI_Comm
  use stridefill_arguments, only: argument, describe
  use stridefill_outcome, only: report
  use stridefill_types, only: sf_array, sf_queue
  implicit none
  private

  public :: sf_exchange_create, sf_exchange_add, sf_exchange_rebind, sf_exchange_prepare
  public :: sf_exchange_start, sf_exchange_finish, sf_exchange_run, sf_exchange_destroy

  !> An exchange. A copy names the same one.
  type, bind(c), public :: sf_exchange
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> An exchange with no fields yet, on a Cartesian communicator: a `type(MPI_Comm)` or an integer
  !> handle. Dimension `i` of the communicator divides dimension `i` of each field, or `dims(i)`;
  !> both are counted without `channel_dim`. `gpu_aware` hands device memory straight to MPI.
  interface sf_exchange_create
    module procedure create_from_type, create_from_int32, create_from_int64
  end interface

  interface
    !> Releases the exchange, if there is one, and leaves its handle null.
    subroutine sf_exchange_destroy(exchange) bind(c, name='stridefill_fortran_exchange_destroy')
      import
      type(sf_exchange), intent(inout) :: exchange
    end subroutine

    integer(c_int) function stridefill_fortran_exchange_create(exchange, comm, dims, gpu_aware, &
                                                               queue) bind(c)
      import
      type(sf_exchange), intent(out) :: exchange
      integer(c_int64_t), value :: comm
      type(argument), intent(in) :: dims, gpu_aware
      type(sf_queue), intent(in), optional :: queue
    end function

    integer(c_int) function stridefill_fortran_exchange_add(exchange, a, widths, boundary, high, &
                                                            channel_dim, dims, field) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      type(argument), intent(in) :: a, widths, boundary, high, channel_dim, dims, field
    end function

    integer(c_int) function stridefill_fortran_exchange_rebind(exchange, field, a) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      type(argument), intent(in) :: field, a
    end function

    integer(c_int) function stridefill_fortran_exchange_prepare(exchange) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
    end function

    integer(c_int) function stridefill_fortran_exchange_start(exchange, fields) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      type(argument), intent(in) :: fields
    end function

    integer(c_int) function stridefill_fortran_exchange_finish(exchange) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
    end function

    integer(c_int) function stridefill_fortran_exchange_run(exchange, fields) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      type(argument), intent(in) :: fields
    end function
  end interface

contains

  subroutine create_from_type(exchange, comm, dims, gpu_aware, queue, stat, errmsg)
    type(sf_exchange), intent(out) :: exchange
    type(MPI_Comm), intent(in) :: comm
    class(*), intent(in), optional, target :: dims(..), gpu_aware(..)
    type(sf_queue), intent(in), optional :: queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call create_from_int64(exchange, int(comm%MPI_VAL, c_int64_t), dims, gpu_aware, queue, stat, &
                           errmsg)
  end subroutine

  subroutine create_from_int32(exchange, comm, dims, gpu_aware, queue, stat, errmsg)
    type(sf_exchange), intent(out) :: exchange
    integer(c_int32_t), intent(in) :: comm
    class(*), intent(in), optional, target :: dims(..), gpu_aware(..)
    type(sf_queue), intent(in), optional :: queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call create_from_int64(exchange, int(comm, c_int64_t), dims, gpu_aware, queue, stat, errmsg)
  end subroutine

  subroutine create_from_int64(exchange, comm, dims, gpu_aware, queue, stat, errmsg)
    type(sf_exchange), intent(out) :: exchange
    integer(c_int64_t), intent(in) :: comm
    class(*), intent(in), optional, target :: dims(..), gpu_aware(..)
    type(sf_queue), intent(in), optional :: queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_create(exchange, comm, describe(dims), &
                describe(gpu_aware), queue), stat, errmsg)
  end subroutine

  !> Adds a field. `widths`, `high` and `channel_dim` are as for `sf_fill_halo`. `boundary`, an
  !> `sf_side` or an `sf_boundary`, fills the sides that have no neighbour; without it they are
  !> skipped. `dims` overrides the exchange's. `field` is set to the field's number, counted from 1.
  subroutine sf_exchange_add(exchange, a, widths, boundary, high, channel_dim, dims, field, stat, &
                             errmsg)
    type(sf_exchange), intent(in) :: exchange
    type(sf_array), intent(in), target :: a
    class(*), intent(in), target :: widths(..)
    class(*), intent(in), optional, target :: boundary(..), high(..), channel_dim(..), dims(..)
    class(*), intent(inout), optional, target :: field(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_add(exchange, describe(a), describe(widths), &
                describe(boundary), describe(high), describe(channel_dim), describe(dims), &
                describe(field)), stat, errmsg)
  end subroutine

  !> Gives a field another array of the same type and layout, as double buffering needs.
  subroutine sf_exchange_rebind(exchange, field, a, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(in), target :: field(..)
    type(sf_array), intent(in), target :: a
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_rebind(exchange, describe(field), describe(a)), stat, &
                errmsg)
  end subroutine

  !> Checks that the ranks agree, and allocates the buffers. It is collective, and fails on every
  !> rank if it fails on one. The first start calls it.
  subroutine sf_exchange_prepare(exchange, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_prepare(exchange), stat, errmsg)
  end subroutine

  !> Packs and sends all fields, or those whose numbers are given. Until `sf_exchange_finish`, leave
  !> the ghost cells alone, and write no interior cell that is sent or copied from.
  subroutine sf_exchange_start(exchange, fields, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(in), optional, target :: fields(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_start(exchange, describe(fields)), stat, errmsg)
  end subroutine

  !> Waits for the messages, and writes the ghost cells.
  subroutine sf_exchange_finish(exchange, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_finish(exchange), stat, errmsg)
  end subroutine

  !> `sf_exchange_start`, then `sf_exchange_finish`.
  subroutine sf_exchange_run(exchange, fields, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(in), optional, target :: fields(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_run(exchange, describe(fields)), stat, errmsg)
  end subroutine
end module
