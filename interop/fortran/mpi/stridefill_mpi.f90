!> The halo exchange: the ghosts of any number of arrays, from the neighbouring ranks and from the
!> rules of the domain's own sides. A program uses this module beside `stridefill`.
!>
!> Arrays are `sf_array`s, as a batch's are, so that none is a compiler's temporary.
module stridefill_mpi
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int32_t, c_int64_t, c_null_ptr, &
                                         c_ptr, c_size_t
  use mpi_f08, only: MPI_Comm
  use stridefill_arguments, only: argument, describe
  use stridefill_halos
  use stridefill_outcome, only: report
  use stridefill_types, only: sf_array, sf_queue
  implicit none
  private

  public :: sf_exchange_create, sf_exchange_add, sf_exchange_rebind, sf_exchange_prepare
  public :: sf_exchange_start, sf_exchange_finish, sf_exchange_run, sf_exchange_destroy
  public :: sf_exchange_connect, sf_exchange_start_reduce, sf_exchange_reduce, sf_exchange_test
  public :: sf_exchange_costs, sf_halo, sf_lists, sf_lists_send, sf_lists_receive, sf_lists_destroy
  public :: sf_parts, sf_parts_send, sf_parts_receive, sf_parts_destroy

  ! As `verb` in exchange.cpp.
  integer(c_int), parameter :: starts = 0, starts_reducing = 1, runs = 2, reduces = 3

  !> An exchange. A copy names the same one.
  type, bind(c), public :: sf_exchange
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> What a run has cost this rank, as `HaloExchange::Costs` tells it.
  type, bind(c), public :: sf_costs
    integer(c_size_t) :: messages, bytes_sent, bytes_received, launches_to_start
    integer(c_size_t) :: launches_to_finish, shared_messages, gpu_messages
    real(c_double) :: seconds_packing, seconds_waiting, seconds_unpacking
  end type

  !> An exchange on a communicator: a `type(MPI_Comm)` or an integer handle. Dimension `i` of a
  !> Cartesian one divides dimension `i` of each array, or `dims(i)`; both are counted without
  !> `channel_dim`. `gpu_aware` and `shared_memory` are the logicals of `ExchangeOptions`.
  interface sf_exchange_create
    module procedure create_from_type, create_from_int32, create_from_int64
  end interface

  !> Checks what has been sent and received since the last call against the ranks that it names, and
  !> puts it in force. It is collective, and fails on every rank if it fails on one.
  interface sf_exchange_connect
    module procedure connect_lists, connect_parts
  end interface

  interface
    !> Releases the exchange, if there is one, and leaves its handle null.
    subroutine sf_exchange_destroy(exchange) bind(c, name='stridefill_fortran_exchange_destroy')
      import
      type(sf_exchange), intent(inout) :: exchange
    end subroutine

    integer(c_int) function stridefill_fortran_exchange_create(exchange, comm, dims, gpu_aware, &
                                                               shared_memory, queue) bind(c)
      import
      type(sf_exchange), intent(out) :: exchange
      integer(c_int64_t), value :: comm
      type(argument), intent(in) :: dims, gpu_aware, shared_memory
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

    integer(c_int) function stridefill_fortran_exchange_connect_lists(exchange, lists) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      type(sf_lists), intent(inout) :: lists
    end function

    integer(c_int) function stridefill_fortran_exchange_connect_parts(exchange, parts) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      type(sf_parts), intent(inout) :: parts
    end function

    integer(c_int) function stridefill_fortran_exchange_start(exchange, verb, list, are_halos, &
                                                              op) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      integer(c_int), value :: verb, are_halos
      type(argument), intent(in) :: list, op
    end function

    integer(c_int) function stridefill_fortran_exchange_test(exchange, is_done) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      integer(c_int), intent(out) :: is_done
    end function

    integer(c_int) function stridefill_fortran_exchange_finish(exchange) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
    end function

    integer(c_int) function stridefill_fortran_exchange_costs(exchange, costs) bind(c)
      import
      type(sf_exchange), intent(in) :: exchange
      type(sf_costs), intent(out) :: costs
    end function
  end interface

contains

  subroutine create_from_type(exchange, comm, dims, gpu_aware, queue, stat, errmsg, &
                               shared_memory)
    type(sf_exchange), intent(out) :: exchange
    type(MPI_Comm), intent(in) :: comm
    class(*), intent(in), optional, target :: dims(..), gpu_aware(..), shared_memory(..)
    type(sf_queue), intent(in), optional :: queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call create_from_int64(exchange, int(comm%MPI_VAL, c_int64_t), dims, gpu_aware, queue, stat, &
                           errmsg, shared_memory)
  end subroutine

  subroutine create_from_int32(exchange, comm, dims, gpu_aware, queue, stat, errmsg, &
                               shared_memory)
    type(sf_exchange), intent(out) :: exchange
    integer(c_int32_t), intent(in) :: comm
    class(*), intent(in), optional, target :: dims(..), gpu_aware(..), shared_memory(..)
    type(sf_queue), intent(in), optional :: queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call create_from_int64(exchange, int(comm, c_int64_t), dims, gpu_aware, queue, stat, errmsg, &
                           shared_memory)
  end subroutine

  subroutine create_from_int64(exchange, comm, dims, gpu_aware, queue, stat, errmsg, &
                               shared_memory)
    type(sf_exchange), intent(out) :: exchange
    integer(c_int64_t), intent(in) :: comm
    class(*), intent(in), optional, target :: dims(..), gpu_aware(..), shared_memory(..)
    type(sf_queue), intent(in), optional :: queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_create(exchange, comm, describe(dims), &
                describe(gpu_aware), describe(shared_memory), queue), stat, errmsg)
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

  subroutine connect_lists(exchange, lists, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    type(sf_lists), intent(inout) :: lists
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_connect_lists(exchange, lists), stat, errmsg)
  end subroutine

  subroutine connect_parts(exchange, parts, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    type(sf_parts), intent(inout) :: parts
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_connect_parts(exchange, parts), stat, errmsg)
  end subroutine

  !> Packs and sends one `sf_halo` or an array of them; or the added fields whose numbers are given;
  !> or all of those. Until `sf_exchange_finish`, leave the ghosts alone, and write no interior cell
  !> that is sent or copied from.
  subroutine sf_exchange_start(exchange, fields, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(in), optional, target :: fields(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_start(exchange, starts, describe(fields), &
                are_halos(fields), describe()), stat, errmsg)
  end subroutine

  !> `sf_exchange_start`, then `sf_exchange_finish`.
  subroutine sf_exchange_run(exchange, fields, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(in), optional, target :: fields(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_start(exchange, runs, describe(fields), &
                are_halos(fields), describe()), stat, errmsg)
  end subroutine

  !> `sf_exchange_start`, backwards: each ghost is combined into its owner by `op` (`sf_op_sum`).
  subroutine sf_exchange_start_reduce(exchange, halos, op, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(in), target :: halos(..)
    class(*), intent(in), optional, target :: op(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_start(exchange, starts_reducing, describe(halos), &
                are_halos(halos), describe(op)), stat, errmsg)
  end subroutine

  !> `sf_exchange_start_reduce`, then `sf_exchange_finish`.
  subroutine sf_exchange_reduce(exchange, halos, op, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(in), target :: halos(..)
    class(*), intent(in), optional, target :: op(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_start(exchange, reduces, describe(halos), &
                are_halos(halos), describe(op)), stat, errmsg)
  end subroutine

  !> Lets MPI move the messages, and tells whether `sf_exchange_finish` would not wait for them.
  logical function sf_exchange_test(exchange, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int) :: is_done

    call report(stridefill_fortran_exchange_test(exchange, is_done), stat, errmsg)
    sf_exchange_test = is_done /= 0
  end function

  !> Waits for the messages, and writes the ghosts.
  subroutine sf_exchange_finish(exchange, stat, errmsg)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_finish(exchange), stat, errmsg)
  end subroutine

  !> What the latest finished run has cost.
  type(sf_costs) function sf_exchange_costs(exchange, stat, errmsg) result(costs)
    type(sf_exchange), intent(in) :: exchange
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_exchange_costs(exchange, costs), stat, errmsg)
  end function

  !> 1 for one `sf_halo` or a list of them, and otherwise 0.
  integer(c_int) function are_halos(list)
    class(*), intent(in), optional :: list(..)

    are_halos = 0
    if (.not. present(list)) return
    select rank (list)
    rank (0)
      select type (list)
      type is (sf_halo)
        are_halos = 1
      end select
    rank (1)
      select type (list)
      type is (sf_halo)
        are_halos = 1
      end select
    end select
  end function
end module
