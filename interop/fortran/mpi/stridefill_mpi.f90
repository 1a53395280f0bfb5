!> The halo exchange: the ghost cells of any number of fields, from the neighbouring ranks and from
!> the rules of the domain's own sides. A program uses this module beside `stridefill`.
!>
!> Fields are `sf_array`s, as a batch's arrays are, so that none is a compiler's temporary.
module stridefill_mpi
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t, c_null_ptr, c_ptr
  use mpi_f08, only: MPI_Comm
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
    subroutine create(exchange, comm, dims, gpu_aware, queue, stat, errmsg) &
        bind(c, name='stridefill_fortran_exchange_create')
      import
      type(sf_exchange), intent(out) :: exchange
      integer(c_int64_t), value :: comm
      type(*), intent(in), optional :: dims(..), gpu_aware(..)
      type(sf_queue), intent(in), optional :: queue
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    subroutine add(exchange, a, widths, boundary, high, channel_dim, dims, field, stat, errmsg) &
        bind(c, name='stridefill_fortran_exchange_add')
      import
      type(sf_exchange), intent(in) :: exchange
      type(sf_array), intent(in) :: a
      type(*), intent(in) :: widths(..)
      type(*), intent(in), optional :: boundary(..), high(..), channel_dim(..), dims(..)
      type(*), intent(inout), optional :: field(..), stat(..), errmsg(..)
    end subroutine

    subroutine start(exchange, fields, stat, errmsg) &
        bind(c, name='stridefill_fortran_exchange_start')
      import
      type(sf_exchange), intent(in) :: exchange
      type(*), intent(in), optional :: fields(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    subroutine run(exchange, fields, stat, errmsg) bind(c, name='stridefill_fortran_exchange_run')
      import
      type(sf_exchange), intent(in) :: exchange
      type(*), intent(in), optional :: fields(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Gives a field another array of the same type and layout, as double buffering needs.
    subroutine sf_exchange_rebind(exchange, field, a, stat, errmsg) &
        bind(c, name='stridefill_fortran_exchange_rebind')
      import
      type(sf_exchange), intent(in) :: exchange
      type(*), intent(in) :: field(..)
      type(sf_array), intent(in) :: a
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Checks that the ranks agree, and allocates the buffers. It is collective, and fails on every
    !> rank if it fails on one. The first start calls it.
    subroutine sf_exchange_prepare(exchange, stat, errmsg) &
        bind(c, name='stridefill_fortran_exchange_prepare')
      import
      type(sf_exchange), intent(in) :: exchange
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Waits for the messages, and writes the ghost cells.
    subroutine sf_exchange_finish(exchange, stat, errmsg) &
        bind(c, name='stridefill_fortran_exchange_finish')
      import
      type(sf_exchange), intent(in) :: exchange
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Releases the exchange, if there is one, and leaves its handle null.
    subroutine sf_exchange_destroy(exchange) bind(c, name='stridefill_fortran_exchange_destroy')
      import
      type(sf_exchange), intent(inout) :: exchange
    end subroutine
  end interface

  ! Procedures that take a list are not `bind(c)`, for the reason given in modules/operations.f90.

contains

  subroutine create_from_type(exchange, comm, dims, gpu_aware, queue, stat, errmsg)
    type(sf_exchange), intent(out) :: exchange
    type(MPI_Comm), intent(in) :: comm
    type(*), intent(in), optional :: dims(..), gpu_aware(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call create(exchange, int(comm%MPI_VAL, c_int64_t), dims, gpu_aware, queue, stat, errmsg)
  end subroutine

  subroutine create_from_int32(exchange, comm, dims, gpu_aware, queue, stat, errmsg)
    type(sf_exchange), intent(out) :: exchange
    integer(c_int32_t), intent(in) :: comm
    type(*), intent(in), optional :: dims(..), gpu_aware(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call create(exchange, int(comm, c_int64_t), dims, gpu_aware, queue, stat, errmsg)
  end subroutine

  subroutine create_from_int64(exchange, comm, dims, gpu_aware, queue, stat, errmsg)
    type(sf_exchange), intent(out) :: exchange
    integer(c_int64_t), intent(in) :: comm
    type(*), intent(in), optional :: dims(..), gpu_aware(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call create(exchange, comm, dims, gpu_aware, queue, stat, errmsg)
  end subroutine

  !> Adds a field. `widths`, `high` and `channel_dim` are as for `sf_fill_halo`. `boundary`, an
  !> `sf_side` or an `sf_boundary`, fills the sides that have no neighbour; without it they are
  !> skipped. `dims` overrides the exchange's. `field` is set to the field's number, counted from 1.
  subroutine sf_exchange_add(exchange, a, widths, boundary, high, channel_dim, dims, field, stat, &
                             errmsg)
    type(sf_exchange), intent(in) :: exchange
    type(sf_array), intent(in) :: a
    type(*), intent(in) :: widths(..)
    type(*), intent(in), optional :: boundary(..), high(..), channel_dim(..), dims(..)
    type(*), intent(inout), optional :: field(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call add(exchange, a, widths, boundary, high, channel_dim, dims, field, stat, errmsg)
  end subroutine

  !> Packs and sends all fields, or those whose numbers are given. Until `sf_exchange_finish`, leave
  !> the ghost cells alone, and write no interior cell that is sent or copied from.
  subroutine sf_exchange_start(exchange, fields, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    type(*), intent(in), optional :: fields(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call start(exchange, fields, stat, errmsg)
  end subroutine

  !> `sf_exchange_start`, then `sf_exchange_finish`.
  subroutine sf_exchange_run(exchange, fields, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    type(*), intent(in), optional :: fields(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call run(exchange, fields, stat, errmsg)
  end subroutine
end module
