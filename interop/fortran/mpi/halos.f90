!> What an exchange updates: halos, and the lists and parts behind them. Users get all of it from
!> the module `stridefill_mpi`.
module stridefill_halos
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_null_ptr, c_ptr
  use stridefill_arguments, only: argument, describe
  use stridefill_outcome, only: report
  use stridefill_types, only: sf_array
  implicit none
  private

  public :: sf_halo, sf_lists_send, sf_lists_receive, sf_lists_destroy
  public :: sf_parts_send, sf_parts_receive, sf_parts_destroy

  !> Says which ghosts of which array to update. It owns nothing, and halos.cpp has its layout.
  type :: sf_halo
    integer(c_int64_t), private :: words(1776) = 0
  end type

  !> The index lists of an unstructured mesh. It starts empty, and a copy names the same lists.
  type, bind(c), public :: sf_lists
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> The sections that many blocks swap. It starts empty, and a copy names the same parts.
  type, bind(c), public :: sf_parts
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface sf_halo
    module procedure grid_halo, lists_halo, parts_halo
  end interface

  interface
    !> Releases the lists, on any rank and at any time, and leaves them empty.
    subroutine sf_lists_destroy(lists) bind(c, name='stridefill_fortran_lists_destroy')
      import
      type(sf_lists), intent(inout) :: lists
    end subroutine

    !> The same for parts.
    subroutine sf_parts_destroy(parts) bind(c, name='stridefill_fortran_parts_destroy')
      import
      type(sf_parts), intent(inout) :: parts
    end subroutine

    integer(c_int) function stridefill_fortran_grid_halo(words, a, widths, boundary, high, &
                                                         channel_dim, dims) bind(c)
      import
      integer(c_int64_t), intent(inout) :: words(*)
      type(argument), intent(in) :: a, widths, boundary, high, channel_dim, dims
    end function

    integer(c_int) function stridefill_fortran_lists_halo(words, lists, a, dim) bind(c)
      import
      integer(c_int64_t), intent(inout) :: words(*)
      type(sf_lists), intent(in) :: lists
      type(argument), intent(in) :: a, dim
    end function

    integer(c_int) function stridefill_fortran_parts_halo(words, parts) bind(c)
      import
      integer(c_int64_t), intent(inout) :: words(*)
      type(sf_parts), intent(in) :: parts
    end function

    integer(c_int) function stridefill_fortran_lists_add(lists, is_sent, rank, indices) bind(c)
      import
      type(sf_lists), intent(inout) :: lists
      integer(c_int), value :: is_sent
      type(argument), intent(in) :: rank, indices
    end function

    integer(c_int) function stridefill_fortran_parts_add(parts, is_sent, rank, key, a, mark) bind(c)
      import
      type(sf_parts), intent(inout) :: parts
      integer(c_int), value :: is_sent
      type(argument), intent(in) :: rank, key, a, mark
    end function
  end interface

contains

  !> The ghost cells of this rank's block of a Cartesian grid. `widths`, `high` and `channel_dim`
  !> are as for `sf_fill_halo`. `boundary`, an `sf_side` or an `sf_boundary`, fills the sides that
  !> have no neighbour; without it they are skipped. `dims` overrides the exchange's.
  type(sf_halo) function grid_halo(a, widths, boundary, high, channel_dim, dims, stat, errmsg) &
      result(halo)
    type(sf_array), intent(in), target :: a
    class(*), intent(in), target :: widths(..)
    class(*), intent(in), optional, target :: boundary(..), high(..), channel_dim(..), dims(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_grid_halo(halo%words, describe(a), describe(widths), &
                describe(boundary), describe(high), describe(channel_dim), describe(dims)), &
                stat, errmsg)
  end function

  !> The slices of `a` that connected lists name along the dimension `dim`, which is 1 by default.
  type(sf_halo) function lists_halo(lists, a, dim, stat, errmsg) result(halo)
    type(sf_lists), intent(in) :: lists
    type(sf_array), intent(in), target :: a
    class(*), intent(in), optional, target :: dim(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_lists_halo(halo%words, lists, describe(a), describe(dim)), &
                stat, errmsg)
  end function

  !> Connected parts.
  type(sf_halo) function parts_halo(parts, stat, errmsg) result(halo)
    type(sf_parts), intent(in) :: parts
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_parts_halo(halo%words, parts), stat, errmsg)
  end function

  !> Sends the slices at `indices`, which count from 1 and are copied, to `rank`.
  subroutine sf_lists_send(lists, rank, indices, stat, errmsg)
    type(sf_lists), intent(inout) :: lists
    class(*), intent(in), target :: rank(..), indices(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_lists_add(lists, 1_c_int, describe(rank), describe(indices)), &
                stat, errmsg)
  end subroutine

  !> Receives the slices at `indices` from `rank`. A ghost may be named only once.
  subroutine sf_lists_receive(lists, rank, indices, stat, errmsg)
    type(sf_lists), intent(inout) :: lists
    class(*), intent(in), target :: rank(..), indices(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_lists_add(lists, 0_c_int, describe(rank), describe(indices)), &
                stat, errmsg)
  end subroutine

  !> Sends `a` to the part with this key on `rank`, with its sign changed if `negated` is true.
  subroutine sf_parts_send(parts, rank, key, a, negated, stat, errmsg)
    type(sf_parts), intent(inout) :: parts
    class(*), intent(in), target :: rank(..), key(..)
    type(sf_array), intent(in), target :: a
    class(*), intent(in), optional, target :: negated(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_parts_add(parts, 1_c_int, describe(rank), describe(key), &
                describe(a), describe(negated)), stat, errmsg)
  end subroutine

  !> Receives `a` from `rank`. With `accumulating`, an `sf_op_` constant, it is combined with that.
  subroutine sf_parts_receive(parts, rank, key, a, accumulating, stat, errmsg)
    type(sf_parts), intent(inout) :: parts
    class(*), intent(in), target :: rank(..), key(..)
    type(sf_array), intent(in), target :: a
    class(*), intent(in), optional, target :: accumulating(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_parts_add(parts, 0_c_int, describe(rank), describe(key), &
                describe(a), describe(accumulating)), stat, errmsg)
  end subroutine
end module
